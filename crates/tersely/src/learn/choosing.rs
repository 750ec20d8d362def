//! The topic that a mixture gives a row.

use ndarray::{Array2, ArrayView2, s};
use rayon::prelude::*;
use tersely_corpus::{DocId, Documents, Subset};
use tersely_numerics::argmax;

use super::mixture::Mixture;
use crate::base::Error;

/// Rows × parts that are held at once while labelling.
const CELLS_AT_ONCE: usize = 1 << 20;
/// A topic that would outweigh a row's own is held to this share of it.
const JUST_BELOW: f32 = 0.999;

/// Where one row went.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Choice {
    /// The component of the main model.
    pub(crate) component: u32,
    /// Where it ended, after any splits.
    pub(super) part: u32,
    pub(crate) topic: u32,
    pub(crate) probability: f32,
}

impl Mixture {
    /// Rows × topics. The largest of a row, or the first of equals, is always the row's own topic.
    pub(crate) fn probabilities(
        &self,
        documents: &dyn Documents,
        vectors: Option<ArrayView2<'_, f32>>,
    ) -> Result<Array2<f32>, Error> {
        let mut posteriors = self.posteriors(documents, vectors)?;
        if self.is_plain() {
            return Ok(posteriors.swap_remove(0));
        }
        let mut probabilities = Array2::zeros((documents.document_count(), self.topic_count()));
        let mut shares = vec![0.0; self.topic_count()];
        for (row, mut out) in probabilities.rows_mut().into_iter().enumerate() {
            self.choose(&posteriors, row, &mut shares);
            out.assign(&ndarray::aview1(&shares));
        }
        Ok(probabilities)
    }

    pub(crate) fn choices(
        &self,
        documents: &dyn Documents,
        vectors: Option<ArrayView2<'_, f32>>,
    ) -> Result<Vec<Choice>, Error> {
        if self.is_plain() && self.correction.is_none() {
            let labels = match vectors {
                None => self.model.predict(documents)?,
                Some(vectors) => self.model.predict_embedded(documents, vectors)?,
            };
            let choice = |label: dmm_cvb::Prediction| {
                let topic = label.topic as u32;
                Choice { component: topic, part: topic, topic, probability: label.probability }
            };
            return Ok(labels.into_iter().map(choice).collect());
        }
        let count = documents.document_count();
        let rows_at_once = (CELLS_AT_ONCE / self.owners.len()).max(1);
        let mut choices = Vec::with_capacity(count);
        for start in (0..count).step_by(rows_at_once) {
            let end = count.min(start + rows_at_once);
            let part = Subset::new(documents, (start as DocId..end as DocId).collect())?;
            let posteriors = self
                .posteriors(&part, vectors.map(|vectors| vectors.slice_move(s![start..end, ..])))?;
            let scratch = || vec![0.0; self.topic_count()];
            let rows = (0..end - start).into_par_iter();
            choices.par_extend(
                rows.map_init(scratch, |shares, row| self.choose(&posteriors, row, shares)),
            );
        }
        Ok(choices)
    }

    /// Rows × components, for each of its models. A correction that needs embeddings is left out if there are none.
    fn posteriors(
        &self,
        documents: &dyn Documents,
        vectors: Option<ArrayView2<'_, f32>>,
    ) -> Result<Vec<Array2<f32>>, Error> {
        let plain = |model: &dmm_cvb::Model| match vectors {
            None => model.posteriors(documents),
            Some(vectors) => model.posteriors_embedded(documents, vectors),
        };
        let is_complete = vectors.is_some() || self.model.centroids().is_none();
        let main = match self.correction.as_ref().filter(|_| is_complete) {
            Some(correction) => correction.posteriors(&self.model, documents, vectors),
            None => plain(&self.model),
        };
        let of_splits = self.splits.iter().map(|split| plain(&split.model));
        Ok(std::iter::once(main).chain(of_splits).collect::<Result<_, _>>()?)
    }

    /// Where a `row` of the `posteriors` goes. It sets `shares` to the probability of each topic.
    fn choose(&self, posteriors: &[Array2<f32>], row: usize, shares: &mut [f32]) -> Choice {
        let mut masses = posteriors[0].row(row).to_vec();
        let component = self.best_of_likeliest_pool(&masses);
        let mut part = component;
        for ((split, first), posterior) in self.placed_splits().zip(&posteriors[1..]) {
            let within = posterior.row(row).to_vec();
            let mass: f32 = split.from.iter().map(|&from| masses[from]).sum();
            masses.extend(within.iter().map(|share| mass * share));
            if split.from.contains(&part) {
                part = first + argmax(&within);
            }
        }

        shares.fill(0.0);
        self.owned_parts().for_each(|(part, topic)| shares[topic] += masses[part]);
        let topic = self.owners[part]
            .unwrap_or_else(|| unreachable!("a part has a topic or a later split"));
        hold_below(shares, topic);
        Choice {
            component: component as u32,
            part: part as u32,
            topic: topic as u32,
            probability: shares[topic].min(1.0),
        }
    }

    fn best_of_likeliest_pool(&self, posterior: &[f32]) -> usize {
        let mut totals = vec![0.0; self.pools.len()];
        for (&pool, share) in self.pools.iter().zip(posterior) {
            totals[pool] += share;
        }
        let likeliest = argmax(&totals);
        for ((total, &pool), &share) in totals.iter_mut().zip(&self.pools).zip(posterior) {
            *total = if pool == likeliest { share } else { -1.0 };
        }
        argmax(&totals)
    }
}

/// Makes the share of the topic `own` the largest, if it is not.
fn hold_below(shares: &mut [f32], own: usize) {
    if argmax(shares) == own {
        return;
    }
    let own_share = shares[own];
    shares.iter_mut().for_each(|share| *share = share.min(JUST_BELOW * own_share));
    shares[own] = own_share;
    let total: f32 = shares.iter().sum();
    shares.iter_mut().for_each(|share| *share /= total);
}

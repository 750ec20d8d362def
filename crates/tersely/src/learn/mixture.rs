//! A mixture whose components have been gathered into topics.

use ndarray::{Array2, ArrayView1, ArrayView2, s};
use tersely_corpus::{DocId, Documents, Subset};
use tersely_numerics::argmax;

use crate::base::Error;

/// Rows × components that are held at once while labelling.
const CELLS_AT_ONCE: usize = 1 << 20;
/// A topic that would outweigh a row's own is held to this share of it.
const JUST_BELOW: f32 = 0.999;

/// A row goes to the topic that owns its likeliest pool of components. A merge changes only who
/// owns what, so it moves no row of any other topic.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Mixture {
    pub(crate) model: dmm_cvb::Model,
    /// The topic of each component.
    pub(crate) owners: Vec<usize>,
    /// The pool of each component. Each has its own, except those merged in a model of format 1.
    pub(crate) pools: Vec<usize>,
}

impl Mixture {
    /// A topic for each component.
    pub(crate) fn new(model: dmm_cvb::Model) -> Self {
        let owners: Vec<usize> = (0..model.topic_count()).collect();
        Self { model, pools: owners.clone(), owners }
    }

    /// The same topics over `model`, whose further components become topics of their own.
    pub(crate) fn continued(&self, model: dmm_cvb::Model) -> Self {
        let opened = model.topic_count() - self.model.topic_count();
        let extended = |numbers: &[usize]| {
            let new_numbers = (count_of(numbers)..).take(opened);
            numbers.iter().copied().chain(new_numbers).collect()
        };
        Self { model, owners: extended(&self.owners), pools: extended(&self.pools) }
    }

    pub(crate) fn topic_count(&self) -> usize {
        count_of(&self.owners)
    }

    /// The components of each topic.
    pub(crate) fn components(&self) -> Vec<Vec<usize>> {
        let mut components = vec![Vec::new(); self.topic_count()];
        for (component, &topic) in self.owners.iter().enumerate() {
            components[topic].push(component);
        }
        components
    }

    /// Whether each topic is the component of the same index.
    pub(crate) fn is_plain(&self) -> bool {
        let counts_up = |numbers: &[usize]| numbers.iter().copied().eq(0..numbers.len());
        counts_up(&self.owners) && counts_up(&self.pools)
    }

    /// Gives the components of the topics `gone` to the topic `kept`, and closes the gaps.
    pub(crate) fn merge(&mut self, kept: usize, gone: &[usize]) {
        for owner in &mut self.owners {
            let topic = if gone.contains(owner) { kept } else { *owner };
            let gaps_before = gone.iter().filter(|&&other| other < topic).count();
            *owner = topic - gaps_before;
        }
    }

    /// Turns a column for each component into one for each topic.
    pub(crate) fn sum_by_topic(&self, columns: ArrayView2<'_, f32>) -> Array2<f32> {
        let mut sums = Array2::zeros((columns.nrows(), self.topic_count()));
        for (mut sums, row) in sums.rows_mut().into_iter().zip(columns.rows()) {
            for (&topic, value) in self.owners.iter().zip(row) {
                sums[topic] += value;
            }
        }
        sums
    }

    /// Rows × topics. The largest of a row, or the first of equals, is always the row's own topic.
    pub(crate) fn probabilities(
        &self,
        documents: &dyn Documents,
        vectors: Option<ArrayView2<'_, f32>>,
    ) -> Result<Array2<f32>, Error> {
        let posteriors = match vectors {
            None => self.model.posteriors(documents)?,
            Some(vectors) => self.model.posteriors_embedded(documents, vectors)?,
        };
        if self.is_plain() {
            return Ok(posteriors);
        }
        let mut probabilities = self.sum_by_topic(posteriors.view());
        for (mut row, posterior) in probabilities.rows_mut().into_iter().zip(posteriors.rows()) {
            let own = self.topic_of(posterior);
            if argmax(&row.to_vec()) != own {
                let ceiling = JUST_BELOW * row[own];
                let own_share = row[own];
                row.mapv_inplace(|share| share.min(ceiling));
                row[own] = own_share;
                row /= row.sum();
            }
        }
        Ok(probabilities)
    }

    /// The topic that owns the likeliest pool.
    fn topic_of(&self, posterior: ArrayView1<'_, f32>) -> usize {
        let mut shares = vec![0.0; self.pools.len()];
        let mut owners = vec![0; self.pools.len()];
        for (component, &pool) in self.pools.iter().enumerate() {
            shares[pool] += posterior[component];
            owners[pool] = self.owners[component];
        }
        owners[argmax(&shares)]
    }

    /// The topic of each row, with its probability.
    pub(crate) fn likeliest(
        &self,
        documents: &dyn Documents,
        vectors: Option<ArrayView2<'_, f32>>,
    ) -> Result<Vec<(usize, f32)>, Error> {
        if self.is_plain() {
            let labels = match vectors {
                None => self.model.predict(documents)?,
                Some(vectors) => self.model.predict_embedded(documents, vectors)?,
            };
            return Ok(labels.into_iter().map(|label| (label.topic, label.probability)).collect());
        }
        let count = documents.document_count();
        let rows_at_once = CELLS_AT_ONCE / self.model.topic_count();
        let mut labels = Vec::with_capacity(count);
        for start in (0..count).step_by(rows_at_once) {
            let end = count.min(start + rows_at_once);
            let part = Subset::new(documents, (start as DocId..end as DocId).collect())?;
            let vectors = vectors.map(|vectors| vectors.slice_move(s![start..end, ..]));
            for row in self.probabilities(&part, vectors)?.rows() {
                let topic = argmax(&row.to_vec());
                labels.push((topic, row[topic].min(1.0)));
            }
        }
        Ok(labels)
    }
}

/// How many different numbers there are, if they run from 0 with no gap.
fn count_of(numbers: &[usize]) -> usize {
    numbers.iter().max().map_or(0, |last| last + 1)
}

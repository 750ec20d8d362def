//! Topics that were split, by a second choice among their rows.

use std::borrow::Cow;

use dmm_cvb::{Centroids, Model};
use ndarray::{Array1, Array2, s};
use tersely_corpus::{DocId, Subset};

use super::choosing::Choice;
use super::lesson::Lesson;
use super::mixture::{Mixture, Split};
use crate::base::Error;

impl Mixture {
    /// Takes `topic` out and closes the gap. Each component of `model` becomes a topic, after all others.
    pub(crate) fn split(&mut self, topic: usize, model: Model) {
        let from = self.components().swap_remove(topic);
        let first_new = self.topic_count() - 1;
        for owner in &mut self.owners {
            *owner = owner.filter(|&own| own != topic).map(|own| own - usize::from(own > topic));
        }
        self.owners.extend((first_new..).take(model.topic_count()).map(Some));
        self.splits.push(Split { from, model });
    }

    /// Each split with the first of its own parts.
    pub(super) fn placed_splits(&self) -> impl Iterator<Item = (&Split, usize)> {
        self.splits.iter().scan(self.model.topic_count(), |next, split| {
            let first = *next;
            *next += split.model.topic_count();
            Some((split, first))
        })
    }

    /// The same topics with no splits, as a lesson needs them: the parts of a split take the place of those that it
    /// took. They then vie with all others, so a few rows may move.
    pub(crate) fn flattened(&self) -> Result<Cow<'_, Self>, Error> {
        if self.splits.is_empty() {
            return Ok(Cow::Borrowed(self));
        }
        let (parts, owners): (Vec<usize>, Vec<usize>) = self.owned_parts().unzip();
        let groups: Vec<[usize; 1]> = parts.iter().map(|&part| [part]).collect();
        let mut flat = Self::new(self.all_parts()?.regroup(&groups)?);
        flat.owners = owners.into_iter().map(Some).collect();

        let pool_of = |part: usize| self.pools.get(part).copied().unwrap_or(part);
        let mut pools: Vec<usize> = parts.iter().map(|&part| pool_of(part)).collect();
        pools.sort_unstable();
        pools.dedup();
        flat.pools =
            parts.iter().map(|&part| pools.partition_point(|&pool| pool < pool_of(part))).collect();
        flat.correction = self.correction_for(parts.iter().map(|&part| self.sole_origin(part)))?;
        Ok(Cow::Owned(flat))
    }

    /// Has each split learn those of the `rows` that end in it, each by a `weight`, and take in the new words of the model.
    pub(super) fn update_splits(
        &mut self,
        lesson: Lesson<'_>,
        rows: Vec<DocId>,
        weight: f32,
    ) -> Result<(), Error> {
        if self.splits.is_empty() {
            return Ok(());
        }
        let vectors = lesson.vectors_of(&rows);
        let all = Subset::new(&lesson.bags.corpus, rows)?;
        let choices = self.choices(&all, vectors.as_ref().map(|vectors| vectors.view()))?;

        let mut models = Vec::new();
        for (split, first) in self.placed_splits() {
            let parts = split.model.topic_count();
            let label = |choice: &Choice| {
                (choice.part as usize).checked_sub(first).filter(|&label| label < parts)
            };
            let ended = all
                .ids()
                .iter()
                .zip(&choices)
                .filter_map(|(&row, choice)| Some((row, label(choice)?)));
            let (rows, labels): (Vec<DocId>, Vec<usize>) = ended.unzip();
            let vectors = lesson.vectors_of(&rows);
            let documents = Subset::new(&lesson.bags.corpus, rows)?;
            let added = self.model.of_labels(
                &documents,
                vectors.as_ref().map(|vectors| vectors.view()),
                &labels,
                parts,
            )?;
            models.push(sum_of(
                &self.model,
                parts,
                &[(&split.model, 0, 1.0), (&added, 0, weight)],
            )?);
        }
        self.splits.iter_mut().zip(models).for_each(|(split, model)| split.model = model);
        Ok(())
    }

    /// One model with a component for each part.
    fn all_parts(&self) -> Result<Model, Error> {
        let of_splits = self.placed_splits().map(|(split, first)| (&split.model, first, 1.0));
        let terms: Vec<Term<'_>> =
            std::iter::once((&self.model, 0, 1.0)).chain(of_splits).collect();
        sum_of(&self.model, self.owners.len(), &terms)
    }

    /// The component that all rows of `part` come through, if there is just one.
    fn sole_origin(&self, mut part: usize) -> Option<usize> {
        while let Some((split, _)) = self.placed_splits().filter(|&(_, first)| first <= part).last()
        {
            let [origin] = split.from[..] else { return None };
            part = origin;
        }
        Some(part)
    }
}

/// A model, the component that its first one adds to, and its weight.
type Term<'a> = (&'a Model, usize, f32);

/// A model of so many `components` that adds up the `terms`, with the words, the priors and the centring of `main`.
fn sum_of(main: &Model, components: usize, terms: &[Term<'_>]) -> Result<Model, Error> {
    let mut sizes = Array1::zeros(components);
    let mut sums = Array2::zeros((components, main.centroids().map_or(0, |own| own.mean().len())));
    for &(model, first, weight) in terms {
        let own = first..first + model.topic_count();
        sizes.slice_mut(s![own.clone()]).scaled_add(weight, &model.document_counts());
        if let Some(centroids) = model.centroids() {
            sums.slice_mut(s![own, ..]).scaled_add(weight, &centroids.sums());
        }
    }
    let entries = terms.iter().flat_map(|&(model, first, weight)| {
        model
            .entries()
            .map(move |(word, component, count)| (word, first + component, weight * count))
    });
    let sum = Model::from_counts(
        main.prior(),
        main.beta(),
        &sizes.to_vec(),
        main.vocabulary_size(),
        entries,
    )?;
    let Some(centroids) = main.centroids() else { return Ok(sum) };
    Ok(sum.with_centroids(Centroids::new(centroids.mean(), sums.view(), centroids.kappa())?)?)
}

//! The texts that a recipe learns from, and the samples that it takes of them.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};
use ndarray::{ArrayView2, Axis};
use tersely_corpus::{Subset, Trimmed};
use tersely_numerics::permutation;

use super::params::Recipe;
use crate::{CorpusError, DocId, Documents, Embeddings, Error, Graph, Guidance};

/// All the texts of a fit.
pub(super) struct Texts<'a> {
    pub(super) recipe: &'a Recipe,
    pub(super) documents: Trimmed<'a>,
    /// The input row of each document.
    pub(super) rows: &'a [DocId],
    /// The embedding of each input row.
    pub(super) vectors: Option<ArrayView2<'a, f32>>,
    /// It has no pins.
    pub(super) seeds: Guidance,
}

/// Some of the texts, or all, numbered from 0.
pub(super) struct Sample<'a> {
    documents: Box<dyn Documents + 'a>,
    /// The input row of each document.
    pub(super) rows: Vec<DocId>,
    pub(super) embeddings: Option<Embeddings>,
    /// Built when it is first needed.
    pub(super) graph: OnceCell<Graph>,
}

impl Sample<'_> {
    /// Gives the embeddings the weight that suits a fit of so many `topics`.
    pub(super) fn weighed_for(mut self, recipe: &Recipe, topics: usize) -> Self {
        let kappa = recipe.kappa_for(self.documents(), topics);
        self.embeddings.iter_mut().for_each(|embeddings| embeddings.set_kappa(kappa));
        self
    }

    pub(super) fn documents(&self) -> &dyn Documents {
        &*self.documents
    }

    /// Each list of input rows as ids of the sample, without the rows that it lacks.
    pub(super) fn ids_of(&self, lists: &[Vec<DocId>]) -> Vec<Vec<DocId>> {
        let wanted: HashSet<DocId> = lists.iter().flatten().copied().collect();
        let rows = self.rows.iter().copied().zip(0..);
        let ids: HashMap<DocId, DocId> = rows.filter(|(row, _)| wanted.contains(row)).collect();
        let of_list =
            |rows: &Vec<DocId>| rows.iter().filter_map(|row| ids.get(row).copied()).collect();
        lists.iter().map(of_list).collect()
    }
}

impl Texts<'_> {
    pub(super) fn count(&self) -> usize {
        self.rows.len()
    }

    /// A copy of `count` texts, in an order that suits the cache of a batch fit.
    pub(super) fn for_batch(&self, count: usize) -> Result<Sample<'_>, Error> {
        self.for_batch_with(count, &[])
    }

    /// The same, and the documents that are `needed` on top.
    pub(super) fn for_batch_with(
        &self,
        count: usize,
        needed: &[DocId],
    ) -> Result<Sample<'_>, Error> {
        let drawn = self.draw(count, needed)?.grouped()?;
        self.sample(drawn.ids(), Box::new(drawn.to_corpus()?))
    }

    /// A view of `count` texts. An online fit visits them at random, and gains nothing from a copy.
    pub(super) fn for_online(&self, count: usize) -> Result<Sample<'_>, Error> {
        let drawn = self.draw(count, &[])?;
        let ids = drawn.ids().to_vec();
        self.sample(&ids, Box::new(drawn))
    }

    /// The texts that `sample` lacks.
    pub(super) fn beyond(&self, sample: &Sample<'_>) -> Vec<DocId> {
        let sampled: HashSet<DocId> = sample.rows.iter().copied().collect();
        let is_other = |id: &DocId| !sampled.contains(&self.rows[*id as usize]);
        (0..self.count() as DocId).filter(is_other).collect()
    }

    /// `count` texts at random, and the `needed` ones.
    fn draw(&self, count: usize, needed: &[DocId]) -> Result<Subset<'_>, CorpusError> {
        if count >= self.count() {
            return Subset::new(&self.documents, (0..self.count() as DocId).collect());
        }
        // The inverted seed keeps the sample independent of the fit's own random choices.
        let mut ids = permutation(self.count(), !self.recipe.seed());
        ids.truncate(count);
        ids.extend(needed);
        ids.sort_unstable();
        ids.dedup();
        ids.shrink_to_fit();
        Subset::new(&self.documents, ids)
    }

    fn sample<'s>(
        &self,
        ids: &[DocId],
        documents: Box<dyn Documents + 's>,
    ) -> Result<Sample<'s>, Error> {
        let rows: Vec<DocId> = ids.iter().map(|&id| self.rows[id as usize]).collect();
        Ok(Sample {
            documents,
            embeddings: self.embeddings_of(&rows)?,
            rows,
            graph: OnceCell::new(),
        })
    }

    fn embeddings_of(&self, rows: &[DocId]) -> Result<Option<Embeddings>, Error> {
        let Some(vectors) = self.vectors else { return Ok(None) };
        let rows: Vec<usize> = rows.iter().map(|&row| row as usize).collect();
        let selected = vectors.select(Axis(0), &rows);
        Ok(Some(Embeddings::new(selected.view(), self.recipe.kappa())?))
    }
}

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
    /// Its pins are ids of the documents.
    pub(super) guidance: Guidance,
}

/// Some of the texts, or all, numbered from 0.
pub(super) struct Sample<'a> {
    /// The texts that were asked for. Pinned ones come on top.
    pub(super) asked: usize,
    documents: Box<dyn Documents + 'a>,
    /// The input row of each document.
    pub(super) rows: Vec<DocId>,
    pub(super) embeddings: Option<Embeddings>,
    /// Its pins are ids of the sample.
    pub(super) guidance: Guidance,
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
        let drawn = self.draw(count)?.grouped()?;
        self.sample(count, drawn.ids(), Box::new(drawn.to_corpus()?))
    }

    /// A view of `count` texts. An online fit visits them at random, and gains nothing from a copy.
    pub(super) fn for_online(&self, count: usize) -> Result<Sample<'_>, Error> {
        let drawn = self.draw(count)?;
        let ids = drawn.ids().to_vec();
        self.sample(count, &ids, Box::new(drawn))
    }

    /// `count` texts at random, and the pinned ones.
    fn draw(&self, count: usize) -> Result<Subset<'_>, CorpusError> {
        if count >= self.count() {
            return Subset::new(&self.documents, (0..self.count() as DocId).collect());
        }
        // The inverted seed keeps the sample independent of the fit's own random choices.
        let mut ids = permutation(self.count(), !self.recipe.seed());
        ids.truncate(count);
        ids.extend(self.guidance.pins.keys());
        ids.sort_unstable();
        ids.dedup();
        ids.shrink_to_fit();
        Subset::new(&self.documents, ids)
    }

    fn sample<'s>(
        &self,
        count: usize,
        ids: &[DocId],
        documents: Box<dyn Documents + 's>,
    ) -> Result<Sample<'s>, Error> {
        let rows: Vec<DocId> = ids.iter().map(|&id| self.rows[id as usize]).collect();
        let positions = positions_of_pins(&self.guidance, ids);
        Ok(Sample {
            asked: count.min(self.count()),
            documents,
            embeddings: self.embeddings_of(&rows)?,
            rows,
            guidance: self.guidance.renumbered(|id| positions.get(&id).copied()),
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

/// Where each pinned id stands in `ids`.
fn positions_of_pins(guidance: &Guidance, ids: &[DocId]) -> HashMap<DocId, DocId> {
    let positions = ids.iter().copied().zip(0..);
    positions.filter(|(id, _)| guidance.pins.contains_key(id)).collect()
}

/// `guidance` with its pins moved from rows of `all` to ids of `learned`. A pinned row that is not
/// learned from hands its pin to the first row that is, and has the same words.
pub(super) fn pin_learned_rows(
    guidance: &Guidance,
    all: &dyn Documents,
    learned: &Subset<'_>,
) -> Result<Guidance, Error> {
    let Some(&last_row) = guidance.pins.keys().last() else { return Ok(guidance.clone()) };
    let count = all.document_count();
    if last_row as usize >= count {
        return Err(CorpusError::DocumentOutOfRange { document: last_row, count }.into());
    }

    let positions = positions_of_pins(guidance, learned.ids());
    let pinned_bags = guidance.pins.keys().map(|&row| all.document(row));
    let mut first_copies: HashMap<_, Option<DocId>> = pinned_bags.map(|bag| (bag, None)).collect();
    for id in 0..learned.document_count() as DocId {
        if let Some(first_copy) = first_copies.get_mut(&learned.document(id)) {
            first_copy.get_or_insert(id);
        }
    }
    Ok(guidance.renumbered(|row| positions.get(&row).copied().or(first_copies[&all.document(row)])))
}

//! Some documents of a collection, without a copy.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use ndarray::ArrayView2;
use rayon::prelude::*;

use crate::digest::Digest;
use crate::documents::bags;
use crate::{Bag, Corpus, DocId, Documents, Error, WordId, document_frequencies};

/// A view of chosen documents, renumbered from 0.
#[derive(Clone)]
pub struct Subset<'a> {
    all: &'a dyn Documents,
    ids: Vec<DocId>,
}

impl<'a> Subset<'a> {
    /// The documents `ids`, in that order.
    ///
    /// # Errors
    /// If an id is out of range.
    pub fn new(all: &'a dyn Documents, ids: Vec<DocId>) -> Result<Self, Error> {
        let count = all.document_count();
        match ids.iter().find(|&&id| id as usize >= count) {
            Some(&document) => Err(Error::DocumentOutOfRange { document, count }),
            None => Ok(Self { all, ids }),
        }
    }

    /// The first copy of each non-empty bag.
    ///
    /// Fit on this where texts repeat. A thousand copies of one message would otherwise fill the
    /// neighbour lists around it and claim a topic by weight alone.
    pub fn distinct(all: &'a dyn Documents) -> Self {
        let hasher = RandomState::default();
        let mut seen = HashTable::with_capacity(all.document_count());
        let mut ids = Vec::new();
        for (id, bag) in (0..=DocId::MAX).zip(bags(all)).filter(|(_, bag)| !bag.is_empty()) {
            let same = |&other: &DocId| all.document(other) == bag;
            let rehash = |&other: &DocId| hasher.hash_one(all.document(other));
            if let Entry::Vacant(slot) = seen.entry(hasher.hash_one(bag), same, rehash) {
                slot.insert(id);
                ids.push(id);
            }
        }
        Self { all, ids }
    }

    /// As [`distinct`](Self::distinct), for documents that each have a row of `embeddings`. Equal
    /// bags with different embeddings are no copies.
    ///
    /// # Errors
    /// If there is not one embedding for each document.
    pub fn distinct_embedded(
        all: &'a dyn Documents,
        embeddings: ArrayView2<'_, f32>,
    ) -> Result<Self, Error> {
        if embeddings.nrows() != all.document_count() {
            return Err(Error::Parameter {
                name: "the number of embeddings",
                value: embeddings.nrows() as f64,
                allowed: "the number of documents",
            });
        }
        // A hash stands for each embedding, so it must be one in which collisions are rare.
        let hasher = std::hash::RandomState::new();
        let mut seen = HashSet::default();
        let mut ids = Vec::new();
        for (id, embedding) in (0..=DocId::MAX).zip(embeddings.rows()) {
            let bag = all.document(id);
            let digest = hasher.hash_one(embedding.mapv(f32::to_bits));
            if !bag.is_empty() && seen.insert((bag, digest)) {
                ids.push(id);
            }
        }
        Ok(Self { all, ids })
    }

    /// The same documents in an order that looks random, but depends only on what they hold.
    ///
    /// With [sorted words](crate::CorpusBuilder::sort_words), a fit of them then gives the same result
    /// however the input was ordered. Equal bags go by their row of `embeddings`, which has one for each
    /// document of the whole collection.
    #[must_use]
    pub fn shuffled_by_content(self, embeddings: Option<ArrayView2<'_, f32>>) -> Self {
        let Self { all, mut ids } = self;
        ids.par_sort_by_cached_key(|&id| {
            let bag = all.document(id);
            let words = Digest::of(bag.words.iter().chain(bag.counts).copied());
            match embeddings.filter(|vectors| (id as usize) < vectors.nrows()) {
                Some(vectors) => vectors
                    .row(id as usize)
                    .fold(words, |digest, value| digest.then(value.to_bits())),
                None => words,
            }
        });
        Self { all, ids }
    }

    /// The same documents, ordered by their two commonest words.
    ///
    /// In a [copy](Self::to_corpus) of that order, neighbours tend to lie close in memory, so that
    /// searching and smoothing find them in the cache.
    ///
    /// # Errors
    /// If the documents break their contract.
    pub fn grouped(self) -> Result<Self, Error> {
        let frequencies = document_frequencies(&self)?;
        let Self { all, mut ids } = self;
        ids.par_sort_by_cached_key(|&id| two_commonest_words(all.document(id), &frequencies));
        Ok(Self { all, ids })
    }

    /// A copy of the documents, in their order here.
    ///
    /// # Errors
    /// If they break their contract.
    pub fn to_corpus(&self) -> Result<Corpus, Error> {
        let mut offsets = vec![0];
        let mut words = Vec::new();
        let mut counts = Vec::new();
        for bag in bags(self) {
            words.extend(bag.words);
            counts.extend(bag.counts);
            offsets.push(words.len());
        }
        Corpus::from_csr(offsets, words, counts, self.vocabulary_size())
    }

    /// The id that each document has in the whole collection.
    pub fn ids(&self) -> &[DocId] {
        &self.ids
    }
}

/// The commonest word of `bag` and the next, each after its frequency. Zeros stand in for none.
fn two_commonest_words(bag: Bag<'_>, frequencies: &[u32]) -> [(u32, WordId); 2] {
    let mut first = (0, 0);
    let mut second = (0, 0);
    for &word in bag.words {
        let candidate = (frequencies[word as usize], word);
        if candidate > first {
            second = first;
            first = candidate;
        } else if candidate > second {
            second = candidate;
        }
    }
    [first, second]
}

impl Documents for Subset<'_> {
    fn document_count(&self) -> usize {
        self.ids.len()
    }

    fn vocabulary_size(&self) -> usize {
        self.all.vocabulary_size()
    }

    fn document(&self, id: DocId) -> Bag<'_> {
        self.all.document(self.ids[id as usize])
    }
}

impl std::fmt::Debug for Subset<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Subset").field("ids", &self.ids).finish_non_exhaustive()
    }
}

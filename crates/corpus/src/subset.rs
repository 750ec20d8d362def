//! Some documents of a collection, without a copy.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use crate::documents::bags;
use crate::{Bag, DocId, Documents, Error};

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

    /// The id that each document has in the whole collection.
    pub fn ids(&self) -> &[DocId] {
        &self.ids
    }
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

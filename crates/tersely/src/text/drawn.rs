//! A sample of texts.

use std::collections::BTreeMap;

use tersely_corpus::DocId;
use tersely_numerics::hash;

/// Distinct texts at random, whatever the order in which they come.
pub(crate) struct Drawn {
    seed: u64,
    capacity: usize,
    /// The texts with the lowest hashes, each with its first row.
    texts: BTreeMap<u64, (DocId, String)>,
}

impl Drawn {
    pub(crate) fn new(seed: u64, capacity: usize) -> Self {
        Self { seed, capacity, texts: BTreeMap::new() }
    }

    pub(crate) fn offer(&mut self, row: DocId, text: &str) {
        if text.trim().is_empty() {
            return;
        }
        let (blocks, rest) = text.as_bytes().as_chunks();
        let parts = blocks
            .iter()
            .copied()
            .map(u64::from_le_bytes)
            .chain(rest.iter().copied().map(u64::from));
        let key = parts.fold(self.seed, hash);
        let is_full = self.texts.len() == self.capacity;
        if is_full && self.texts.last_key_value().is_some_and(|(&last, _)| key > last) {
            return;
        }
        self.texts.entry(key).or_insert_with(|| (row, text.to_owned()));
        if self.texts.len() > self.capacity {
            self.texts.pop_last();
        }
    }

    /// The texts, each with its first row.
    pub(crate) fn texts(&self) -> impl Iterator<Item = (DocId, &str)> {
        self.texts.values().map(|(row, text)| (*row, text.as_str()))
    }
}

//! A fair, repeatable sample of one topic's distinct texts.

use std::collections::BTreeMap;

use super::excerpt::excerpt;

/// It keeps the texts of the lowest hashes. So copies fall together, and row order does not matter.
#[derive(Debug, Clone)]
pub(super) struct Sample {
    capacity: usize,
    pub(super) rows: u64,
    pub(super) texts: BTreeMap<u64, Text>,
}

#[derive(Debug, Clone)]
pub(super) struct Text {
    pub(super) excerpt: String,
    pub(super) first_row: u64,
    pub(super) copies: u64,
    pub(super) confidence: f32,
}

impl Sample {
    pub(super) fn new(capacity: usize) -> Self {
        Self { capacity, rows: 0, texts: BTreeMap::new() }
    }

    pub(super) fn add(&mut self, row: u64, text: &str, confidence: f32) {
        self.rows += 1;
        let hash =
            tersely_numerics::hash(text.len() as u64, crc32fast::hash(text.as_bytes()).into());
        if self.texts.len() == self.capacity
            && self.texts.last_key_value().is_some_and(|(&last, _)| hash > last)
        {
            return;
        }
        self.texts
            .entry(hash)
            .or_insert_with(|| Text {
                excerpt: excerpt(text),
                first_row: row,
                copies: 0,
                confidence,
            })
            .copies += 1;
        if self.texts.len() > self.capacity {
            self.texts.pop_last();
        }
    }
}

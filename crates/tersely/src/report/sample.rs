//! A fair, repeatable sample of one topic's distinct texts.

use std::collections::BTreeMap;

use super::excerpt::excerpt_of_message;
use crate::model::Model;

/// The texts that are counted at once in the search for the commonest.
const MOST_COUNTED: usize = 256;

/// It keeps the texts of the lowest hashes. So copies fall together, and row order does not matter.
#[derive(Debug, Clone)]
pub(super) struct Sample {
    capacity: usize,
    pub(super) texts: BTreeMap<u64, Text>,
    /// In a topic that copies of one text lead, the texts that may be that one.
    counted: Option<BTreeMap<u64, Text>>,
}

#[derive(Debug, Clone)]
pub(super) struct Text {
    pub(super) excerpt: String,
    pub(super) first_row: u64,
    pub(super) copies: u64,
    pub(super) confidence: f32,
    /// The position of its first row in the ledger.
    pub(super) entry: Option<usize>,
}

impl Sample {
    pub(super) fn new(capacity: usize, is_led_by_copies: bool) -> Self {
        let counted = is_led_by_copies.then(BTreeMap::new);
        Self { capacity, texts: BTreeMap::new(), counted }
    }

    pub(super) fn add(
        &mut self,
        model: &Model,
        row: u64,
        text: &str,
        confidence: f32,
        entry: Option<usize>,
    ) {
        let hash =
            tersely_numerics::hash(text.len() as u64, crc32fast::hash(text.as_bytes()).into());
        let first_copy = || {
            let excerpt = excerpt_of_message(model, text);
            Text { excerpt, first_row: row, copies: 0, confidence, entry }
        };
        if let Some(counted) = &mut self.counted {
            counted.entry(hash).or_insert_with(first_copy).copies += 1;
            if counted.len() > MOST_COUNTED {
                forget_rarest(counted);
            }
        }

        let is_full = self.texts.len() == self.capacity;
        if is_full && self.texts.last_key_value().is_some_and(|(&last, _)| hash > last) {
            return;
        }
        self.texts.entry(hash).or_insert_with(first_copy).copies += 1;
        if self.texts.len() > self.capacity {
            self.texts.pop_last();
        }
    }

    /// The text whose copies lead the topic, if it has copies among these rows.
    pub(super) fn commonest(&self) -> Option<&Text> {
        let commonest = self.counted.as_ref()?.values().max_by_key(|text| text.copies)?;
        (commonest.copies > 1).then_some(commonest)
    }
}

/// Keeps at most half of `texts`.
fn forget_rarest(texts: &mut BTreeMap<u64, Text>) {
    let mut copies: Vec<u64> = texts.values().map(|text| text.copies).collect();
    let (_, &mut median, _) = copies.select_nth_unstable(texts.len() / 2);
    texts.retain(|_, text| text.copies > median);
}

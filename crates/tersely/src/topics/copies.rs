//! A text that makes up much of its topic.

use serde::{Deserialize, Serialize};

/// The copies of a text lead their topic if they are this share of its rows, and this many.
const LEAST_SHARE: f64 = 0.25;
const LEAST_ROWS: u64 = 5;

/// The copies of one text. A fit learns from only one of them, so the topic's words would not show it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Copies {
    pub(crate) rows: u64,
    /// Its known words, the rarest first.
    pub(crate) words: Vec<String>,
}

impl Copies {
    /// Whether they make up much of a topic of `size` rows.
    pub(crate) fn lead(&self, size: u64) -> bool {
        self.rows >= LEAST_ROWS && self.rows as f64 >= LEAST_SHARE * size as f64
    }

    /// The more numerous of two, or their sum if they are of one text.
    pub(super) fn greater(self, other: Self) -> Self {
        if self.words == other.words {
            Self { rows: self.rows.saturating_add(other.rows), ..self }
        } else if other.rows > self.rows {
            other
        } else {
            self
        }
    }
}

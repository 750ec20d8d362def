//! Topics that arrive as strings.

use std::collections::BTreeSet;

use crate::{Vocabulary, WordId};

/// Any tool's top words, as ids of a reference vocabulary.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WordLists {
    ids: Vec<Vec<WordId>>,
    missing: Vec<String>,
}

impl WordLists {
    /// Looks each word up as it is written, so normalise it as the reference was.
    pub fn new(
        topics: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<str>>>,
        vocabulary: &Vocabulary,
    ) -> Self {
        let (mut ids, mut missing) = (Vec::new(), BTreeSet::new());
        for topic in topics {
            let mut known = Vec::new();
            for word in topic {
                if let Some(id) = vocabulary.id(word.as_ref()) {
                    known.push(id);
                } else {
                    missing.insert(word.as_ref().to_owned());
                }
            }
            ids.push(known);
        }
        Self { ids, missing: missing.into_iter().collect() }
    }

    /// One list for each topic: its known words, in their order.
    pub fn ids(&self) -> &[Vec<WordId>] {
        &self.ids
    }

    /// The words that the vocabulary lacks, sorted and distinct.
    pub fn missing(&self) -> &[String] {
        &self.missing
    }
}

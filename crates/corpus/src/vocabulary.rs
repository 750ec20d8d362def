//! Words and their ids.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::{Error, WordId};

/// Distinct words, numbered from 0 in the order in which they were first seen.
#[derive(Debug, Clone, Default)]
pub struct Vocabulary {
    /// All the words end to end, which spares an allocation for each.
    text: String,
    ends: Vec<usize>,
    ids: HashTable<WordId>,
    hasher: RandomState,
}

impl Vocabulary {
    /// A vocabulary with no words.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of words.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no words.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The id of `word`.
    #[inline]
    pub fn id(&self, word: &str) -> Option<WordId> {
        let matches = |&id: &WordId| spelling(&self.text, &self.ends, id) == word.as_bytes();
        self.ids.find(self.hasher.hash_one(word.as_bytes()), matches).copied()
    }

    /// The word with this id.
    pub fn word(&self, id: WordId) -> Option<&str> {
        ((id as usize) < self.len()).then(|| &self.text[span(&self.ends, id)])
    }

    /// Every word, in the order of its id.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len() as WordId).map(|id| &self.text[span(&self.ends, id)])
    }

    /// The id of `word`, which is added if it is new.
    ///
    /// # Errors
    /// If there is no id left.
    pub fn insert(&mut self, word: &str) -> Result<WordId, Error> {
        match self.id(word) {
            Some(id) => Ok(id),
            None if self.len() == WordId::MAX as usize => Err(Error::TooLarge),
            None => Ok(self.push(word)),
        }
    }

    /// The words that `keep` marks true, renumbered in order.
    pub(crate) fn filtered(&self, keep: &[bool]) -> Self {
        let mut kept = Self::new();
        for (word, _) in self.iter().zip(keep).filter(|&(_, &keep)| keep) {
            kept.push(word);
        }
        kept
    }

    fn push(&mut self, word: &str) -> WordId {
        let id = self.len() as WordId;
        self.text.push_str(word);
        self.ends.push(self.text.len());
        let hash = |&id: &WordId| self.hasher.hash_one(spelling(&self.text, &self.ends, id));
        self.ids.insert_unique(hash(&id), id, hash);
        id
    }
}

impl PartialEq for Vocabulary {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text && self.ends == other.ends
    }
}

impl Eq for Vocabulary {}

/// A list of the words.
#[cfg(feature = "serde")]
impl serde::Serialize for Vocabulary {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Vocabulary {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut vocabulary = Self::new();
        for (word, id) in Vec::<String>::deserialize(deserializer)?.iter().zip(0..) {
            if vocabulary.insert(word) != Ok(id) {
                return Err(serde::de::Error::custom(format!("the word {word:?} is listed twice")));
            }
        }
        Ok(vocabulary)
    }
}

#[inline]
fn span(ends: &[usize], id: WordId) -> std::ops::Range<usize> {
    let id = id as usize;
    id.checked_sub(1).map_or(0, |previous| ends[previous])..ends[id]
}

#[inline]
fn spelling<'a>(text: &'a str, ends: &[usize], id: WordId) -> &'a [u8] {
    &text.as_bytes()[span(ends, id)]
}

use serde::{Deserialize, Serialize};

/// A topic's lasting number. A fit numbers topics from 0 by size, and the numbers never change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TopicId(pub u32);

impl std::fmt::Display for TopicId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

/// One topic of a [`Model`](crate::Model).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Topic {
    pub(crate) id: TopicId,
    pub(crate) name: String,
    /// Whether a user gave the name.
    pub(crate) is_named: bool,
    pub(crate) size: u64,
    pub(crate) coherence: Option<f64>,
    pub(crate) words: Vec<String>,
    pub(crate) keywords: Vec<String>,
    /// The group that it belongs to, which only a file can give it.
    #[serde(skip)]
    pub(crate) parent: Option<u32>,
}

impl Topic {
    /// Its number.
    pub fn id(&self) -> TopicId {
        self.id
    }

    /// Its name: the one that it was given, or else the first keywords that it was found with.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The rows that it labelled in the fit and in each update.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// How often its [words](Self::words) share a training text, as mean NPMI: from −1 (never) through
    /// 0 (by chance) to 1 (always). It is measured when the topic is found.
    /// A merged topic, or one of a single word, has none.
    pub fn coherence(&self) -> Option<f64> {
        self.coherence
    }

    /// Up to 15 of its most probable words, most probable first.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// Up to 10 of its most telling words: frequent in it, and rare in the others.
    pub fn keywords(&self) -> &[String] {
        &self.keywords
    }

    pub(crate) fn rename(&mut self, name: &str) {
        (self.name, self.is_named) = (name.to_owned(), true);
    }

    /// Takes over from the same topic before an update.
    pub(crate) fn succeed(&mut self, old: &Self) {
        self.name.clone_from(&old.name);
        (self.is_named, self.coherence) = (old.is_named, old.coherence);
        self.parent = old.parent;
        self.size = self.size.saturating_add(old.size);
    }
}

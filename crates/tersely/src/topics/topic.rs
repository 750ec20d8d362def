//! One topic.

use serde::{Deserialize, Serialize};

use crate::base::TopicId;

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

    pub(super) fn rename(&mut self, name: &str) {
        name.clone_into(&mut self.name);
        self.is_named = true;
    }

    /// Takes over from the same topic before an update.
    pub(super) fn succeed(&mut self, earlier: &Self) {
        self.name.clone_from(&earlier.name);
        self.is_named = earlier.is_named;
        self.coherence = earlier.coherence;
        self.parent = earlier.parent;
        self.size = self.size.saturating_add(earlier.size);
    }

    /// The name that a user gave it, if one did.
    pub(crate) fn given_name(&self) -> Option<&str> {
        self.is_named.then_some(&self.name)
    }
}

//! One topic.

use serde::{Deserialize, Serialize};

use super::copies::Copies;
use crate::base::{GroupId, TopicId};
use crate::dataset::Lexicon;

pub(super) const KEYWORDS: usize = 10;

/// One topic of a [`Model`](crate::Model).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Topic {
    pub(crate) id: TopicId,
    pub(crate) name: String,
    /// Whether a user gave the name.
    pub(crate) is_named: bool,
    pub(crate) size: u64,
    #[serde(default)]
    pub(crate) distinct: Option<u64>,
    /// Those of a text that makes up much of it.
    #[serde(default)]
    pub(crate) copies: Option<Copies>,
    pub(crate) coherence: Option<f64>,
    pub(crate) words: Vec<String>,
    pub(crate) keywords: Vec<String>,
    #[serde(default, rename = "parent")]
    pub(crate) group: Option<GroupId>,
    #[serde(default)]
    pub(crate) is_dropped: bool,
    /// The words that it began with, if it was seeded or taught.
    #[serde(default)]
    pub(crate) seeds: Vec<String>,
}

impl Topic {
    /// Its number.
    pub fn id(&self) -> TopicId {
        self.id
    }

    /// Its name: the one that it was given, or else [a phrase](tersely_corpus::text::Namer) of the texts that it was
    /// found in. Where those share none, or came as tokens, it is a list of its first keywords.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its group, if the model has groups.
    pub fn group(&self) -> Option<GroupId> {
        self.group
    }

    /// Whether it was [dropped](crate::Model::drop_topic) as noise.
    pub fn is_dropped(&self) -> bool {
        self.is_dropped
    }

    /// The rows that it labelled in the fit and in each update, or in the last [recount](crate::Model::recounter).
    pub fn size(&self) -> u64 {
        self.size
    }

    /// The distinct texts among those rows, counted in the fit and again in each update. Texts that
    /// have the same words after cleaning are one. A model of format 1, or one that was
    /// [fitted in parts](crate::partitioned), does not know.
    pub fn distinct(&self) -> Option<u64> {
        self.distinct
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

    /// Up to 10 of its most telling words: frequent in it, and rare in the others. If a quarter of its
    /// rows are copies of one text, that text's words come first.
    pub fn keywords(&self) -> &[String] {
        &self.keywords
    }

    /// Puts first the keywords that a reader should see first.
    pub(super) fn order_keywords(&mut self, lexicon: &Lexicon) {
        self.copies = self.copies.take().filter(|copies| copies.lead(self.size));
        if let Some(Copies { words, .. }) = &self.copies {
            let (mut leading, others): (Vec<_>, Vec<_>) =
                self.keywords.iter().cloned().partition(|keyword| words.contains(keyword));
            leading.extend(words.iter().filter(|word| !self.keywords.contains(word)).cloned());
            self.keywords = leading.into_iter().chain(others).take(KEYWORDS).collect();
        }
        // "not" says nothing until the reader knows what is not.
        if let Some(first) = self.keywords.iter().position(|word| !lexicon.is_negation(word)) {
            self.keywords[..=first].rotate_right(1);
        }
    }

    /// Counts the rows of `other` as its own too.
    pub(super) fn add_rows_of(&mut self, other: &Self) {
        self.size = self.size.saturating_add(other.size);
        self.distinct =
            self.distinct.zip(other.distinct).map(|(own, more)| own.saturating_add(more));
        let copies = [self.copies.take(), other.copies.clone()];
        self.copies = copies.into_iter().flatten().reduce(Copies::greater);
    }

    /// The same without so many of its rows and distinct texts, which are to be counted anew.
    pub(crate) fn less(&self, size: u64, distinct: u64) -> Self {
        let size = self.size.saturating_sub(size);
        let distinct =
            if size == 0 { Some(0) } else { self.distinct.map(|own| own.saturating_sub(distinct)) };
        Self { size, distinct, copies: None, ..self.clone() }
    }

    pub(crate) fn rename(&mut self, name: &str) {
        name.clone_into(&mut self.name);
        self.is_named = true;
    }

    /// Takes over what an update does not change.
    pub(super) fn succeed(&mut self, earlier: &Self) {
        self.name.clone_from(&earlier.name);
        self.is_named = earlier.is_named;
        self.coherence = earlier.coherence;
        self.group = earlier.group;
        self.is_dropped = earlier.is_dropped;
        self.seeds.clone_from(&earlier.seeds);
    }

    /// The name that a user gave it, if one did.
    pub(crate) fn given_name(&self) -> Option<&str> {
        self.is_named.then_some(&self.name)
    }
}

/// A topic as it once was.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Former {
    pub(super) id: TopicId,
    /// A hash, as the name may have been changed to be rid of it.
    pub(super) name: u64,
    /// The topic that has all its rows now.
    pub(super) heir: Option<TopicId>,
}

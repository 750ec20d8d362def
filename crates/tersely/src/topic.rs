/// A topic's lasting number. A fit numbers topics from 0 by size, and the numbers never change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TopicId(pub u32);

impl std::fmt::Display for TopicId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

/// One topic of a [`Model`](crate::Model).
#[derive(Debug, Clone, PartialEq)]
pub struct Topic {
    pub(crate) id: TopicId,
    pub(crate) name: String,
    pub(crate) size: u64,
    pub(crate) coherence: Option<f64>,
    pub(crate) words: Vec<String>,
    pub(crate) keywords: Vec<String>,
}

impl Topic {
    /// Its number.
    pub fn id(&self) -> TopicId {
        self.id
    }

    /// Its name: the one that it was seeded under, or else its first keywords.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The training rows that it labels.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// How often its [words](Self::words) share a training text, as mean NPMI: from −1 (never) through
    /// 0 (by chance) to 1 (always). A topic of one word has none.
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
}

//! The label of one row.

use crate::base::TopicId;
use crate::dataset::Content;

/// Whether a text could be placed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// It has a topic.
    Ok,
    /// It is blank or a [non-answer](Flag::NonAnswer). Without an embedding, so is a text of only stop words and negations.
    Empty,
    /// It has words, but the model knows none of them, and it has no embedding. For a sparse model, no topic uses them.
    Unknown,
}

impl Status {
    /// `ok`, `empty` or `unknown`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Empty => "empty",
            Self::Unknown => "unknown",
        }
    }
}

impl std::fmt::Display for Status {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.as_str())
    }
}

/// Why a text is set apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Flag {
    /// It stands where an answer should be, as `n/a` does. Its status is [`Status::Empty`].
    NonAnswer,
}

impl Flag {
    /// `non-answer`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::NonAnswer => "non-answer",
        }
    }
}

impl std::fmt::Display for Flag {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.as_str())
    }
}

/// What a model made of one text.
#[derive(Debug, Clone, PartialEq)]
pub struct Assignment {
    status: Status,
    flag: Option<Flag>,
    topic: TopicId,
    pub(crate) confidence: f32,
    mix: Box<[(TopicId, f32)]>,
}

impl Assignment {
    pub(crate) fn unplaced(content: Content) -> Self {
        let (status, flag) = match content {
            Content::Words => (Status::Unknown, None),
            Content::Text | Content::Nothing => (Status::Empty, None),
            Content::NonAnswer => (Status::Empty, Some(Flag::NonAnswer)),
        };
        Self { status, flag, topic: TopicId(0), confidence: 0.0, mix: Box::default() }
    }

    pub(crate) fn single(topic: TopicId, confidence: f32) -> Self {
        Self { status: Status::Ok, flag: None, topic, confidence, mix: Box::default() }
    }

    /// From the weights of the active topics, if there are any. Equals keep their order.
    pub(crate) fn mixed(mut weights: Vec<(TopicId, f64)>) -> Option<Self> {
        weights.sort_by(|(_, first), (_, second)| second.total_cmp(first));
        let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
        let mix: Box<[_]> =
            weights.into_iter().map(|(topic, weight)| (topic, (weight / total) as f32)).collect();
        let &(topic, confidence) = mix.first()?;
        Some(Self { status: Status::Ok, flag: None, topic, confidence, mix })
    }

    pub(crate) fn renumber(&mut self, new_id: impl Fn(TopicId) -> TopicId) {
        if let Some(topic) = self.topic() {
            self.topic = new_id(topic);
        }
        for (topic, _) in &mut self.mix {
            *topic = new_id(*topic);
        }
    }

    /// Every active topic with its share, strongest first, if the method is
    /// [sparse](crate::Method::is_sparse). Otherwise it is empty.
    pub fn mix(&self) -> &[(TopicId, f32)] {
        &self.mix
    }

    /// Whether the text could be placed.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Why it is set apart, if it is.
    pub fn flag(&self) -> Option<Flag> {
        self.flag
    }

    /// Its topic, if it could be placed.
    pub fn topic(&self) -> Option<TopicId> {
        (self.status == Status::Ok).then_some(self.topic)
    }

    /// The probability or share that the model gives that topic. It ranks texts well, but overstates the
    /// chance of being right.
    pub fn confidence(&self) -> Option<f32> {
        (self.status == Status::Ok).then_some(self.confidence)
    }
}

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
    /// It fits no topic, or its topic was [dropped](crate::Model::drop_topic). It still has its nearest one.
    OffTopic,
    /// It fits, but lies between topics: its confidence is below 0.6.
    Doubtful,
}

impl Flag {
    /// `non-answer`, `off-topic` or `doubtful`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::NonAnswer => "non-answer",
            Self::OffTopic => "off-topic",
            Self::Doubtful => "doubtful",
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
    pub(super) flag: Option<Flag>,
    topic: TopicId,
    pub(crate) confidence: f32,
    pub(super) matching: Option<f32>,
    /// Most rows have none.
    lists: Option<Box<Lists>>,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Lists {
    mix: Vec<(TopicId, f32)>,
    also: Vec<TopicId>,
}

impl Assignment {
    pub(crate) fn unplaced(content: Content) -> Self {
        let (status, flag) = match content {
            Content::Words => (Status::Unknown, None),
            Content::Text | Content::Nothing => (Status::Empty, None),
            Content::NonAnswer => (Status::Empty, Some(Flag::NonAnswer)),
        };
        Self { status, flag, ..Self::single(TopicId(0), 0.0) }
    }

    pub(crate) fn single(topic: TopicId, confidence: f32) -> Self {
        Self { status: Status::Ok, flag: None, topic, confidence, matching: None, lists: None }
    }

    /// From the weights of the active topics, if there are any. Equals keep their order.
    pub(crate) fn mixed(mut weights: Vec<(TopicId, f64)>) -> Option<Self> {
        weights.sort_by(|(_, first), (_, second)| second.total_cmp(first));
        let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
        let mix: Vec<_> =
            weights.into_iter().map(|(topic, weight)| (topic, (weight / total) as f32)).collect();
        let &(topic, confidence) = mix.first()?;
        let lists = Some(Box::new(Lists { mix, also: Vec::new() }));
        Some(Self { lists, ..Self::single(topic, confidence) })
    }

    /// Gives its topic and its mix other ids.
    pub(crate) fn renumber(&mut self, new_id: impl Fn(TopicId) -> TopicId) {
        if let Some(topic) = self.topic() {
            self.topic = new_id(topic);
        }
        for (topic, _) in self.lists.iter_mut().flat_map(|lists| &mut lists.mix) {
            *topic = new_id(*topic);
        }
    }

    /// Adds a further topic, unless it has that already.
    pub(super) fn add_also(&mut self, topic: TopicId) {
        if topic != self.topic && !self.also().contains(&topic) {
            self.lists.get_or_insert_default().also.push(topic);
        }
    }

    /// Flags it if its topic `is_dropped`, and forgets the further topics that are.
    pub(super) fn leave_out(&mut self, is_dropped: impl Fn(TopicId) -> bool) {
        if self.topic().is_some_and(&is_dropped) {
            self.flag = Some(Flag::OffTopic);
        }
        if let Some(lists) = &mut self.lists {
            lists.also.retain(|&topic| !is_dropped(topic));
        }
        self.lists.take_if(|lists| **lists == Lists::default());
    }

    /// Every active topic with its share, strongest first, if the method is
    /// [sparse](crate::Method::is_sparse). Otherwise it is empty.
    pub fn mix(&self) -> &[(TopicId, f32)] {
        self.lists.as_ref().map_or(&[], |lists| &lists.mix)
    }

    /// The further topics that its sentences and clauses have, by their words and in their order. A sparse model has
    /// its [mix](Self::mix) instead.
    pub fn also(&self) -> &[TopicId] {
        self.lists.as_ref().map_or(&[], |lists| &lists.also)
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
    /// chance of being right unless the model is [calibrated](crate::Model::is_calibrated). A taught text has 1.
    pub fn confidence(&self) -> Option<f32> {
        (self.status == Status::Ok).then_some(self.confidence)
    }

    /// How well it [fits its topic at all](dmm_cvb::Matcher), from 0 to 1. A taught text has 1. A sparse model gives none, nor
    /// does one of format 1.
    pub fn match_score(&self) -> Option<f32> {
        self.matching
    }
}

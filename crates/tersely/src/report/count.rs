//! Rows that another engine has counted.

use super::date::Date;
use crate::base::TopicId;

/// The rows of one topic that share a date and their segments.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[must_use]
pub struct Count<'a> {
    pub(super) topic: TopicId,
    pub(super) rows: u32,
    pub(super) texts: u32,
    pub(super) is_off_topic: bool,
    pub(super) date: Option<Date>,
    pub(super) segments: &'a [Option<&'a str>],
}

impl<'a> Count<'a> {
    /// Its `rows`, and the `texts` among them. Each distinct text must count once in all, at one of its rows that is drawn at random.
    pub fn new(topic: TopicId, rows: u32, texts: u32) -> Self {
        Self { topic, rows, texts, is_off_topic: false, date: None, segments: &[] }
    }

    /// Whether they are [off-topic](crate::Flag::OffTopic), and so count in the tables but not in the tests.
    pub fn off_topic(self, is_off_topic: bool) -> Self {
        Self { is_off_topic, ..self }
    }

    /// Their date.
    pub fn date(self, date: impl Into<Option<Date>>) -> Self {
        Self { date: date.into(), ..self }
    }

    /// Their value in each of the [planned](super::Plan::segments) columns. `None` stands for all that are too rare to be shown.
    pub fn segments(self, values: &'a [Option<&'a str>]) -> Self {
        Self { segments: values, ..self }
    }
}

//! What a reader should know first, in plain sentences.

mod changes;
mod differences;
mod sizes;

use super::analysis::Analysis;
use super::words::quoted;
use crate::base::TopicId;

/// The findings of one sort that are spelt out. A further sentence counts the rest.
const MOST: usize = 3;

/// One sentence of an [`Analysis`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The question that it answers.
    pub kind: FindingKind,
    /// The sentence. It may hold names and the values of segments, but never a text.
    pub text: String,
    /// The topic that it is about, if it is about one.
    pub topic: Option<TopicId>,
    /// The view of the page that has its evidence.
    pub(super) address: String,
}

/// What a [`Finding`] is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FindingKind {
    /// The largest groups or topics.
    Size,
    /// What rose, fell or is new.
    Trend,
    /// How new rows differ from those of the fit.
    Comparison,
    /// Where a segment differs.
    Segment,
    /// The topics with the highest and the lowest mean.
    Mean,
    /// The rows without a topic, and those that fit nothing.
    SetAside,
}

impl FindingKind {
    /// A heading for the findings of this kind.
    pub fn heading(self) -> &'static str {
        match self {
            Self::Size => "What comes up most",
            Self::Trend => "What is changing",
            Self::Comparison => "What differs from the fit",
            Self::Segment => "Where it differs",
            Self::Mean => "Highest and lowest",
            Self::SetAside => "What was set aside",
        }
    }
}

impl Finding {
    fn in_section(kind: FindingKind, section: &str, text: String) -> Self {
        Self { kind, text, topic: None, address: format!("section={section}") }
    }
}

impl Analysis<'_> {
    /// The findings, kind by kind. Where a question was asked and nothing stands out, a sentence says so.
    pub fn findings(&self) -> Vec<Finding> {
        if self.placed == 0 {
            return self.set_aside();
        }
        let kinds = [
            self.largest(),
            self.over_time(),
            self.since_fit(),
            self.by_segment(),
            self.by_mean(),
            self.set_aside(),
        ];
        kinds.concat()
    }

    /// A sentence that begins with the name of `topic`, and goes on with `rest`.
    fn about(&self, kind: FindingKind, topic: usize, rest: String) -> Finding {
        let topic = self.topic(topic);
        let text = format!("{} {rest}", quoted(topic.name()));
        Finding { kind, text, topic: Some(topic.id()), address: format!("topic={}", topic.id()) }
    }
}

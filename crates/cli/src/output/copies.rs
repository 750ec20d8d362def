//! The topics that copies of one text lead.

use serde_json::{Value, json};
use tersely::report::excerpt_of_message;
use tersely::{Fit, Topic, TopicId};

pub(crate) struct Copies {
    topic: TopicId,
    size: u64,
    rows: u64,
    first_row: usize,
    text: Option<String>,
}

impl Copies {
    /// `text_of` gives the text of an example's row, if that is at hand.
    pub(crate) fn all<'a>(fit: &Fit, text_of: impl Fn(usize) -> Option<&'a str>) -> Vec<Self> {
        let copies = |topic: &Topic| {
            let rows = fit.copies(topic.id())?;
            let &row = fit.examples(topic.id()).first()?;
            let text = text_of(row).map(|text| excerpt_of_message(fit.model(), text));
            Some(Self { topic: topic.id(), size: topic.size(), rows, first_row: row + 1, text })
        };
        fit.model().topics().iter().filter_map(copies).collect()
    }

    pub(super) fn to_json(&self) -> Value {
        json!({ "topic": self.topic, "rows": self.rows, "first_row": self.first_row, "text": self.text })
    }
}

impl std::fmt::Display for Copies {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { topic, size, rows, first_row, text } = self;
        write!(f, "Topic {topic}: {rows} of its {size} rows are one text, ")?;
        match text {
            Some(text) => write!(f, "\"{text}\""),
            None => write!(f, "that of row {first_row}"),
        }
    }
}

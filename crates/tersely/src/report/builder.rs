//! What a report keeps of its rows.

use tersely_corpus::clean::Removal;

use super::classes::Classes;
use super::excerpt::excerpt;
use super::row::Row;
use super::sample::Sample;
use super::timeline::Timeline;
use crate::base::Error;
use crate::model::{Flag, Model, Status};

/// The texts that a page may hold, if they are short.
const TEXTS: usize = 20_000;
/// The rows shown for each reason to leave one out.
const LEFT_OUT: usize = 50;

/// A report in the making. It takes rows one at a time, and keeps only counts and a sample of the
/// texts, so the page stays under 5 MB.
#[derive(Debug, Clone)]
pub struct Report<'a> {
    pub(super) model: &'a Model,
    pub(super) title: String,
    pub(super) notes: Vec<String>,
    pub(super) rows: u64,
    /// For each topic.
    pub(super) samples: Vec<Sample>,
    pub(super) cleaning: Vec<Removal>,
    pub(super) non_answers: LeftOut,
    pub(super) empty: LeftOut,
    pub(super) unknown: LeftOut,
    /// The rows of dropped topics.
    pub(super) dropped: LeftOut,
    /// The other rows that fit nothing. They count in their nearest topics.
    pub(super) off_topic: LeftOut,
    pub(super) classes: Classes,
    pub(super) timeline: Timeline,
}

/// The rows that have no topic for one reason.
#[derive(Debug, Clone, Default, serde::Serialize)]
pub(super) struct LeftOut {
    count: u64,
    /// The first of them, by number.
    rows: Vec<(u64, String)>,
}

impl<'a> Report<'a> {
    /// A report with no rows yet.
    pub fn new(model: &'a Model, title: impl Into<String>) -> Self {
        let capacity = (TEXTS / model.topics().len()).max(1);
        let samples =
            model.topics().iter().map(|topic| Sample::new(capacity, topic.copies.is_some()));
        Self {
            model,
            title: title.into(),
            notes: Vec::new(),
            rows: 0,
            samples: samples.collect(),
            cleaning: Vec::new(),
            non_answers: LeftOut::default(),
            empty: LeftOut::default(),
            unknown: LeftOut::default(),
            dropped: LeftOut::default(),
            off_topic: LeftOut::default(),
            classes: Classes::default(),
            timeline: Timeline::default(),
        }
    }

    /// Adds the next row.
    ///
    /// # Errors
    /// If the model does not have its topic, as after a merge.
    pub fn add(&mut self, row: Row<'_>) -> Result<(), Error> {
        let Row { text, assignment, class, date } = row;
        let topic = assignment.topic().map(|id| self.model.taxonomy.require(id)).transpose()?;
        self.rows += 1;
        if topic.is_some_and(|topic| self.model.topics()[topic].is_dropped()) {
            self.dropped.add(self.rows, text);
            return Ok(());
        }
        if let Some(class) = class {
            self.classes.add(class, topic);
        }
        if let Some(topic) = topic {
            self.samples[topic].add(self.model, self.rows, text, assignment.confidence);
            if let Some(date) = date {
                self.timeline.add(self.rows, date, topic);
            }
        }
        match assignment.status() {
            Status::Ok if assignment.flag() == Some(Flag::OffTopic) => {
                self.off_topic.add(self.rows, text)
            }
            Status::Ok => {}
            Status::Empty if assignment.flag() == Some(Flag::NonAnswer) => {
                self.non_answers.add(self.rows, text);
            }
            Status::Empty => self.empty.add(self.rows, text),
            Status::Unknown => self.unknown.add(self.rows, text),
        }
        Ok(())
    }

    /// Tells the reader what cleaning took out of the rows, as the [summary](crate::Summary::cleaning) of a
    /// fit has it.
    pub fn cleaning(&mut self, removals: &[Removal]) {
        self.cleaning = removals.to_vec();
    }

    /// What is odd about the rows so far, such as placeholder dates. The page shows these after its notes.
    pub fn warnings(&self) -> Vec<String> {
        self.timeline.warnings().collect()
    }

    /// Adds a remark for the reader, such as a warning from the fit.
    pub fn note(&mut self, note: impl std::fmt::Display) {
        self.notes.push(note.to_string());
    }
}

impl LeftOut {
    fn add(&mut self, row: u64, text: &str) {
        self.count += 1;
        if self.rows.len() < LEFT_OUT {
            self.rows.push((row, excerpt(text)));
        }
    }
}

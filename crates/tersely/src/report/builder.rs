//! What a report keeps of its rows.

use tersely_corpus::clean::Removal;
use tersely_metrics::Average;

use super::classes::Classes;
use super::ledger::Ledger;
use super::left_out::LeftOut;
use super::plan::Plan;
use super::row::Row;
use super::sample::Sample;
use crate::base::Error;
use crate::model::{Flag, Model};

/// The texts that a page may hold, if they are short.
const TEXTS: usize = 20_000;

/// A report in the making. It takes rows one at a time, and keeps only counts and a sample of the
/// texts, so the page stays under 5 MB. Dates, segments and a comparison with the fit take a few dozen bytes a row.
#[derive(Debug, Clone)]
pub struct Report<'a> {
    pub(super) model: &'a Model,
    pub(super) title: String,
    pub(super) plan: Plan,
    pub(super) notes: Vec<String>,
    pub(super) rows: u64,
    /// For each topic. A dropped one gets no rows.
    pub(super) sizes: Vec<u64>,
    /// The rows among those that fit it poorly.
    pub(super) off_topic: Vec<u64>,
    pub(super) samples: Vec<Sample>,
    pub(super) averages: Vec<Average>,
    /// That of all topics together.
    pub(super) average: Average,
    pub(super) cleaning: Vec<Removal>,
    pub(super) left_out: LeftOut,
    pub(super) classes: Classes,
    pub(super) ledger: Ledger,
}

impl<'a> Report<'a> {
    /// A report with no rows yet.
    pub fn new(model: &'a Model, title: impl Into<String>) -> Self {
        Self::planned(model, title, Plan::default())
    }

    /// The same, with segments, a mean, or whatever else the `plan` has.
    pub fn planned(model: &'a Model, title: impl Into<String>, plan: Plan) -> Self {
        let topics = model.topics();
        let capacity = (TEXTS / topics.len()).max(1);
        let samples = topics.iter().map(|topic| Sample::new(capacity, topic.copies.is_some()));
        Self {
            model,
            title: title.into(),
            notes: Vec::new(),
            rows: 0,
            sizes: vec![0; topics.len()],
            off_topic: vec![0; topics.len()],
            samples: samples.collect(),
            averages: vec![Average::default(); topics.len()],
            average: Average::default(),
            cleaning: Vec::new(),
            left_out: LeftOut::default(),
            classes: Classes::default(),
            ledger: Ledger::new(&plan),
            plan,
        }
    }

    /// Adds the next row.
    ///
    /// # Errors
    /// If the model does not have its topic, as after a merge.
    pub fn add(&mut self, row: Row<'_>) -> Result<(), Error> {
        let topic = row.assignment.topic().map(|id| self.model.taxonomy.require(id)).transpose()?;
        let is_dropped = topic.is_some_and(|topic| self.model.topics()[topic].is_dropped());
        let shown = (!self.plan.no_texts).then_some(row.text);
        self.rows += 1;
        self.left_out.add(self.rows, shown, row.assignment, is_dropped);
        if is_dropped {
            return Ok(());
        }
        if let Some(class) = row.class {
            self.classes.add(class, topic);
        }
        let Some(topic) = topic else { return Ok(()) };

        self.sizes[topic] += 1;
        self.off_topic[topic] += u64::from(row.assignment.flag() == Some(Flag::OffTopic));
        let entry = self.ledger.add(self.rows, &row, topic);
        if let Some(text) = shown {
            self.samples[topic].add(self.model, self.rows, text, row.assignment.confidence, entry);
        }
        if let Some(number) = row.number {
            self.averages[topic].add(number);
            self.average.add(number);
        }
        Ok(())
    }

    /// Tells the reader what cleaning took out of the rows, as the [summary](crate::Summary::cleaning) of a
    /// fit has it.
    pub fn cleaning(&mut self, removals: &[Removal]) {
        self.cleaning = removals.to_vec();
        if self.plan.no_texts {
            self.cleaning.iter_mut().for_each(|removal| removal.commonest.clear());
        }
    }

    /// What is odd about the rows so far, such as placeholder dates. The page shows these after its notes.
    pub fn warnings(&self) -> Vec<String> {
        let columns = self.plan.segments.iter().zip(&self.ledger.columns);
        let cuts = columns.filter_map(|(name, values)| values.warning(name, self.most_values()));
        self.ledger.days.sorted_out().warnings.into_iter().chain(cuts).collect()
    }

    /// Adds a remark for the reader, such as a warning from the fit.
    pub fn note(&mut self, note: impl std::fmt::Display) {
        self.notes.push(note.to_string());
    }
}

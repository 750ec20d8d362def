//! The few bytes that a report keeps of each row, if it is to test anything.

use ndarray::Array2;
use tersely_corpus::text::fingerprint;
use tersely_metrics::{Crosstab, Error};

use super::count::Count;
use super::date::Date;
use super::days::Days;
use super::plan::Plan;
use super::row::Row;
use super::values::Values;
use crate::model::Flag;

/// The rows that have a topic. Tests need them one by one, as only all together show which are copies.
#[derive(Debug, Clone)]
pub(super) struct Ledger {
    pub(super) entries: Vec<Entry>,
    /// For each column of segments, the value of each entry.
    pub(super) columns: Vec<Values>,
    pub(super) days: Days,
    /// The rows and the texts of each entry, if they came counted. Otherwise each is one row.
    counts: Vec<[u32; 2]>,
    /// Otherwise only dated rows are of use.
    takes_all: bool,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Entry {
    pub(super) text: u64,
    topic: u32,
    pub(super) date: Option<Date>,
    pub(super) is_off_topic: bool,
}

impl Entry {
    /// Its place among the model's.
    pub(super) fn topic(&self) -> usize {
        self.topic as usize
    }
}

impl Ledger {
    pub(super) fn new(plan: &Plan) -> Self {
        Self {
            entries: Vec::new(),
            columns: vec![Values::default(); plan.segments.len()],
            days: Days::default(),
            counts: Vec::new(),
            takes_all: plan.compare || !plan.segments.is_empty(),
        }
    }

    /// Gives the position of the row's entry, if it gets one.
    pub(super) fn add(&mut self, number: u64, row: &Row<'_>, topic: usize) -> Option<usize> {
        match row.date {
            Some(date) => self.days.add(Some(number), date, 1),
            None if self.takes_all => {}
            None => return None,
        }
        for (at, column) in self.columns.iter_mut().enumerate() {
            column.add(Some(row.segments.get(at).unwrap_or(&"")));
        }
        self.entries.push(Entry {
            text: fingerprint(row.text),
            topic: topic as u32,
            date: row.date,
            is_off_topic: row.assignment.flag() == Some(Flag::OffTopic),
        });
        Some(self.entries.len() - 1)
    }

    pub(super) fn add_count(&mut self, count: &Count<'_>, topic: usize) {
        if let Some(date) = count.date {
            self.days.add(None, date, count.rows);
        }
        for (at, column) in self.columns.iter_mut().enumerate() {
            column.add(count.segments.get(at).copied().flatten());
        }
        self.entries.push(Entry {
            text: 0,
            topic: topic as u32,
            date: count.date,
            is_off_topic: count.is_off_topic,
        });
        self.counts.push([count.rows, count.texts]);
    }

    /// The rows that the entry at a position stands for.
    pub(super) fn rows_at(&self, at: usize) -> u32 {
        self.counts.get(at).map_or(1, |&[rows, _]| rows)
    }

    /// The rows of classes × topics. `class_at` gives the class of the entry at a position, if it has one.
    pub(super) fn count(
        &self,
        shape: (usize, usize),
        class_at: impl Fn(usize) -> Option<usize>,
    ) -> Array2<u32> {
        let mut rows = Array2::zeros(shape);
        for (at, entry) in self.entries.iter().enumerate() {
            if let Some(class) = class_at(at) {
                rows[[class, entry.topic()]] += self.rows_at(at);
            }
        }
        rows
    }

    /// The same for the tests. A row that fits nothing is no evidence about its nearest topic.
    pub(super) fn tabulate(
        &self,
        shape: (usize, usize),
        class_at: impl Fn(usize) -> Option<usize>,
    ) -> Result<Crosstab, Error> {
        let fitting = self.entries.iter().enumerate().filter(|(_, entry)| !entry.is_off_topic);
        let classed = fitting.filter_map(|(at, entry)| Some((at, class_at(at)?, entry)));
        if self.counts.is_empty() {
            let (classes, topics) = shape;
            let rows = classed.map(|(_, class, entry)| (entry.text, class, entry.topic()));
            return Crosstab::of_rows(classes, topics, rows);
        }
        let mut rows = Array2::zeros(shape);
        let mut texts = Array2::zeros(shape);
        for (at, class, entry) in classed {
            let [own_rows, own_texts] = self.counts[at];
            rows[[class, entry.topic()]] += own_rows;
            texts[[class, entry.topic()]] += own_texts;
        }
        Crosstab::of_counts(rows, texts)
    }
}

//! The few bytes that a report keeps of each row, if it is to test anything.

use tersely_corpus::text::fingerprint;

use super::date::Date;
use super::plan::Plan;
use super::row::Row;
use super::segments::Values;
use super::time::Days;
use crate::model::Flag;

/// The rows that have a topic. Tests need them one by one, as only all together show which are copies.
#[derive(Debug, Clone)]
pub(super) struct Ledger {
    pub(super) entries: Vec<Entry>,
    /// For each column of segments, the value of each entry.
    pub(super) columns: Vec<Values>,
    pub(super) days: Days,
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
            takes_all: plan.compares_with_fit || !plan.segments.is_empty(),
        }
    }

    /// Gives the position of the row's entry, if it gets one.
    pub(super) fn add(&mut self, number: u64, row: &Row<'_>, topic: usize) -> Option<usize> {
        match row.date {
            Some(date) => self.days.add(number, date),
            None if self.takes_all => {}
            None => return None,
        }
        for (at, column) in self.columns.iter_mut().enumerate() {
            column.add(row.segments.get(at).unwrap_or(&""));
        }
        self.entries.push(Entry {
            text: fingerprint(row.text),
            topic: topic as u32,
            date: row.date,
            is_off_topic: row.assignment.flag() == Some(Flag::OffTopic),
        });
        Some(self.entries.len() - 1)
    }
}

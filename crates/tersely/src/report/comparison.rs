//! New rows beside those that the model was fitted on.

use ndarray::Array2;
use tersely_metrics::{Crosstab, Error, Trend, Window};

use super::LEVEL;
use super::builder::Report;

/// The classes of the table.
const FIT: usize = 0;
const NEW: usize = 1;

#[derive(Debug)]
pub(super) struct Comparison {
    /// For each topic, its rows in the fit, and whether it is rising or falling since.
    pub(super) sizes: Vec<u64>,
    pub(super) changes: Vec<Option<Trend>>,
    pub(super) rows: u64,
}

impl Comparison {
    /// There is none unless both sides have rows, and few enough to count.
    pub(super) fn new(report: &Report<'_>) -> Result<Option<Self>, Error> {
        let topics = report.model.topics();
        let sizes: Vec<u64> =
            topics.iter().map(|topic| if topic.is_dropped() { 0 } else { topic.size() }).collect();
        let fitted = sizes.iter().fold(0, |sum: u64, &size| sum.saturating_add(size));
        let new = report.ledger.entries.len() as u64;
        let is_countable = u32::try_from(fitted.saturating_add(new)).is_ok();
        let Some(window) = Window::last(1, &[fitted as u32, new as u32]).filter(|_| is_countable)
        else {
            return Ok(None);
        };

        let mut rows = Array2::zeros((2, topics.len()));
        let mut texts = rows.clone();
        for (at, topic) in topics.iter().enumerate() {
            rows[[FIT, at]] = sizes[at] as u32;
            rows[[NEW, at]] = report.sizes[at] as u32;
            texts[[FIT, at]] =
                topic.distinct().map_or(sizes[at], |distinct| distinct.min(sizes[at])) as u32;
        }
        // Rows that fit nothing are no evidence that their nearest topic has grown.
        let fitting = report.ledger.entries.iter().filter(|entry| !entry.is_off_topic);
        let mut distinct: Vec<(u64, usize)> =
            fitting.map(|entry| (entry.text, entry.topic())).collect();
        distinct.sort_unstable();
        distinct.dedup();
        distinct.into_iter().for_each(|(_, topic)| texts[[NEW, topic]] += 1);

        let trends = Crosstab::of_counts(rows, texts)?.trends(&window, LEVEL)?;
        // The fit had every topic.
        let change = |trend: Trend| if trend == Trend::New { Trend::Rising } else { trend };
        let changes = trends.into_iter().map(|trend| trend.map(change)).collect();
        Ok(Some(Self { sizes, changes, rows: fitted }))
    }
}

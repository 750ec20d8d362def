//! New rows beside those that the model was fitted on.

use ndarray::Array2;
use tersely_metrics::{Crosstab, Error, Trend, Window};

use super::LEVEL;
use super::builder::Report;
use super::words::fraction;

/// Off-topic rows are strangers if they are this many times as common as the model expects.
const STRANGE_RATIO: f64 = 2.0;

#[derive(Debug)]
pub(super) struct Comparison {
    /// For each topic, its rows in the fit, its new rows that are compared with those, and whether it is rising or falling since.
    pub(super) sizes: Vec<u64>,
    pub(super) new_sizes: Vec<u64>,
    pub(super) changes: Vec<Option<Trend>>,
    /// Those of all topics.
    pub(super) rows: u64,
    pub(super) new_rows: u64,
}

impl Comparison {
    /// There is none unless both sides have rows, and few enough to count.
    pub(super) fn new(report: &Report<'_>) -> Result<Option<Self>, Error> {
        let fitted = Tally::of_fit(report);
        let new = Tally::of_new_rows(report);
        let rows = fitted.total();
        let new_rows = new.total();
        if u32::try_from(rows.saturating_add(new_rows)).is_err() {
            return Ok(None);
        }

        // The fit and the new rows are tested as an earlier and a recent period.
        let Some(window) = Window::last(1, &[rows as u32, new_rows as u32]) else {
            return Ok(None);
        };
        let table = Crosstab::of_counts(
            two_periods(&fitted.rows, &new.rows),
            two_periods(&fitted.distinct, &new.distinct),
        )?;
        let mut changes: Vec<Option<Trend>> = table.trends(&window, LEVEL)?;
        // The fit had every topic, so none is new.
        for change in &mut changes {
            if *change == Some(Trend::New) {
                *change = Some(Trend::Rising);
            }
        }
        Ok(Some(Self { sizes: fitted.rows, new_sizes: new.rows, changes, rows, new_rows }))
    }
}

/// The rows and the distinct texts of each topic.
struct Tally {
    rows: Vec<u64>,
    distinct: Vec<u64>,
}

impl Tally {
    fn zeros(topics: usize) -> Self {
        Self { rows: vec![0; topics], distinct: vec![0; topics] }
    }

    fn of_fit(report: &Report<'_>) -> Self {
        let topics = report.model.topics();
        let mut tally = Self::zeros(topics.len());
        for (index, topic) in topics.iter().enumerate() {
            if !topic.is_dropped() {
                let size = topic.size();
                tally.rows[index] = size;
                tally.distinct[index] = topic.distinct().unwrap_or(size).min(size);
            }
        }
        tally
    }

    /// The fit's sizes include its few off-topic rows, so these do too, unless they are many.
    fn of_new_rows(report: &Report<'_>) -> Self {
        let entries = &report.ledger.entries;
        let off_topic = fraction((report.left_out.off_topic.count, entries.len() as u64));
        let has_strangers = off_topic > STRANGE_RATIO * report.model.off_topic().unwrap_or(1.0);
        let compared = entries.iter().filter(|entry| !(has_strangers && entry.is_off_topic));
        let mut texts: Vec<(usize, u64)> =
            compared.map(|entry| (entry.topic(), entry.text)).collect();
        texts.sort_unstable();

        let mut tally = Self::zeros(report.sizes.len());
        for copies in texts.chunk_by(|first, second| first == second) {
            let (topic, _) = copies[0];
            tally.rows[topic] += copies.len() as u64;
            tally.distinct[topic] += 1;
        }
        tally
    }

    fn total(&self) -> u64 {
        self.rows.iter().copied().fold(0, u64::saturating_add)
    }
}

fn two_periods(earlier: &[u64], recent: &[u64]) -> Array2<u32> {
    Array2::from_shape_fn((2, earlier.len()), |(period, topic)| {
        [earlier, recent][period][topic] as u32
    })
}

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
        let topics = report.model.topics();
        let sizes: Vec<u64> =
            topics.iter().map(|topic| if topic.is_dropped() { 0 } else { topic.size() }).collect();
        let distinct = topics
            .iter()
            .zip(&sizes)
            .map(|(topic, &size)| topic.distinct().unwrap_or(size).min(size));
        let [new_sizes, new_distinct] = new_counts(report);
        let [rows, new_rows] =
            [&sizes, &new_sizes].map(|sizes| sizes.iter().copied().fold(0, u64::saturating_add));

        // The fit and the new rows are tested as an earlier and a recent period.
        let is_countable = u32::try_from(rows.saturating_add(new_rows)).is_ok();
        let window = Window::last(1, &[rows as u32, new_rows as u32]);
        let Some(window) = window.filter(|_| is_countable) else { return Ok(None) };
        let table = Crosstab::of_counts(
            two_periods(&sizes, &new_sizes),
            two_periods(&distinct.collect::<Vec<_>>(), &new_distinct),
        )?;

        // The fit had every topic.
        let change = |trend: Trend| if trend == Trend::New { Trend::Rising } else { trend };
        let changes =
            table.trends(&window, LEVEL)?.into_iter().map(|trend| trend.map(change)).collect();
        Ok(Some(Self { sizes, new_sizes, changes, rows, new_rows }))
    }
}

/// The rows and the distinct texts of each topic. The fit's sizes include its few off-topic rows, so these do too, unless they are many.
fn new_counts(report: &Report<'_>) -> [Vec<u64>; 2] {
    let entries = &report.ledger.entries;
    let off_topic = fraction((report.left_out.off_topic.count, entries.len() as u64));
    let has_strangers = off_topic > STRANGE_RATIO * report.model.off_topic().unwrap_or(1.0);
    let compared = entries.iter().filter(|entry| !(has_strangers && entry.is_off_topic));
    let mut texts: Vec<(usize, u64)> = compared.map(|entry| (entry.topic(), entry.text)).collect();
    texts.sort_unstable();

    let [mut rows, mut distinct] = [vec![0; report.sizes.len()], vec![0; report.sizes.len()]];
    for copies in texts.chunk_by(|first, second| first == second) {
        let (topic, _) = copies[0];
        rows[topic] += copies.len() as u64;
        distinct[topic] += 1;
    }
    [rows, distinct]
}

fn two_periods(earlier: &[u64], recent: &[u64]) -> Array2<u32> {
    Array2::from_shape_fn((2, earlier.len()), |(period, topic)| {
        [earlier, recent][period][topic] as u32
    })
}

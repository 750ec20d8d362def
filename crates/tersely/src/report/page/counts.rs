//! The counts from which the page draws its charts and answers its filters.
//!
//! They go by line. Each listed topic has one, and those that are not listed share one for each group, so that all sums are exact.

use foldhash::HashMap;
use ndarray::ArrayView2;
use serde_json::{Value, json};

use crate::base::GroupId;
use crate::report::analysis::Analysis;
use crate::report::segments::Segmentation;
use crate::report::time::Period;
use crate::report::words::shortened;

/// The counts by period and segment at once that all columns together may take. Beyond them, the two filters exclude each other.
const MOST_CROSSED: usize = 100_000;

struct Lines {
    /// A dropped topic has no rows, so its line does not matter.
    of_topics: Vec<usize>,
    /// The group of each line.
    groups: Vec<Option<GroupId>>,
}

impl Lines {
    /// Turns classes × topics into lines × classes.
    fn gather(&self, rows: ArrayView2<'_, u32>) -> Vec<Vec<u32>> {
        let mut lines = vec![vec![0; rows.nrows()]; self.groups.len()];
        for ((class, topic), count) in rows.indexed_iter().filter(|&(_, &count)| count > 0) {
            lines[self.of_topics[topic]][class] += count;
        }
        lines
    }
}

impl Analysis<'_> {
    fn lines(&self) -> Lines {
        let mut lines = Lines { of_topics: vec![0; self.report.sizes.len()], groups: Vec::new() };
        let mut shared = HashMap::default();
        for (place, &topic) in self.by_size.iter().enumerate() {
            let (group, next) = (self.topic(topic).group(), lines.groups.len());
            let line = if place < self.listed().len() {
                next
            } else {
                *shared.entry(group).or_insert(next)
            };
            if line == next {
                lines.groups.push(group);
            }
            lines.of_topics[topic] = line;
        }
        lines
    }

    pub(super) fn line_groups(&self) -> Vec<Option<GroupId>> {
        self.lines().groups
    }

    pub(super) fn timeline_data(&self) -> Option<Value> {
        let timeline = self.timeline.as_ref()?;
        let of_periods =
            |value: fn(&Period) -> Value| timeline.periods.iter().map(value).collect::<Value>();
        let side = |periods: &std::ops::Range<usize>| json!({ "start": periods.start, "end": periods.end, "name": timeline.name_of(periods) });
        Some(json!({
            "unit": timeline.unit.as_str(),
            "first": timeline.first.to_string(),
            "last": timeline.last.to_string(),
            "starts": of_periods(|period| period.key.as_str().into()),
            "labels": of_periods(|period| period.label.as_str().into()),
            "partial": of_periods(|period| period.is_partial.into()),
            "thin": of_periods(|period| period.is_thin.into()),
            "earlier": timeline.window.as_ref().map(|[earlier, _]| side(earlier)),
            "recent": timeline.window.as_ref().map(|[_, recent]| side(recent)),
            "lines": self.lines().gather(timeline.rows.view()),
        }))
    }

    pub(super) fn columns_data(&self) -> Value {
        let lines = self.lines();
        let column = |column: &Segmentation<'_>| {
            let significant = |&topic: &usize| -> Vec<usize> {
                (0..column.values.len())
                    .filter(|&value| self.is_significant(column, value, topic))
                    .collect()
            };
            json!({
                "name": shortened(column.name),
                "values": column.values.iter().map(|value| shortened(value)).collect::<Value>(),
                "note": column.warning,
                "lines": lines.gather(column.rows.view()),
                "significant": self.listed().iter().map(significant).collect::<Value>(),
                "crossed": self.crossed(column, &lines),
            })
        };
        self.segmentations.iter().map(column).collect()
    }

    /// The line, the period, the class and the rows of each cell that has any, unless those are too many.
    fn crossed(&self, column: &Segmentation<'_>, lines: &Lines) -> Option<Vec<[usize; 4]>> {
        let timeline = self.timeline.as_ref()?;
        let mut counts: HashMap<[usize; 3], usize> = HashMap::default();
        let ledger = &self.report.ledger;
        for (at, (entry, &class)) in ledger.entries.iter().zip(&column.classes).enumerate() {
            let Some(period) = timeline.period_of(entry) else { continue };
            *counts.entry([lines.of_topics[entry.topic()], period, class.into()]).or_default() +=
                ledger.rows_at(at) as usize;
            if counts.len() > MOST_CROSSED / self.segmentations.len() {
                return None;
            }
        }
        let cell = |([line, period, class], rows): ([usize; 3], usize)| [line, period, class, rows];
        let mut cells: Vec<_> = counts.into_iter().map(cell).collect();
        cells.sort_unstable();
        Some(cells)
    }
}

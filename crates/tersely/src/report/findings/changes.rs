//! What rose, fell or is new: over time, and since the fit.

use std::ops::Range;

use tersely_metrics::{Trend, fisher_exact};

use super::{Finding, FindingKind, MOST};
use crate::report::LEVEL;
use crate::report::analysis::Analysis;
use crate::report::segments::Segmentation;
use crate::report::time::Timeline;
use crate::report::words::{counted, fraction, percent};

/// A segment's share of the rows is pointed out if it has moved by this much.
const LEAST_CHANGE_OF_MIX: f64 = 0.1;

/// The rows of a topic or a segment, and those of all.
type Share = (u64, u64);

/// A topic whose share has changed.
struct Change {
    topic: usize,
    trend: Trend,
    before: Share,
    now: Share,
}

impl Change {
    fn size(&self) -> f64 {
        distance(self.before, self.now)
    }

    /// Its rows now, as `12 rows`.
    fn rows(&self) -> String {
        let (rows, _) = self.now;
        counted(rows, "row")
    }
}

fn distance(first: Share, second: Share) -> f64 {
    (fraction(first) - fraction(second)).abs()
}

impl Analysis<'_> {
    pub(super) fn over_time(&self) -> Vec<Finding> {
        let general = |text: String| Finding::in_section(FindingKind::Trend, "time", text);
        let Some(timeline) = &self.timeline else { return Vec::new() };
        let unit = timeline.unit.as_str();
        let Some([earlier, recent]) = &timeline.window else {
            return vec![general(format!(
                "There are too few whole {unit}s with enough rows to tell what is rising or falling."
            ))];
        };
        let now = timeline.name_of(recent);
        let before = match earlier.len() {
            1 => format!("the {unit} before"),
            count => format!("the {count} {unit}s before"),
        };

        let change = |&topic: &usize| {
            let before = timeline.share(topic, earlier);
            let now = timeline.share(topic, recent);
            Some(Change { topic, trend: timeline.trends[topic]?, before, now })
        };
        let sentence = |change: &Change| {
            let share = percent(change.now);
            let rows = change.rows();
            let was = percent(change.before);
            match change.trend {
                Trend::New => format!("is new, with {share} of the rows in {now} ({rows})."),
                Trend::Falling => {
                    format!("fell to {share} in {now} ({rows}), from {was} in {before}.")
                }
                _ => format!("rose to {share} in {now} ({rows}), from {was} in {before}."),
            }
        };
        let changes = self.by_size.iter().filter_map(change).collect();
        let (mut findings, untold) = self.greatest(FindingKind::Trend, changes, sentence);
        if findings.is_empty() {
            findings.push(general(format!(
                "No topic's share in {now} clearly differs from that in {before}."
            )));
        } else if untold > 0 {
            findings.push(general(format!("{} rose or fell.", counted(untold, "more topic"))));
        }
        if timeline.trends.iter().any(Option::is_some) {
            let columns = 0..self.segmentations.len();
            findings.extend(columns.filter_map(|column| self.change_of_mix(timeline, column)));
        }
        let untested: u64 = timeline.periods[recent.end..].iter().map(|period| period.rows).sum();
        if untested > 0 {
            let rows = counted(untested, "later row");
            findings.push(general(format!(
                "This leaves out {rows}, as no later {unit} is whole and has enough of them."
            )));
        }
        findings
    }

    /// When one shop's rows stop coming, its topics fall, though nobody has changed their mind.
    fn change_of_mix(&self, timeline: &Timeline, at: usize) -> Option<Finding> {
        let column = &self.segmentations[at];
        let [earlier, recent] = timeline.window.as_ref()?;
        let before = self.shares_of_classes(column, timeline, earlier);
        let now = self.shares_of_classes(column, timeline, recent);

        let movement = |value: usize| distance(before[value], now[value]);
        let values = 0..column.values.len();
        let value =
            values.max_by(|&first, &second| movement(first).total_cmp(&movement(second)))?;

        let with_and_without = |(part, whole): Share| [part as u32, (whole - part) as u32];
        let chance = fisher_exact([with_and_without(before[value]), with_and_without(now[value])]);
        // The value was picked among all, so each of them had that chance.
        let is_clear = chance * column.values.len() as f64 <= LEVEL;
        let is_large = movement(value) >= LEAST_CHANGE_OF_MIX;
        if !(is_clear && is_large) {
            return None;
        }

        let text = format!(
            "The rows {} went from {} to {} of all, which may explain some of this.",
            column.condition(value),
            percent(before[value]),
            percent(now[value]),
        );
        let address = format!("section=time&segment={at}.{value}");
        Some(Finding { kind: FindingKind::Trend, text, topic: None, address })
    }

    /// The share that each class of `column` has of the rows in some `periods`.
    fn shares_of_classes(
        &self,
        column: &Segmentation<'_>,
        timeline: &Timeline,
        periods: &Range<usize>,
    ) -> Vec<Share> {
        let ledger = &self.report.ledger;
        let mut rows = vec![0; column.totals.len()];
        for (position, entry) in ledger.entries.iter().enumerate() {
            if timeline.period_of(entry).is_some_and(|period| periods.contains(&period)) {
                let class = usize::from(column.classes[position]);
                rows[class] += u64::from(ledger.rows_at(position));
            }
        }
        let total: u64 = rows.iter().sum();
        rows.into_iter().map(|own| (own, total)).collect()
    }

    pub(super) fn since_fit(&self) -> Vec<Finding> {
        let general =
            |text: String| Finding::in_section(FindingKind::Comparison, "comparison", text);
        let Some(fit) = &self.comparison else { return Vec::new() };
        let which =
            if fit.new_rows == self.placed { "these rows" } else { "the rows that fit a topic" };
        let change = |&topic: &usize| {
            let before = (fit.sizes[topic], fit.rows);
            let now = (fit.new_sizes[topic], fit.new_rows);
            Some(Change { topic, trend: fit.changes[topic]?, before, now })
        };
        let sentence = |change: &Change| {
            let share = percent(change.now);
            let rows = change.rows();
            let was = percent(change.before);
            let way = if change.trend == Trend::Falling { "down" } else { "up" };
            format!("has {share} of {which} ({rows}), {way} from {was} in the fit.")
        };
        let changes = self.by_size.iter().filter_map(change).collect();
        let (mut findings, untold) = self.greatest(FindingKind::Comparison, changes, sentence);
        if findings.is_empty() {
            findings.push(general(format!(
                "No topic's share of {which} clearly differs from that in the fit."
            )));
        } else if untold > 0 {
            findings.push(general(format!("{} went up or down.", counted(untold, "more topic"))));
        }
        findings
    }

    /// The greatest `changes` of each trend, and how many are left.
    fn greatest(
        &self,
        kind: FindingKind,
        mut changes: Vec<Change>,
        sentence: impl Fn(&Change) -> String,
    ) -> (Vec<Finding>, u64) {
        changes.sort_by(|first, second| second.size().total_cmp(&first.size()));
        let mut findings = Vec::new();
        for trend in [Trend::New, Trend::Rising, Trend::Falling] {
            let greatest = changes.iter().filter(|change| change.trend == trend).take(MOST);
            findings
                .extend(greatest.map(|change| self.about(kind, change.topic, sentence(change))));
        }
        let untold = changes.len() - findings.len();
        (findings, untold as u64)
    }
}

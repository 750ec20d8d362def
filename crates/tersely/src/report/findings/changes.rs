//! What rose, fell or is new: over time, and since the fit.

use tersely_metrics::{Trend, fisher_exact};

use super::{Finding, FindingKind, MOST};
use crate::report::LEVEL;
use crate::report::analysis::Analysis;
use crate::report::time::Timeline;
use crate::report::words::{counted, fraction, percent};

/// A segment's share of the rows is pointed out if it has moved by this much.
const LEAST_CHANGE_OF_MIX: f64 = 0.1;

/// A topic's rows, and those of all topics.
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
}

fn distance(first: Share, second: Share) -> f64 {
    (fraction(first) - fraction(second)).abs()
}

impl Analysis<'_> {
    pub(super) fn over_time(&self) -> Vec<Finding> {
        let general = |text: String| Finding::in_section(FindingKind::Trend, "time", text);
        let Some(timeline) = &self.timeline else { return Vec::new() };
        let Some([earlier, recent]) = &timeline.window else {
            let unit = timeline.unit.as_str();
            return vec![general(format!(
                "There are too few whole {unit}s with enough rows to tell what is rising or falling."
            ))];
        };
        let now = timeline.name_of(recent);
        let before = match (earlier.len(), timeline.unit.as_str()) {
            (1, unit) => format!("the {unit} before"),
            (count, unit) => format!("the {count} {unit}s before"),
        };

        let change = |&topic: &usize| {
            let (before, now) = (timeline.share(topic, earlier), timeline.share(topic, recent));
            Some(Change { topic, trend: timeline.trends[topic]?, before, now })
        };
        let sentence = |change: &Change| {
            let (share, rows, was) =
                (percent(change.now), counted(change.now.0, "row"), percent(change.before));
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
            let (rows, unit) = (counted(untested, "later row"), timeline.unit.as_str());
            findings.push(general(format!(
                "This leaves out {rows}, as no later {unit} is whole and has enough of them."
            )));
        }
        findings
    }

    /// When one shop's rows stop coming, its topics fall, though nobody has changed their mind.
    fn change_of_mix(&self, timeline: &Timeline, at: usize) -> Option<Finding> {
        let (column, sides) = (&self.segmentations[at], timeline.window.as_ref()?);
        let mut rows = vec![[0; 2]; column.totals.len()];
        let ledger = &self.report.ledger;
        for (position, (entry, &class)) in ledger.entries.iter().zip(&column.classes).enumerate() {
            let period = timeline.period_of(entry);
            if let Some(side) =
                sides.iter().position(|side| period.is_some_and(|period| side.contains(&period)))
            {
                rows[usize::from(class)][side] += u64::from(ledger.rows_at(position));
            }
        }
        let totals = [0, 1].map(|side| rows.iter().map(|rows| rows[side]).sum::<u64>());
        let shares = |value: usize| [0, 1].map(|side| (rows[value][side], totals[side]));
        let size = |&value: &usize| distance(shares(value)[0], shares(value)[1]);
        let value = (0..column.values.len())
            .max_by(|first, second| size(first).total_cmp(&size(second)))?;
        let table = shares(value).map(|(part, whole)| [part as u32, (whole - part) as u32]);
        let is_clear = fisher_exact(table) * column.values.len() as f64 <= LEVEL;

        let ([before, now], which) = (shares(value).map(percent), column.condition(value));
        let text = format!(
            "The rows {which} went from {before} to {now} of all, which may explain some of this."
        );
        let address = format!("section=time&segment={at}.{value}");
        (is_clear && size(&value) >= LEAST_CHANGE_OF_MIX).then_some(Finding {
            kind: FindingKind::Trend,
            text,
            topic: None,
            address,
        })
    }

    pub(super) fn since_fit(&self) -> Vec<Finding> {
        let general =
            |text: String| Finding::in_section(FindingKind::Comparison, "comparison", text);
        let Some(fit) = &self.comparison else { return Vec::new() };
        let which =
            if fit.new_rows == self.placed { "these rows" } else { "the rows that fit a topic" };
        let change = |&topic: &usize| {
            let (before, now) =
                ((fit.sizes[topic], fit.rows), (fit.new_sizes[topic], fit.new_rows));
            Some(Change { topic, trend: fit.changes[topic]?, before, now })
        };
        let sentence = |change: &Change| {
            let (share, rows, was) =
                (percent(change.now), counted(change.now.0, "row"), percent(change.before));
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

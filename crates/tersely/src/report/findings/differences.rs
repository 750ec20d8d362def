//! Where a segment differs, and which topics have the highest and the lowest mean.

use super::{Finding, FindingKind, MOST};
use crate::report::LEVEL;
use crate::report::analysis::Analysis;
use crate::report::segments::Segmentation;
use crate::report::words::{counted, decimal, percent, quoted, shortened};

/// The values of a column that get a sentence, if it is the only column.
const MOST_VALUES: usize = 5;
/// The high means that get a sentence, and the low ones.
const MOST_MEANS: usize = MOST - 1;
/// The mean of fewer numbers is too far from a normal distribution to be tested.
const LEAST_NUMBERS: u64 = 20;

/// A topic that is unusually common or rare with one value of a column.
struct Difference {
    value: usize,
    topic: usize,
    lift: f64,
    /// Its rows times the logarithm of the lift, so that both count. Rare topics come after all common ones, the rarest first.
    weight: f64,
}

impl Analysis<'_> {
    pub(super) fn by_segment(&self) -> Vec<Finding> {
        let most = if self.segmentations.len() == 1 { MOST_VALUES } else { MOST };
        let mut findings = Vec::new();
        for (at, column) in self.segmentations.iter().enumerate() {
            let mut differences: Vec<Difference> = (0..column.values.len())
                .filter_map(|value| self.greatest_difference(column, value))
                .collect();
            differences.sort_by(|first, second| second.weight.total_cmp(&first.weight));
            findings.extend(
                differences
                    .iter()
                    .take(most)
                    .map(|difference| self.about_difference(at, difference)),
            );
            if differences.is_empty() {
                let text = format!(
                    "No topic's share clearly differs between the values of {}.",
                    quoted(column.name)
                );
                findings.push(Finding::in_section(FindingKind::Segment, "segments", text));
            }
        }
        findings
    }

    fn greatest_difference(&self, column: &Segmentation<'_>, value: usize) -> Option<Difference> {
        let difference = |&topic: &usize| {
            let lift = self.lift(column, value, topic)?;
            let weight =
                if lift > 1.0 { f64::from(column.rows[[value, topic]]) * lift.ln() } else { -lift };
            self.is_significant(column, value, topic).then_some(Difference {
                value,
                topic,
                lift,
                weight,
            })
        };
        self.by_size
            .iter()
            .filter_map(difference)
            .max_by(|first, second| first.weight.total_cmp(&second.weight))
    }

    fn about_difference(
        &self,
        at: usize,
        &Difference { value, topic, lift, .. }: &Difference,
    ) -> Finding {
        let column = &self.segmentations[at];
        let rows = column.rows[[value, topic]].into();
        let how = if lift > 1.0 { format!("{lift:.1} times as") } else { "less".to_owned() };
        let rest = format!(
            "is {how} common {}: {} ({}), against {} overall.",
            column.condition(value),
            percent((rows, column.totals[value])),
            counted(rows, "row"),
            percent((self.report.sizes[topic], self.placed)),
        );
        let mut finding = self.about(FindingKind::Segment, topic, rest);
        finding.address += &format!("&segment={at}.{value}");
        finding
    }

    pub(super) fn by_mean(&self) -> Vec<Finding> {
        let report = self.report;
        let Some((name, overall)) = report.plan.mean.as_deref().zip(report.average.mean()) else {
            return Vec::new();
        };
        let name = shortened(name);
        let usual = decimal(overall);
        let mut clear = self.clear_means(overall);
        clear.sort_by(|(_, first), (_, second)| first.total_cmp(second));

        let highest = clear.iter().rev().filter(|(_, mean)| *mean > overall).take(MOST_MEANS);
        let lowest = clear.iter().filter(|(_, mean)| *mean < overall).take(MOST_MEANS);
        let mut findings = Vec::new();
        for &(topic, mean) in highest.chain(lowest) {
            let level = if mean > overall { "high" } else { "low" };
            let own = decimal(mean);
            let rows = counted(report.averages[topic].count(), "row");
            let rest =
                format!("has a {level} mean {name}: {own} ({rows}), against {usual} overall.");
            findings.push(self.about(FindingKind::Mean, topic, rest));
        }
        if findings.is_empty() {
            let text =
                format!("No topic's mean {name} clearly differs from the {usual} of all rows.");
            findings.push(Finding::in_section(FindingKind::Mean, "means", text));
        }
        findings
    }

    /// The topics whose means lie further from the `overall` one than the furthest would by chance, each with its mean.
    fn clear_means(&self, overall: f64) -> Vec<(usize, f64)> {
        let all = &self.report.average;
        let averages = &self.report.averages;
        let Some(margin_of_all) = all.margin(1.0 - LEVEL / self.by_size.len() as f64) else {
            return Vec::new();
        };
        let clear = |&topic: &usize| {
            let mean = averages[topic].mean()?;
            let count = averages[topic].count();
            // A topic's own spread is zero if its few ratings happen to be equal, so that of all rows is used.
            let margin = margin_of_all * (all.count() as f64 / count as f64).sqrt();
            let is_sound = count >= LEAST_NUMBERS && !self.is_diluted(topic);
            (is_sound && (mean - overall).abs() > margin).then_some((topic, mean))
        };
        self.by_size.iter().filter_map(clear).collect()
    }
}

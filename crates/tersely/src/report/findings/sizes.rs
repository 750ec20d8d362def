//! What is largest, and what is in no topic.

use super::{Finding, FindingKind, MOST};
use crate::report::analysis::{Analysis, SizedGroup};
use crate::report::words::{counted, number, percent, quoted};

impl Analysis<'_> {
    /// The largest groups and then the largest topic, or the largest topics if there are no groups.
    pub(super) fn largest(&self) -> Vec<Finding> {
        let rows =
            |size: u64| format!("{} ({})", counted(size, "row"), percent((size, self.placed)));
        let of_group = |(rank, &SizedGroup { group, size, topics }): (usize, &SizedGroup<'_>)| {
            let place = if rank == 0 { "is the largest group, with" } else { "has" };
            let text = format!(
                "{} {place} {} in {}.",
                quoted(group.name()),
                rows(size),
                counted(topics as u64, "topic")
            );
            Finding {
                kind: FindingKind::Size,
                text,
                topic: None,
                address: format!("group={}", group.id()),
            }
        };
        let of_topic = |(rank, &topic): (usize, &usize)| {
            let place = if rank == 0 { "is the largest topic, with" } else { "has" };
            let poor = number(self.report.off_topic[topic]);
            let caveat = if self.is_diluted(topic) {
                format!(", of which {poor} fit it poorly")
            } else {
                String::new()
            };
            self.about(
                FindingKind::Size,
                topic,
                format!("{place} {}{caveat}.", rows(self.report.sizes[topic])),
            )
        };

        let groups = self.sized_groups();
        let mut findings: Vec<_> = groups
            .iter()
            .filter(|group| group.size > 0)
            .take(MOST)
            .enumerate()
            .map(of_group)
            .collect();
        let wanted = if findings.is_empty() { MOST } else { 1 };
        let topics = self.by_size.iter().filter(|&&topic| self.report.sizes[topic] > 0);
        findings.extend(topics.take(wanted).enumerate().map(of_topic));
        findings
    }

    pub(super) fn set_aside(&self) -> Vec<Finding> {
        let (report, left_out) = (self.report, &self.report.left_out);
        let of_all = |count: u64| {
            format!(
                "{} of the {} ({})",
                number(count),
                counted(report.rows, "row"),
                percent((count, report.rows))
            )
        };
        let reasons = [
            (&left_out.non_answer, "with a non-answer"),
            (&left_out.empty, "without words"),
            (&left_out.unknown, "with no known word"),
            (&left_out.dropped, "in dropped topics"),
        ];
        let given = reasons.iter().filter(|(listing, _)| listing.count > 0);
        let given: Vec<String> =
            given.map(|(listing, reason)| format!("{} {reason}", number(listing.count))).collect();

        let mut sentences = vec![match report.rows - self.placed {
            0 if report.rows == 0 => "There are no rows.".to_owned(),
            0 => "Every row got a topic.".to_owned(),
            count => format!("{} got no topic: {}.", of_all(count), given.join(", ")),
        }];
        if left_out.off_topic.count > 0 {
            sentences.push(format!(
                "{} fitted no topic well, and went to the nearest.",
                of_all(left_out.off_topic.count)
            ));
        }
        sentences
            .into_iter()
            .map(|text| Finding::in_section(FindingKind::SetAside, "set-aside", text))
            .collect()
    }
}

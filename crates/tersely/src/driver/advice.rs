//! What a lesson changed, and what to teach next.

use std::collections::BTreeMap;

use tersely_corpus::DocId;

use crate::learn::{Pin, Summary};
use crate::model::{Assignment, Flag};

const MOST_WORTH_LABELLING: usize = 20;
/// A row of this confidence is not worth labelling.
const SURE: f32 = 0.9;

/// What is known of the rows of a lesson.
pub(super) struct Outcome<'a> {
    pub(super) assignments: &'a [Assignment],
    /// Their labels before, if there was a model.
    pub(super) before: Option<&'a [Assignment]>,
    pub(super) known: &'a [Pin],
    /// The first copy of each text, in an order that does not depend on that of the rows.
    pub(super) distinct: &'a [DocId],
}

impl Outcome<'_> {
    pub(super) fn sum_up(&self, summary: &mut Summary) {
        let mut is_known = vec![false; self.assignments.len()];
        self.known.iter().for_each(|&(row, _)| is_known[row as usize] = true);
        let pairs = self.before.unwrap_or_default().iter().zip(self.assignments).zip(&is_known);
        summary.moved = pairs
            .filter(|&((before, now), &is_known)| !is_known && before.topic() != now.topic())
            .count();
        summary.worth_labelling = self.worth_labelling(&is_known);
    }

    /// The row of each topic that is least sure while it fits well: its label would settle the most.
    fn worth_labelling(&self, is_known: &[bool]) -> Vec<usize> {
        let mut best = BTreeMap::new();
        for row in self.distinct.iter().map(|&row| row as usize).filter(|&row| !is_known[row]) {
            let assignment = &self.assignments[row];
            if assignment.topic().is_none()
                || assignment.flag() == Some(Flag::OffTopic)
                || assignment.confidence >= SURE
            {
                continue;
            }
            let worth = (1.0 - assignment.confidence) * assignment.match_score().unwrap_or(1.0);
            let entry = best.entry(assignment.topic()).or_insert((worth, row));
            if worth > entry.0 {
                *entry = (worth, row);
            }
        }
        let mut rows: Vec<(f32, usize)> = best.into_values().collect();
        rows.sort_by(|(first, _), (second, _)| second.total_cmp(first));
        rows.into_iter().take(MOST_WORTH_LABELLING).map(|(_, row)| row).collect()
    }
}

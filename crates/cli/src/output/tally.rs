//! Counts of assignments that are not kept.

use std::collections::HashMap;

use tersely::{Assignment, Flag, Notice, Status, TopicId};

#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) rows: usize,
    pub(super) empty: usize,
    pub(super) non_answers: usize,
    pub(super) unknown: usize,
    pub(super) sizes: HashMap<TopicId, u64>,
}

impl Tally {
    pub(crate) fn add(&mut self, assignments: &[Assignment]) {
        self.rows += assignments.len();
        for row in assignments {
            if let Some(id) = row.topic() {
                *self.sizes.entry(id).or_default() += 1;
            }
            self.empty += usize::from(row.status() == Status::Empty);
            self.non_answers += usize::from(row.flag() == Some(Flag::NonAnswer));
            self.unknown += usize::from(row.status() == Status::Unknown);
        }
    }

    pub(crate) fn warning(&self) -> Option<String> {
        let &Self { empty, unknown, .. } = self;
        (empty + unknown > 0).then(|| Notice::Unplaced { empty, unknown }.to_string())
    }
}

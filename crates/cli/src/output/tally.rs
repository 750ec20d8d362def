//! Counts of assignments that are not kept.

use std::collections::HashMap;

use tersely::{Assignment, Notice, Status, TopicId};

#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) rows: usize,
    pub(super) empty: usize,
    pub(super) unknown: usize,
    pub(super) sizes: HashMap<TopicId, u64>,
}

impl Tally {
    pub(crate) fn add(&mut self, assignments: &[Assignment]) {
        self.rows += assignments.len();
        for row in assignments {
            match row.topic() {
                Some(id) => *self.sizes.entry(id).or_default() += 1,
                None if row.status() == Status::Empty => self.empty += 1,
                None => self.unknown += 1,
            }
        }
    }

    pub(crate) fn warning(&self) -> Option<String> {
        let &Self { empty, unknown, .. } = self;
        (empty + unknown > 0).then(|| Notice::Unplaced { empty, unknown }.to_string())
    }
}

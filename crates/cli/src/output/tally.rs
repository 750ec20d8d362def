//! Counts of assignments that are not kept.

use std::collections::HashMap;

use tersely::{Assignment, Flag, Notice, Status, TopicId};

#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) rows: usize,
    pub(super) empty: usize,
    pub(super) non_answers: usize,
    pub(super) unknown: usize,
    pub(super) off_topic: usize,
    pub(super) doubtful: usize,
    pub(super) sizes: HashMap<TopicId, u64>,
}

impl Tally {
    pub(crate) fn of(assignments: &[Assignment]) -> Self {
        let mut tally = Self::default();
        tally.add(assignments);
        tally
    }

    /// How many rows have the flags that a reader should look at, if any has.
    pub(crate) fn flags(&self) -> Option<String> {
        let &Self { off_topic, doubtful, .. } = self;
        (off_topic + doubtful > 0).then(|| format!("{off_topic} off-topic, {doubtful} doubtful"))
    }

    pub(crate) fn add(&mut self, assignments: &[Assignment]) {
        self.rows += assignments.len();
        for row in assignments {
            if let Some(id) = row.topic() {
                *self.sizes.entry(id).or_default() += 1;
            }
            self.empty += usize::from(row.status() == Status::Empty);
            self.non_answers += usize::from(row.flag() == Some(Flag::NonAnswer));
            self.off_topic += usize::from(row.flag() == Some(Flag::OffTopic));
            self.doubtful += usize::from(row.flag() == Some(Flag::Doubtful));
            self.unknown += usize::from(row.status() == Status::Unknown);
        }
    }

    pub(crate) fn warning(&self) -> Option<String> {
        let &Self { empty, unknown, .. } = self;
        (empty + unknown > 0).then(|| Notice::Unplaced { empty, unknown }.to_string())
    }
}

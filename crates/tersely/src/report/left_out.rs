//! The rows that are in no topic, or fit theirs badly.

use serde::Serialize;

use super::excerpt::excerpt;
use crate::model::{Assignment, Flag, Status};

/// The rows that are shown for each reason. Those that fit nothing are the ones to read.
const SHOWN: usize = 50;
const SHOWN_OFF_TOPIC: usize = 200;

#[derive(Debug, Clone, Default, Serialize)]
pub(super) struct LeftOut {
    pub(super) non_answer: Listing,
    pub(super) empty: Listing,
    pub(super) unknown: Listing,
    /// The rows of dropped topics.
    pub(super) dropped: Listing,
    /// The other rows that fit nothing. They count in their nearest topics.
    pub(super) off_topic: Listing,
}

/// The rows of one reason.
#[derive(Debug, Clone, Default, Serialize)]
pub(super) struct Listing {
    pub(super) count: u64,
    /// The first of them, by number.
    rows: Vec<(u64, String)>,
}

impl LeftOut {
    /// Counts a row if there is a reason to. It has no `text` if that is to be hidden.
    pub(super) fn add(
        &mut self,
        row: u64,
        text: Option<&str>,
        assignment: &Assignment,
        is_dropped: bool,
    ) {
        let (listing, shown) = match (assignment.status(), assignment.flag()) {
            _ if is_dropped => (&mut self.dropped, SHOWN),
            (Status::Ok, Some(Flag::OffTopic)) => (&mut self.off_topic, SHOWN_OFF_TOPIC),
            (Status::Ok, _) => return,
            (Status::Empty, Some(Flag::NonAnswer)) => (&mut self.non_answer, SHOWN),
            (Status::Empty, _) => (&mut self.empty, SHOWN),
            (Status::Unknown, _) => (&mut self.unknown, SHOWN),
        };
        listing.count += 1;
        if listing.rows.len() < shown {
            listing.rows.extend(text.map(|text| (row, excerpt(text))));
        }
    }
}

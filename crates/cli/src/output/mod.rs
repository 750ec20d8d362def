//! Everything that leaves the command.

pub(crate) mod advice;
#[cfg_attr(not(feature = "workbooks"), path = "no_book.rs")]
pub(crate) mod book;
pub(crate) mod copies;
pub(crate) mod early_sync;
pub(crate) mod json;
pub(crate) mod listing;
pub(crate) mod model;
pub(crate) mod paths;
mod plural;
pub(crate) mod progress;
pub(crate) mod reporter;
pub(crate) mod sheet;
pub(crate) mod staged;
pub(crate) mod summary;
pub(crate) mod tables;
pub(crate) mod tally;
pub(crate) mod terminal;

/// The sheets of our workbooks that `teach` and `topics apply` take back.
pub(crate) const ASSIGNMENTS_SHEET: &str = "Assignments";
pub(crate) const TOPICS_SHEET: &str = "Topics";

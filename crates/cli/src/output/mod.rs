//! Everything that leaves the command.

pub(crate) mod advice;
pub(crate) mod copies;
pub(crate) mod json;
pub(crate) mod listing;
pub(crate) mod model;
pub(crate) mod page;
pub(crate) mod paths;
pub(crate) mod progress;
pub(crate) mod sheet;
pub(crate) mod staged;
pub(crate) mod summary;
pub(crate) mod tables;
pub(crate) mod tally;
pub(crate) mod terminal;

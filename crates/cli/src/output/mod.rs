//! Everything that leaves the command.

pub(crate) mod progress;
pub(crate) mod staged;
pub(crate) mod summary;
pub(crate) mod tables;
pub(crate) mod terminal;

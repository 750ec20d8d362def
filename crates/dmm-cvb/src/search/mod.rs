//! Choosing a start and a number of topics, without labels.

mod merging;
mod multi_start;
mod seeds;

pub use multi_start::{Level, MultiStart};

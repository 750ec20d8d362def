//! Choosing a start and a number of topics, without labels.

mod levels;
mod merging;
mod multi_start;
mod seeds;

pub use levels::Level;
pub use multi_start::MultiStart;

//! Choosing a start and a number of topics, without labels.

mod levels;
mod multi_start;
mod seeds;
mod starts;

pub use levels::Level;
pub use multi_start::MultiStart;
pub(crate) use multi_start::require_seedable;

//! What the benchmarks share.

mod planted;

pub use planted::Planted;

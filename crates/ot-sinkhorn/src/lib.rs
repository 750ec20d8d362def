#![doc = include_str!("../README.md")]

mod bands;
mod costs;
mod error;
mod params;
mod side;
mod solution;
mod solver;
#[cfg(feature = "serde")]
mod stored;
pub mod wmd;
mod workspace;

pub use error::Error;
pub use ndarray;
pub use params::{Method, Sinkhorn, SinkhornBuilder};
pub use solution::{Estimate, Report, Solution};
pub use tersely_numerics::Real;
pub use workspace::Workspace;

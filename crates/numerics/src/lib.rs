#![doc = include_str!("../README.md")]

mod gather;
mod posterior;
mod products;
mod random;
mod real;
mod rows;
mod simd;
mod vector;

pub use posterior::Posterior;
pub use random::{hash, permutation};
pub use real::{Real, Scaling};
pub use rows::Rows;
pub use vector::{add_scaled, argmax, dot, l1_distance, largest, squared_distance};

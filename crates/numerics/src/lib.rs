#![doc = include_str!("../README.md")]

mod axes;
mod cache;
mod gather;
mod kmeans;
mod nonzeros;
mod posterior;
mod products;
mod quantized;
mod random;
mod real;
mod rows;
mod simd;
#[cfg(feature = "solvers")]
mod solvers;
mod vector;

pub use axes::principal_axes;
pub use cache::prefetch;
pub use kmeans::spherical_kmeans;
pub use nonzeros::{map_nonzeros, nonzero_places};
pub use posterior::Posterior;
pub use quantized::Quantized;
pub use random::{hash, permutation, uniform, uniform_f32};
pub use real::{Real, Scaling};
pub use rows::Rows;
pub use simd::vectorized;
#[cfg(feature = "solvers")]
pub use solvers::solve_positive_definite;
pub use vector::{add_scaled, argmax, dot, l1_distance, largest, squared_distance};

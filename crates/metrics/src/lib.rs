#![doc = include_str!("../README.md")]

mod clustering;
mod error;

pub use clustering::{Contingency, Mean};
pub use error::Error;

#![doc = include_str!("../README.md")]

mod cache;
mod encoder;
mod error;
mod folder;
mod hub;
mod lookup;
mod saving;
mod tokens;
mod transformer;
mod weights;

pub use encoder::Encoder;
pub use error::Error;
pub use hub::Hub;
#[cfg(feature = "download")]
pub use hub::fetch;
pub use ndarray;

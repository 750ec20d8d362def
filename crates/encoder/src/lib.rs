#![doc = include_str!("../README.md")]

mod bert;
mod cache;
#[cfg(feature = "download")]
mod download;
mod encoder;
mod error;
mod folder;
mod layers;

#[cfg(feature = "download")]
pub use download::fetch;
pub use encoder::Encoder;
pub use error::Error;
pub use ndarray;

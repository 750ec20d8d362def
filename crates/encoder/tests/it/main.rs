//! The encoder as a caller sees it. The suite `encoder` in `benches/` checks real models against
//! sentence-transformers.
#![cfg(test)]

mod encoding;
#[cfg(feature = "download")]
mod hub;
#[cfg(feature = "download")]
mod mock;
mod tiny;

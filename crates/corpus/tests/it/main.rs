//! The crate's tests, as one program, which compiles faster than many.
#![cfg(test)]

#[cfg(feature = "clean")]
mod boilerplate;
#[cfg(feature = "clean")]
mod clean;
#[cfg(feature = "tokenize")]
mod exports;
#[cfg(feature = "tokenize")]
mod fingerprint;
mod languages;
#[cfg(feature = "tokenize")]
mod names;
#[cfg(feature = "vectors")]
mod npy;
mod order;
mod store;
#[cfg(feature = "tables")]
mod table;
#[cfg(feature = "tokenize")]
mod text;
#[cfg(feature = "token-vectors")]
mod token_vectors;
#[cfg(feature = "vectors")]
mod vectors;
mod views;

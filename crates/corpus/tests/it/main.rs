//! The crate's tests, as one program, which compiles faster than many.
#![cfg(test)]

#[cfg(feature = "vectors")]
mod npy;
mod store;
#[cfg(feature = "tables")]
mod table;
#[cfg(feature = "tokenize")]
mod text;
#[cfg(feature = "vectors")]
mod vectors;
mod views;

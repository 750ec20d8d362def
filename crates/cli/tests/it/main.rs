//! The crate's tests, as one program, which compiles faster than many.
#![cfg(test)]

mod cleaning;
mod columns;
mod common;
mod fit;
mod model;
mod words;

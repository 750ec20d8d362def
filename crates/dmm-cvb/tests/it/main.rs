//! The crate's tests, as one program, which compiles faster than many.
#![cfg(test)]

mod coarse_starts;
mod common;
mod equations;
mod extensions;
mod fitting;
mod levels;
mod meaning;
mod online;
mod recipe;
mod sparse;
mod teaching;
mod tree;

//! The crate's tests, as one program, which compiles faster than many.
#![cfg(test)]

mod classification;
mod clustering;
mod coherence;
mod differences;
mod significance;

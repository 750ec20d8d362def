//! The crate's tests, as one program, which compiles faster than many.
#![cfg(test)]

mod approximate;
mod coarsening;
mod common;
mod communities;
mod diffusion;
mod exact;
mod forest;
mod source;
mod spreading;
mod vectors;

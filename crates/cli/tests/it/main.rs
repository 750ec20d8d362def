//! The crate's tests, as one program, which compiles faster than many.
#![cfg(test)]

mod cleaning;
mod columns;
mod common;
mod files;
mod fit;
mod folder;
mod model;
mod report;
mod stress;
mod taxonomy;
mod teach;
mod words;

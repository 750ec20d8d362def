//! The crate's tests, as one program, which compiles faster than many.
#![cfg(test)]

mod cleaning;
mod common;
mod dates;
mod defaults;
mod edits;
mod file;
mod findings;
mod meaning;
mod model;
#[cfg(feature = "report")]
mod report;
mod routing;
mod rows;
mod rules;
mod settings;
mod stages;
mod taxonomy;
mod teaching;
mod words;

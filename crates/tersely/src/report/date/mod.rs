//! Dates as people and programs write them.

mod cell;
mod clock;
mod day;
mod fields;
mod names;
mod survey;

pub use day::{Date, DateOrder};
pub use survey::{DateError, DateReader, DateSurvey};

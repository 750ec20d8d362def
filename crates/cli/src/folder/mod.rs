//! The folder of a fit, whose files must all agree with its model.

mod aside;
mod checks;
mod commit;
mod own_columns;
mod rebuild;
mod results;
mod store;

pub(crate) use commit::{Occasion, warn_if_unfinished};
pub(crate) use rebuild::{Shelf, save_at};
pub(crate) use results::Results;
pub(crate) use store::{About, Store, StoreWriter};

use crate::args::MODEL_FILE;

const REPORT_FILE: &str = "report.html";
pub(crate) const ASSIGNMENTS_FILE: &str = "assignments.csv";
const TOPICS_FILE: &str = "topics.csv";
/// The rows, and what tells whether a user has changed a table.
const ROWS_FILE: &str = "rebuild.rows";
const CHECKS_FILE: &str = "rebuild.checks";

/// The files that are of use to people.
pub(crate) const FILES: [&str; 4] = [REPORT_FILE, ASSIGNMENTS_FILE, TOPICS_FILE, MODEL_FILE];

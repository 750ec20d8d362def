//! The folder of a fit, whose files must all agree with its model.

mod aside;
mod checks;
mod commit;
mod drafts;
mod own_columns;
mod rebuild;
mod results;
mod store;

pub(crate) use commit::{Occasion, warn_if_unfinished};
pub(crate) use rebuild::{Shelf, save_at};
pub(crate) use results::Results;
pub(crate) use store::{About, Store, StoreWriter};

use crate::args::MODEL_FILE;
use crate::input::Roles;

const REPORT_FILE: &str = "report.html";
const WORKBOOK_FILE: &str = "report.xlsx";
pub(crate) const ASSIGNMENTS_FILE: &str = "assignments.csv";
const TOPICS_FILE: &str = "topics.csv";
const TRENDS_FILE: &str = "trends.csv";
const SEGMENTS_FILE: &str = "segments.csv";
/// The rows, and what tells whether a user has changed a table.
const ROWS_FILE: &str = "rebuild.rows";
const CHECKS_FILE: &str = "rebuild.checks";

/// The files that a user may edit.
const TABLES: [&str; 5] =
    [WORKBOOK_FILE, ASSIGNMENTS_FILE, TOPICS_FILE, TRENDS_FILE, SEGMENTS_FILE];

/// The files of a folder that are of use to people.
pub(crate) fn files(roles: &Roles, has_workbook: bool) -> Vec<&'static str> {
    let is_written = |&name: &&str| match name {
        WORKBOOK_FILE => has_workbook,
        TRENDS_FILE => roles.date.is_some(),
        SEGMENTS_FILE => !roles.segments.is_empty(),
        _ => true,
    };
    [REPORT_FILE].into_iter().chain(TABLES).chain([MODEL_FILE]).filter(is_written).collect()
}

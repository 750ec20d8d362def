//! What a reader tells its user, short of an error.

/// Something that a reader guessed or left out, which its user should be told.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Remark {
    #[error("it is not UTF-8, and was read as {name}; if letters look wrong, set the encoding")]
    Encoding { name: &'static str },
    #[error("the sheet {name:?} was read")]
    Sheet { name: String },
    #[error(
        "line {line} was taken as the header, and the lines above it were skipped; if that is wrong, set the header line"
    )]
    Header { line: u64 },
    #[error("rows with nothing in any cell, which were skipped: {count}")]
    BlankRows { count: u64 },
    #[error(
        "a quoted cell on line {line} runs over lines that look like rows; is a quote not doubled?"
    )]
    StrayQuote { line: u64 },
    #[error(
        "rows with fewer cells than the header: {count}, from line {first}; is a line break not quoted?"
    )]
    ShortRows { count: u64, first: u64 },
    #[error("backslashes were read as escapes, since it is not standard CSV")]
    Backslashes,
    #[error("rows of a survey tool's labels below the header, which were skipped: {count}")]
    SurveyLabels { count: usize },
    #[error("the list {key:?} was read")]
    List { key: String },
    #[error(
        "records that cannot be read, which are empty rows: {count}, from line {first} ({problem})"
    )]
    BadRecords { count: u64, first: u64, problem: String },
    #[error(
        "cells with an error such as #N/A, which were read as blank: {count}, from row {first}"
    )]
    ErrorCells { count: u64, first: u64 },
    #[error("cells far to the right of the table, which were left out: {count}, from row {first}")]
    StrayCells { count: u64, first: u64 },
    #[error("blank rows in long gaps, which were skipped: {count}, from row {first}")]
    Gap { count: u64, first: u64 },
    #[error("files of other kinds, which were skipped: {count}, such as {first}")]
    OtherFiles { count: usize, first: String },
    #[error("it lacks the columns {columns:?}, which are blank in its rows")]
    MissingColumns { columns: Vec<String> },
    #[error("in {name}: {remark}{}", also_in(*others))]
    InFile { name: String, others: usize, remark: Box<Self> },
}

fn also_in(others: usize) -> String {
    if others == 0 { String::new() } else { format!(" (other files with such a remark: {others})") }
}

/// How often something happened, and on which line first.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) count: u64,
    pub(super) first: u64,
}

impl Tally {
    pub(super) fn add(&mut self, count: u64, line: u64) {
        if self.count == 0 {
            self.first = line;
        }
        self.count += count;
    }

    /// Itself, unless nothing happened.
    pub(super) fn any(self) -> Option<Self> {
        (self.count > 0).then_some(self)
    }
}

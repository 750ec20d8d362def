use super::MAX_ROW_BYTES;

/// Why a table cannot be read. Lines count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("the file is empty")]
    Empty,
    #[error("there is no column {name:?}; the columns are {columns:?}")]
    MissingColumn { name: String, columns: Vec<String> },
    #[error("several columns are called {name:?}; rename all but one")]
    AmbiguousColumn { name: String },
    #[error("the row at line {line} is longer than {} MiB; split it", MAX_ROW_BYTES >> 20)]
    RowTooLong { line: u64 },
    #[error("line {line} is not UTF-8 text; save the file as UTF-8")]
    NotText { line: u64 },
    #[error("a quote opens on line {line} and does not close; double it (\"\") and quote the cell")]
    UnclosedQuote { line: u64 },
    #[error(
        "line {line} has {cells} cells but the header has {columns}; quote any cell that holds the separator"
    )]
    TooManyCells { line: u64, cells: usize, columns: usize },
}

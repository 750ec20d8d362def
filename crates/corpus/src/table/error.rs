use super::{Format, MAX_ROW_BYTES};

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
    #[error("line {line} is not {encoding} text; save the file as UTF-8, or set the encoding")]
    NotText { line: u64, encoding: &'static str },
    #[error(
        "{name:?} is not an encoding; use a name such as utf-8, utf-16le, windows-1252 or shift_jis"
    )]
    UnknownEncoding { name: String },
    #[error("{name} does not apply to a file in the format {format}; leave it out")]
    Inapplicable { name: &'static str, format: Format },
    #[error(
        "the separator {separator:?} is not an ASCII sign, a space or a tab, or it is the quote"
    )]
    BadSeparator { separator: char },
    #[error("this is {kind}; save the rows as CSV")]
    Unsupported { kind: &'static str },
    #[error("this build cannot read the format {format}; turn on the feature {feature}")]
    Disabled { format: Format, feature: &'static str },
    #[error("this is not a whole file in the format {format}")]
    Malformed { format: Format, source: Box<dyn std::error::Error + Send + Sync> },
    #[error("the record at line {line} is not valid JSON: {problem}")]
    BadJson { line: u64, problem: String },
    #[error("the file holds several lists of records; save the one that you want on its own")]
    SeveralLists,
    #[error(
        "this JSON is one object, not a list of rows; save it as a list of records or as JSON Lines"
    )]
    NotRecords,
    #[error("there is no sheet {name:?}; the sheets are {sheets:?}")]
    MissingSheet { name: String, sheets: Vec<String> },
    #[error("several sheets could hold the texts: {sheets:?}")]
    AmbiguousSheet { sheets: Vec<String> },
    #[error("line {line} looks like data, not like the names of columns")]
    AmbiguousHeader { line: u64 },
    #[error("the texts could be in any of the columns {columns:?}")]
    AmbiguousText { columns: Vec<String> },
    #[error("every column has another use, so none is left for the texts")]
    NoTextColumn,
    #[error("a quote opens on line {line} and does not close; double it (\"\") and quote the cell")]
    UnclosedQuote { line: u64 },
    #[error(
        "line {line} has {cells} cells but the header has {columns}; quote any cell that holds the separator"
    )]
    TooManyCells { line: u64, cells: usize, columns: usize },
    #[error("several lists could hold the texts: {keys:?}")]
    AmbiguousList { keys: Vec<String> },
    #[error("there is no list of records {key:?}; the lists are {keys:?}")]
    MissingList { key: String, keys: Vec<String> },
    #[error("only hidden sheets have rows: {sheets:?}")]
    HiddenSheets { sheets: Vec<String> },
    #[error("it is too large to read: {reason}")]
    TooLarge { reason: &'static str },
    #[error("it holds no file with rows")]
    NoFiles,
    #[error("in {name}")]
    InFile { name: String, source: Box<Self> },
}

impl Error {
    /// The error itself, or that of the one file among several which it is about.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::InFile { source, .. } => source.innermost(),
            other => other,
        }
    }

    #[cfg(any(feature = "parquet", feature = "workbooks"))]
    pub(super) fn malformed(
        format: Format,
        source: impl Into<Box<dyn std::error::Error + Send + Sync>>,
    ) -> Self {
        Self::Malformed { format, source: source.into() }
    }
}

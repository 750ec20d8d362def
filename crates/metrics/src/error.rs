/// Why a score is undefined.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error("there are no rows to score")]
    NoRows,
    #[error("there are {classes} class labels for {rows} rows")]
    LengthMismatch { classes: usize, rows: usize },
    #[error("{topics} topics and {classes} classes are too many to match; is one of them an id?")]
    TooManyGroups { topics: usize, classes: usize },
}

use crate::memory::readable;

/// Why topics could not be found or assigned. Rows count from 1, and settings go by the names of
/// the [`Builder`](crate::Builder)'s methods.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error("{name} is {value}, but must be {allowed}")]
    Parameter { name: &'static str, value: f64, allowed: &'static str },
    #[error("{name} is {value:?}, but must be one of {}", .choices.join(", "))]
    UnknownChoice { name: &'static str, value: String, choices: &'static [&'static str] },
    #[error("{name} does not apply to {context}; leave it out")]
    Inapplicable { name: &'static str, context: String },
    #[error("{name} is needed for {context}")]
    Missing { name: &'static str, context: String },
    #[error("there are no rows")]
    NoRows,
    #[error("no row has a word left; check the text, the stop words and the frequency bounds")]
    NoWords,
    #[error("the penalties left no text with a topic; use milder ones")]
    NoTopics,
    #[error("topics is {topics}, but must be at most the number of distinct texts, {texts}")]
    TooFewTexts { topics: usize, texts: usize },
    #[error("no text has any seed word of the topic {name:?}")]
    UnknownSeeds { name: String },
    #[error("row {row} is longer than 16 MiB; split it")]
    RowTooLong { row: usize },
    #[error("cannot read the word vectors in {}", .path.display())]
    Vectors { path: std::path::PathBuf, source: tersely_corpus::vectors::Error },
    #[error("the fit would need about {}, but {} is allowed; use {remedy}", readable(*.needed), readable(*.limit))]
    Memory { needed: u64, limit: u64, remedy: &'static str },
    #[error("cancelled")]
    Cancelled,
    #[error(transparent)]
    Corpus(tersely_corpus::Error),
    #[error(transparent)]
    Graph(docgraph::Error),
    #[error(transparent)]
    Mixture(dmm_cvb::Error),
    #[error(transparent)]
    Sparse(bstc::Error),
    #[error(transparent)]
    Score(#[from] tersely_metrics::Error),
}

// A bad setting or a cancellation is one variant, whichever crate noticed it.

impl From<tersely_corpus::Error> for Error {
    fn from(error: tersely_corpus::Error) -> Self {
        use tersely_corpus::Error::Parameter;
        match error {
            Parameter { name, value, allowed } => Self::Parameter { name, value, allowed },
            other => Self::Corpus(other),
        }
    }
}

impl From<docgraph::Error> for Error {
    fn from(error: docgraph::Error) -> Self {
        use docgraph::Error::{Cancelled, Parameter};
        match error {
            Parameter { name, value, allowed } => Self::Parameter { name, value, allowed },
            Cancelled => Self::Cancelled,
            other => Self::Graph(other),
        }
    }
}

impl From<dmm_cvb::Error> for Error {
    fn from(error: dmm_cvb::Error) -> Self {
        use dmm_cvb::Error::{Cancelled, Graph, Parameter};
        match error {
            Parameter { name, value, allowed } => Self::Parameter { name, value, allowed },
            Cancelled => Self::Cancelled,
            Graph(error) => error.into(),
            other => Self::Mixture(other),
        }
    }
}

impl From<bstc::Error> for Error {
    fn from(error: bstc::Error) -> Self {
        use bstc::Error::{Cancelled, Parameter};
        match error {
            Parameter { name, value, allowed } => Self::Parameter { name, value, allowed },
            Cancelled => Self::Cancelled,
            other => Self::Sparse(other),
        }
    }
}

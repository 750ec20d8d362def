//! Every way in which a call can fail.

use super::format_error::FormatError;
use super::ids::{GroupId, TopicId};
use super::memory::readable;
use super::method::Method;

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
    #[error("the first {rows} rows alone would need more than the {} of memory allowed; fit a sample, then predict the rest", readable(*.limit))]
    TooManyRows { rows: u64, limit: u64 },
    #[error("the counts have {words} columns, but only {names} are named")]
    UnnamedWords { words: usize, names: usize },
    #[error(
        "there are {embeddings} embeddings for {rows} rows; each row needs one, also an empty row"
    )]
    EmbeddingCount { embeddings: usize, rows: usize },
    #[error("the embedding of row {row} holds a value that is not finite")]
    NonFiniteEmbedding { row: usize },
    #[error("the model needs {needed}, but was given {given}")]
    WrongEmbeddings { needed: String, given: String },
    #[error("there is no topic {id}")]
    UnknownTopic { id: TopicId },
    #[error("a merge needs at least two different topics")]
    NothingToMerge,
    #[error("a name must have from 1 to 200 characters")]
    BadName,
    #[error(
        "a model of the method {method} cannot {action}; fit it again, with the default method if you need that"
    )]
    Unsupported { method: Method, action: &'static str },
    #[error("cannot load the model {}", .path.display())]
    Load { path: std::path::PathBuf, source: FormatError },
    #[error("cannot write {}", .path.display())]
    Write { path: std::path::PathBuf, source: std::io::Error },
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
    #[error("{name} is {value:?}, but must be {expected}")]
    Unreadable { name: &'static str, value: String, expected: &'static str },
    #[error("the model needs texts split by {needed}, but was given {given}")]
    WrongAnalyzer { needed: String, given: String },
    #[error("cannot embed the texts")]
    Embedding { source: Box<dyn std::error::Error + Send + Sync> },
    #[error("cannot hold the texts in {} until all have been read; make room there, or name another temporary folder", std::env::temp_dir().display())]
    Spool { source: std::io::Error },
    #[error("cannot load the encoder {name}")]
    Encoder { name: String, source: Box<dyn std::error::Error + Send + Sync> },
    #[error("there is no group {id}")]
    UnknownGroup { id: GroupId },
    #[error("topic {id} is listed twice")]
    RepeatedTopic { id: TopicId },
    #[error("there are {known} known topics for {rows} rows; give each row one, or a blank")]
    KnownCount { known: usize, rows: usize },
    #[error("no row has both a text and a known topic")]
    NothingKnown,
    #[error("the known topic of row {row} is longer than 200 characters")]
    LongKnownName { row: usize },
    #[error("topic {id} cannot be split into {into}: {reason}")]
    CannotSplit { id: TopicId, into: usize, reason: &'static str },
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
        use dmm_cvb::Error::{Cancelled, Graph, Parameter, TooFewTexts};
        match error {
            Parameter { name, value, allowed } => Self::Parameter { name, value, allowed },
            Cancelled => Self::Cancelled,
            TooFewTexts { topics, texts } => Self::TooFewTexts { topics, texts },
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

use crate::{CorpusError, GraphError, Step};

/// Why a model could not be fitted or used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error("{name} is {value}, but must be {allowed}")]
    Parameter { name: &'static str, value: f64, allowed: &'static str },
    #[error(transparent)]
    Corpus(#[from] CorpusError),
    #[error(transparent)]
    Graph(#[from] GraphError),
    #[error("there are no words to learn from")]
    NoWords,
    #[error("{what} has length {actual}, but must have length {expected}")]
    LengthMismatch { what: &'static str, actual: usize, expected: usize },
    #[error("there is no topic {topic} among {count}")]
    TopicOutOfRange { topic: usize, count: usize },
    #[error("the embedding of document {document} holds a value that is not finite")]
    NonFiniteEmbedding { document: usize },
    #[error("the model was fitted without embeddings")]
    NoCentroids,
    #[error("the model was fitted with embeddings, and needs them")]
    NoEmbeddings,
    #[error("the fit was cancelled")]
    Cancelled,
    #[error("{what} needs {needs}")]
    Unsupported { what: &'static str, needs: &'static str },
    #[error("topics is {topics}, but must be at most the number of distinct texts, {texts}")]
    TooFewTexts { topics: usize, texts: usize },
    /// A [`Recipe`](crate::Recipe) refused to begin `step`. `online_fits` says whether
    /// [`Mode::Online`](crate::Mode::Online) would stay within the limit.
    #[error("the fit would need about {needed} bytes, but {limit} are allowed")]
    #[non_exhaustive]
    Memory { needed: u64, limit: u64, step: Step, online_fits: bool },
}

/// Checks a setting. Write `valid` so that NaN makes it false.
pub(crate) fn require(
    valid: bool,
    name: &'static str,
    value: f64,
    allowed: &'static str,
) -> Result<(), Error> {
    if valid { Ok(()) } else { Err(Error::Parameter { name, value, allowed }) }
}

pub(crate) fn require_length(
    what: &'static str,
    actual: usize,
    expected: usize,
) -> Result<(), Error> {
    if actual == expected { Ok(()) } else { Err(Error::LengthMismatch { what, actual, expected }) }
}

pub(crate) fn require_topic(topic: usize, count: usize) -> Result<(), Error> {
    if topic < count { Ok(()) } else { Err(Error::TopicOutOfRange { topic, count }) }
}

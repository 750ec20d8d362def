use crate::{CorpusError, Variant};

/// Why a model could not be fitted or used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error("{name} is {value}, but must be {allowed}")]
    Parameter { name: &'static str, value: f64, allowed: &'static str },
    #[error("{name} does not apply to the variant {variant:?}; leave it out")]
    Inapplicable { name: &'static str, variant: Variant },
    #[error(transparent)]
    Corpus(#[from] CorpusError),
    #[error("there are no words to learn from")]
    NoWords,
    #[error("there is no topic {topic} among {count}")]
    TopicOutOfRange { topic: usize, count: usize },
    #[error("the objective is no longer finite; use milder penalties")]
    Breakdown,
    #[error("the model's {part} are out of range, out of order or too few")]
    BadPart { part: &'static str },
    #[error("the fit was cancelled")]
    Cancelled,
}

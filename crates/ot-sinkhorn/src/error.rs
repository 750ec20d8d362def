/// Why a transport problem has no answer. Failing to converge is not among the reasons: see
/// [`Report`](crate::Report).
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error("{name} is {value}, but must be {allowed}")]
    Parameter { name: &'static str, value: f64, allowed: &'static str },
    #[error("weight {index} of {side} is {value}, but must be finite and not negative")]
    BadWeight { side: &'static str, index: usize, value: f64 },
    #[error("the weights of {side} sum to zero, so there is nothing to move")]
    NoMass { side: &'static str },
    #[error("the cost matrix has shape {actual:?}, but the weights need {expected:?}")]
    Shape { actual: (usize, usize), expected: (usize, usize) },
    #[error("the cost at row {row}, column {column} is not finite")]
    BadCost { row: usize, column: usize },
    #[error(
        "the regularisation is too small for these costs in this precision; raise it or use f64"
    )]
    Breakdown,
    #[error("the vector of word {word} is not finite, or too long to square")]
    BadVector { word: usize },
    #[error("word id {word} is out of range for {count} vectors")]
    WordOutOfRange { word: u32, count: usize },
    #[error("a text has {words} word ids but {counts} counts")]
    UnevenText { words: usize, counts: usize },
    #[error(
        "a text has {words} distinct words, but Word Mover's Distance takes at most {}",
        crate::wmd::MAX_WORDS
    )]
    TextTooLong { words: usize },
}

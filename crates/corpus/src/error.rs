use crate::{Bag, DocId, WordId};

/// Why counts cannot serve as bags of words.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error("more than {} documents or words; split the input", u32::MAX)]
    TooLarge,
    #[error("document {document} has {words} word ids but {counts} counts")]
    UnevenBag { document: DocId, words: usize, counts: usize },
    #[error("document {document} has word id {word}, but there are only {vocabulary_size} words")]
    WordOutOfRange { document: DocId, word: WordId, vocabulary_size: usize },
    #[error("the word ids of document {document} must be ascending and distinct")]
    UnsortedBag { document: DocId },
    #[error("document {document} lists word {word} with a count of zero; leave it out")]
    ZeroCount { document: DocId, word: WordId },
    #[error("document {document} has more than {} tokens; split it", Bag::MAX_TOKENS)]
    DocumentTooLong { document: DocId },
    #[error(
        "CSR offsets must rise from 0 to the number of word ids ({words}) and counts ({counts})"
    )]
    BadOffsets { words: usize, counts: usize },
    #[error("there is no document {document} among {count}")]
    DocumentOutOfRange { document: DocId, count: usize },
    #[error("{name} is {value}, but must be {allowed}")]
    Parameter { name: &'static str, value: f64, allowed: &'static str },
}

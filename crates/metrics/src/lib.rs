#![doc = include_str!("../README.md")]

mod classification;
mod clustering;
mod coherence;
mod error;
mod pairs;
mod shares;
mod svm;
mod word_lists;

pub use classification::{Classification, LinearSvm};
pub use clustering::{Contingency, Mean};
pub use coherence::{CV_WINDOW, Coherence, Cooccurrence};
pub use error::Error;
pub use ndarray;
pub use shares::{diversity, sparse_ratio};
pub use tersely_corpus::{
    Bag, Corpus, CorpusBuilder, DocId, Documents, Error as CorpusError, Vocabulary, WordId,
};
pub use word_lists::WordLists;

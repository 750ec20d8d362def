#![doc = include_str!("../README.md")]

mod average;
mod classification;
mod clustering;
mod coherence;
mod crosstab;
mod error;
mod pairs;
mod shares;
mod significance;
mod svm;
mod trends;
mod word_lists;

pub use average::Average;
pub use classification::{Classification, LinearSvm};
pub use clustering::{Contingency, Mean};
pub use coherence::{CV_WINDOW, Coherence, Cooccurrence};
pub use crosstab::{Contrast, Crosstab};
pub use error::Error;
pub use ndarray;
pub use shares::{diversity, sparse_ratio};
pub use significance::{benjamini_hochberg, fisher_exact};
pub use tersely_corpus::{
    Bag, Corpus, CorpusBuilder, DocId, Documents, Error as CorpusError, Vocabulary, WordId,
};
pub use trends::{Trend, Window};
pub use word_lists::WordLists;

//! The memory that a fit needs besides what its recipe counts.

use dmm_cvb::Step;
use tersely_corpus::{DocId, Documents};

use super::lesson::Lesson;
use crate::base::Error;

// The bags of words, the vocabulary and the labels.
const BYTES_PER_ROW: u64 = 80;
const BYTES_PER_POSTING: u64 = 8;
const BYTES_PER_WORD: u64 = 40;
/// The embeddings as given, those of a sample, those centred, and once more for the graph.
const COPIES_OF_EMBEDDINGS: u64 = 4;

// A sparse fit, in lists of an `f32` for each topic. While codes and dictionary are still dense it has
// about five copies of each in `f64`, and two of the model.
const SPARSE_LISTS_PER_ROW: u64 = 10;
const SPARSE_LISTS_PER_WORD: u64 = 12;
/// The data, both ways round.
const SPARSE_BYTES_PER_POSTING: u64 = 70;
/// The products of the topics.
const SPARSE_BYTES_PER_PAIR: u64 = 32;
/// Lists are padded to whole SIMD vectors.
const LANES: usize = 8;

const F32_BYTES: u64 = size_of::<f32>() as u64;
const FEWER: &str = "fewer topics, or fewer words (min_documents, max_words)";

/// Refuses embeddings that a fit could not hold, before the time goes into making them.
pub(crate) fn require_memory_for_embeddings(
    rows: usize,
    width: usize,
    limit: u64,
    remedy: &'static str,
) -> Result<(), Error> {
    let needed = COPIES_OF_EMBEDDINGS * F32_BYTES * rows as u64 * width as u64;
    if needed > limit { Err(Error::Memory { needed, limit, remedy }) } else { Ok(()) }
}

/// A limit, and how much of it the input takes.
#[derive(Debug, Clone, Copy)]
pub(super) struct Budget {
    limit: u64,
    held: u64,
    rows: u64,
    words: u64,
    /// The distinct words of each distinct text, summed.
    postings: u64,
}

impl Budget {
    pub(super) fn new(limit: u64, lesson: Lesson<'_>, word_vector_bytes: u64) -> Self {
        let Lesson { bags, distinct, .. } = lesson;
        let rows = bags.contents.len() as u64;
        let words = distinct.vocabulary_size() as u64;
        let texts = 0..distinct.document_count() as DocId;
        let postings: u64 = texts.map(|id| distinct.document(id).words.len() as u64).sum();
        let embedded_values = bags.vectors().map_or(0, |vectors| vectors.len() as u64);
        let held = word_vector_bytes
            + COPIES_OF_EMBEDDINGS * F32_BYTES * embedded_values
            + BYTES_PER_ROW * rows
            + BYTES_PER_POSTING * postings
            + BYTES_PER_WORD * words;
        Self { limit, held, rows, words, postings }
    }

    /// The bytes that a recipe may use.
    pub(super) fn left(&self) -> u64 {
        self.limit.saturating_sub(self.held)
    }

    /// A recipe's error, with a want of memory put in terms of the whole fit and its settings.
    pub(super) fn explain(&self, error: dmm_cvb::Error) -> Error {
        let dmm_cvb::Error::Memory { needed, step, online_fits, .. } = error else {
            return error.into();
        };
        let remedy = match step {
            Step::Levels => "a given number of topics",
            _ if online_fits => "the method olapdmm",
            _ => FEWER,
        };
        Error::Memory { needed: self.held + needed, limit: self.limit, remedy }
    }

    /// Refuses a sparse fit that would pass the limit.
    pub(super) fn require_for_sparse(&self, topics: usize) -> Result<(), Error> {
        let list_bytes = F32_BYTES * topics.next_multiple_of(LANES) as u64;
        let lists = SPARSE_LISTS_PER_ROW * self.rows + SPARSE_LISTS_PER_WORD * self.words;
        let needed = self.held
            + list_bytes * lists
            + SPARSE_BYTES_PER_POSTING * self.postings
            + SPARSE_BYTES_PER_PAIR * (topics as u64).pow(2);
        if needed > self.limit {
            return Err(Error::Memory { needed, limit: self.limit, remedy: FEWER });
        }
        Ok(())
    }
}

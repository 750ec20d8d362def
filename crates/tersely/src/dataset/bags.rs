//! Rows as a model sees them.

use foldhash::HashSet;
use ndarray::{Array2, ArrayView2, CowArray, Ix2};
use tersely_corpus::clean::Cleaned;
use tersely_corpus::{Corpus, DocId, Documents, Subset, WordId};
use tersely_numerics::hash;

use super::clauses::Clauses;
use crate::base::Error;

/// The fingerprint of a row with no word.
pub(super) const NO_WORDS: u64 = 0;

/// The spaces, joiners and marks of direction that take no room.
const ZERO_WIDTH: [char; 7] =
    ['\u{200b}', '\u{200c}', '\u{200d}', '\u{200e}', '\u{200f}', '\u{2060}', '\u{feff}'];

/// What a row holds, whether or not a model knows its words.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    /// A word that is more than a stop word or a negation.
    Words,
    /// Text with no such word.
    Text,
    Nothing,
    NonAnswer,
}

impl Content {
    /// That of a text whose words have not been looked at.
    pub(super) fn of_text(text: &str) -> Self {
        let is_unseen = |c: char| c.is_whitespace() || ZERO_WIDTH.contains(&c);
        if text.chars().all(is_unseen) { Self::Nothing } else { Self::Text }
    }

    pub(super) fn of_cleaned(cleaned: &Cleaned<'_>) -> Self {
        if cleaned.is_non_answer() { Self::NonAnswer } else { Self::of_text(cleaned.text()) }
    }
}

/// Bags of known words, one for each row.
pub(crate) struct Bags<'a> {
    pub(crate) corpus: Corpus,
    pub(crate) contents: Vec<Content>,
    /// The ids of the negations, in order.
    pub(crate) negations: Vec<WordId>,
    /// For rows to learn from, a hash of all the words of each, stop words too. Copies of a text share it.
    pub(crate) fingerprints: Vec<u64>,
    /// For each row, how many of its words have no id, though they are not left out on purpose.
    pub(crate) unknown_words: Vec<u32>,
    /// The [digest](super::Batch::digests) of each row, if that may be needed.
    pub(crate) digests: Vec<u64>,
    pub(crate) clauses: Clauses,
    /// Of rows to label, those that cleaning has changed.
    pub(crate) changed: Vec<DocId>,
    pub(crate) vectors: Option<CowArray<'a, f32, Ix2>>,
    /// Whether its embedding is enough to give a text a topic.
    pub(crate) places_any_text: bool,
}

impl Bags<'_> {
    /// Gives rows to learn from their embeddings. Those then tell apart the rows that have no word at all, such as emoji.
    pub(crate) fn set_embeddings(&mut self, vectors: Array2<f32>, places_any_text: bool) {
        for (fingerprint, vector) in self.fingerprints.iter_mut().zip(vectors.rows()) {
            if *fingerprint == NO_WORDS {
                *fingerprint =
                    vector.fold(NO_WORDS, |sum, value| hash(sum, value.to_bits().into()));
            }
        }
        self.vectors = Some(vectors.into());
        self.places_any_text = places_any_text;
    }

    pub(crate) fn vectors(&self) -> Option<ArrayView2<'_, f32>> {
        self.vectors.as_ref().map(|vectors| vectors.view())
    }

    /// Whether a row can get a topic.
    pub(crate) fn can_place(&self, row: DocId) -> bool {
        self.can_place_by(row, self.corpus.vocabulary_size())
    }

    /// The same from a model that knows only so many of the `words`.
    pub(crate) fn can_place_by(&self, row: DocId, words: usize) -> bool {
        self.has_known_word(row, words) || self.has_meaning(row)
    }

    /// A negation alone does not count.
    fn has_known_word(&self, row: DocId, known: usize) -> bool {
        let words = self.corpus.document(row).below(known).words;
        words.iter().any(|word| self.negations.binary_search(word).is_err())
    }

    /// Whether a row has text, and an embedding that may place it. One of zeros says nothing.
    fn has_meaning(&self, row: DocId) -> bool {
        let Some(vectors) = self.vectors().filter(|_| self.places_any_text) else { return false };
        matches!(self.contents[row as usize], Content::Words | Content::Text)
            && vectors.row(row as usize).iter().any(|&value| value != 0.0)
    }

    /// The first copy of each row that has words or a meaning, in an order that does not depend on that of
    /// the rows. Rows with other embeddings are no copies.
    pub(crate) fn distinct(&self) -> Result<Subset<'_>, Error> {
        let distinct = match self.vectors() {
            None => Subset::distinct(&self.corpus),
            Some(vectors) => {
                let mut rows = Subset::distinct_embedded(&self.corpus, vectors)?.ids().to_vec();
                rows.extend(self.distinct_without_words(vectors));
                Subset::new(&self.corpus, rows)?
            }
        };
        let has_no_words = self.corpus.vocabulary_size() == self.negations.len();
        if has_no_words || !distinct.ids().iter().any(|&row| self.can_place(row)) {
            return Err(Error::NoWords);
        }
        Ok(distinct.shuffled_by_content(self.vectors()))
    }

    fn distinct_without_words(&self, vectors: ArrayView2<'_, f32>) -> Vec<DocId> {
        let mut seen = HashSet::default();
        let mut rows: Vec<DocId> = (0..self.corpus.document_count() as DocId).collect();
        rows.retain(|&row| self.corpus.document(row).is_empty() && self.has_meaning(row));
        rows.retain(|&row| seen.insert(vectors.row(row as usize).mapv(f32::to_bits)));
        rows
    }
}

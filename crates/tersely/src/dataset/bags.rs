//! Rows as a model sees them.

use ndarray::{ArrayView2, CowArray, Ix2};
use tersely_corpus::{Corpus, DocId, Documents, Subset, WordId};

use crate::base::Error;

/// What a row holds, whether or not a model knows its words.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    /// A word that is more than a stop word or a negation.
    Words,
    Nothing,
    NonAnswer,
}

/// Bags of known words, one for each row.
pub(crate) struct Bags<'a> {
    pub(crate) corpus: Corpus,
    pub(crate) contents: Vec<Content>,
    /// The ids of the negations, in order.
    pub(crate) negations: Vec<WordId>,
    /// For rows to learn from, a hash of all the words of each, stop words too. Copies of a text share it.
    pub(crate) fingerprints: Vec<u64>,
    pub(crate) vectors: Option<CowArray<'a, f32, Ix2>>,
}

impl Bags<'_> {
    pub(crate) fn vectors(&self) -> Option<ArrayView2<'_, f32>> {
        self.vectors.as_ref().map(|vectors| vectors.view())
    }

    /// Whether a row has a known word that is no negation.
    pub(crate) fn can_place(&self, row: DocId) -> bool {
        let words = self.corpus.document(row).words;
        words.iter().any(|word| self.negations.binary_search(word).is_err())
    }

    /// The first copy of each row that has words, in an order that does not depend on that of the rows.
    /// Rows with other embeddings are no copies.
    pub(crate) fn distinct(&self) -> Result<Subset<'_>, Error> {
        let distinct = match self.vectors() {
            None => Subset::distinct(&self.corpus),
            Some(vectors) => Subset::distinct_embedded(&self.corpus, vectors)?,
        };
        if !distinct.ids().iter().any(|&row| self.can_place(row)) {
            return Err(Error::NoWords);
        }
        Ok(distinct.shuffled_by_content(self.vectors()))
    }
}

//! Rows as a model sees them.

use ndarray::{ArrayView2, CowArray, Ix2};
use tersely_corpus::{Corpus, Subset};

use crate::base::Error;

/// Bags of known words, one for each row.
pub(crate) struct Bags<'a> {
    pub(crate) corpus: Corpus,
    /// Whether the row had any word but stop words, known or not.
    pub(crate) has_words: Vec<bool>,
    pub(crate) vectors: Option<CowArray<'a, f32, Ix2>>,
}

impl Bags<'_> {
    pub(crate) fn vectors(&self) -> Option<ArrayView2<'_, f32>> {
        self.vectors.as_ref().map(|vectors| vectors.view())
    }

    /// The first copy of each row that has words. Rows with other embeddings are no copies.
    pub(crate) fn distinct(&self) -> Result<Subset<'_>, Error> {
        let distinct = match self.vectors() {
            None => Subset::distinct(&self.corpus),
            Some(vectors) => Subset::distinct_embedded(&self.corpus, vectors)?,
        };
        if distinct.ids().is_empty() { Err(Error::NoWords) } else { Ok(distinct) }
    }
}

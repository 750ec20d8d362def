//! The cosine of word counts, and two inverted indexes that find its exact neighbours.

mod accumulate;
mod cosine;
mod lines;
mod scan;
mod signatures;

pub use cosine::{WordCosine, WordQuery};

use crate::{Distance, Error, Graph, Knn};

/// Beyond this many distinct words in the mean document, signatures fill up and rule little out.
const SHORT: usize = 12;

impl Knn<'_> {
    /// The exact graph of word cosine, through an inverted index.
    ///
    /// It equals [`brute_force`](Self::brute_force), and costs at most the sum over words of the
    /// squared number of documents that hold each. On short texts, score bounds skip most of that.
    ///
    /// # Errors
    /// If a setting is out of range, or the search is cancelled.
    pub fn word_cosine(self, distance: &WordCosine<'_>) -> Result<Graph, Error> {
        let count = distance.documents().document_count();
        if distance.index.postings.len() <= SHORT * count {
            self.search_each(count, scan::Scratch::default, |scratch, nearest| {
                distance.index.scan(
                    &distance.query(nearest.of()),
                    scan::Effort::Exact,
                    scratch,
                    nearest,
                );
                Ok(())
            })
        } else {
            let index = accumulate::Index::new(distance.documents())?;
            self.search_each(
                count,
                || index.scratch(),
                |scratch, nearest| {
                    index.search(scratch, nearest);
                    Ok(())
                },
            )
        }
    }
}

//! The cosine of word counts, and two searches of an inverted index that find its exact neighbours.

mod accumulate;
mod cosine;
mod lines;
mod scan;
mod signatures;

pub use cosine::{WordCosine, WordQuery};

use crate::nearest::Nearest;
use crate::{Distance, Error, Graph, Knn};
use accumulate::Accumulator;

/// Beyond this many distinct words in the mean document, signatures fill up and rule little out.
const SHORT: usize = 12;
/// Up to this many documents, their sums stay in the cache, and bounds cost more than they save.
const FEW: usize = 50_000;

impl Knn<'_> {
    /// The exact graph of word cosine, through an inverted index.
    ///
    /// It equals [`brute_force`](Self::brute_force), and its time grows at most with the sum over words of the
    /// squared number of documents that hold each. On many short texts, score bounds skip most of that.
    /// On few or long texts, each thread takes 32 bytes a document.
    ///
    /// # Errors
    /// If a setting is out of range, or the search is cancelled.
    pub fn word_cosine(self, distance: &WordCosine<'_>) -> Result<Graph, Error> {
        let count = distance.documents().document_count();
        if count <= FEW || distance.index.postings.len() > SHORT * count {
            self.by_adding_up(distance)
        } else {
            self.by_bounds(distance)
        }
    }

    fn by_adding_up(self, distance: &WordCosine<'_>) -> Result<Graph, Error> {
        let search = |accumulator: &mut Accumulator<'_>, lists: &mut [Nearest]| {
            accumulator.search(lists);
            Ok(())
        };
        self.search_runs(distance.point_count(), || Accumulator::new(distance), search)
    }

    fn by_bounds(self, distance: &WordCosine<'_>) -> Result<Graph, Error> {
        self.search_each(distance.point_count(), scan::Scratch::default, |scratch, nearest| {
            let query = distance.query(nearest.of());
            distance.index.scan(&query, scan::Effort::Exact, scratch, nearest);
            Ok(())
        })
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn both_searches_equal_brute_force(
        count in 1..300u64, words in 1..3000u64, longest in 1..20u64, neighbors in 1..12usize, seed: u64,
    ) {
        let mut corpus = crate::Corpus::new();
        for text in 0..count {
            let random = |draw| tersely_numerics::hash(seed ^ text, draw);
            // Few words in some cases, and hardly a shared one in others.
            let word = |place| (random(2 * place + 1) % (1 + random(2 * place + 2) % words)) as u32;
            corpus.push(&mut (0..random(0) % (longest + 1)).map(word).collect::<Vec<_>>())?;
        }
        let cosine = WordCosine::new(&corpus)?;
        let plain = Knn::new(neighbors).brute_force(&cosine)?;
        proptest::prop_assert_eq!(&Knn::new(neighbors).by_adding_up(&cosine)?, &plain);
        proptest::prop_assert_eq!(&Knn::new(neighbors).by_bounds(&cosine)?, &plain);
    }
}

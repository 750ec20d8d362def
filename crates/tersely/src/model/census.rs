//! Counting the rows and the distinct texts of each topic.

use rayon::prelude::*;
use tersely_corpus::{DocId, Documents, Vocabulary};

use super::assignment::Assignment;
use crate::base::TopicId;
use crate::dataset::Bags;
use crate::topics::Copies;

/// A long text could otherwise be read back from the model.
const MOST_WORDS_OF_COPIES: usize = 10;

/// The rows that one topic has just labelled.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Census {
    pub(crate) size: u64,
    pub(crate) distinct: u64,
    /// The first row of its commonest text, and the copies of that.
    pub(crate) commonest: Option<(DocId, u64)>,
}

impl Census {
    /// That of each topic with one of the sorted `ids`.
    pub(crate) fn of_topics(
        ids: &[TopicId],
        assignments: &[Assignment],
        bags: &Bags<'_>,
    ) -> Vec<Self> {
        let mut rows = vec![Vec::new(); ids.len()];
        for (row, assignment) in (0..).zip(assignments) {
            if let Some(index) = assignment.topic().and_then(|id| ids.binary_search(&id).ok()) {
                rows[index].push(row);
            }
        }
        rows.into_par_iter().map(|rows| Self::new(&rows, bags)).collect()
    }

    fn new(rows: &[DocId], bags: &Bags<'_>) -> Self {
        let with_fingerprint = |&row: &DocId| (bags.fingerprints[row as usize], row);
        let mut texts: Vec<(u64, DocId)> = rows.iter().map(with_fingerprint).collect();
        texts.sort_unstable();
        let copies = || texts.chunk_by(|first, second| first.0 == second.0);
        let most = copies().map(<[_]>::len).max().unwrap_or(0);
        let first_rows = copies().filter(|copies| copies.len() == most).map(|copies| copies[0].1);
        // Among equals, the words decide, as the order of the rows must not.
        let commonest = first_rows.min_by_key(|&row| bags.corpus.document(row).words);
        Self {
            size: texts.len() as u64,
            distinct: copies().count() as u64,
            commonest: commonest.map(|row| (row, most as u64)),
        }
    }

    /// The copies of its commonest text.
    pub(crate) fn copies(&self, bags: &Bags<'_>, vocabulary: &Vocabulary) -> Option<Copies> {
        let (row, rows) = self.commonest?;
        // The commonest words have the lowest ids.
        let rarest_first = bags.corpus.document(row).words.iter().rev();
        let words = rarest_first.filter_map(|&word| vocabulary.word(word)).map(str::to_owned);
        Some(Copies { rows, words: words.take(MOST_WORDS_OF_COPIES).collect() })
    }
}

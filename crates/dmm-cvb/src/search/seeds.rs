//! Topics that the caller expects, each known by a few words.

use crate::counts::{Counts, column_sums};
use crate::{CorpusError, DocId, Documents, Error, WordId};

pub(super) struct Seeds {
    /// Each seed word with its topic and the documents that hold it, by word.
    words: Vec<(WordId, usize, u32)>,
    count: usize,
}

impl Seeds {
    pub(super) fn new(documents: &dyn Documents, topics: &[Vec<WordId>]) -> Result<Self, Error> {
        let frequencies = tersely_corpus::document_frequencies(documents)?;
        let mut words = Vec::new();
        for (topic, listed) in topics.iter().enumerate() {
            for &word in listed {
                let stray = CorpusError::WordOutOfRange {
                    document: topic as DocId,
                    word,
                    vocabulary_size: frequencies.len(),
                };
                words.push((word, topic, *frequencies.get(word as usize).ok_or(stray)?));
            }
        }
        words.sort_unstable();
        words.dedup();
        Ok(Self { words, count: topics.len() })
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    /// Makes room for the seeded topics before `groups`, and moves into each the documents whose
    /// rarest seed word is one of its own.
    pub(super) fn claim(&self, documents: &dyn Documents, groups: &[usize]) -> Vec<usize> {
        let group = |(id, &group): (DocId, &usize)| {
            let seed = |word: &WordId| {
                self.words.binary_search_by_key(word, |seed| seed.0).ok().map(|at| self.words[at])
            };
            let rarest =
                documents.document(id).words.iter().filter_map(seed).min_by_key(|seed| seed.2);
            rarest.map_or(self.count + group, |seed| seed.1)
        };
        (0..).zip(groups).map(group).collect()
    }

    /// Counts that hold each seed word in its topic as firmly as all its documents could pull it away.
    pub(super) fn anchors(&self, vocabulary_size: usize, topics: usize) -> Option<Counts> {
        (self.count > 0).then(|| {
            let mut counts = Counts::zeros(vocabulary_size, topics);
            self.words.iter().for_each(|&(word, topic, frequency)| {
                counts.words.row_mut(word as usize)[topic] = frequency as f32
            });
            counts.tokens = column_sums(&counts.words);
            counts
        })
    }
}

//! How seed words shape the starts of a search.

use crate::counts::{Counts, column_sums};
use crate::{CorpusError, DocId, Documents, Error, Guidance, WordId};

pub(super) struct Seeds {
    /// Ordered by word.
    words: Vec<SeedWord>,
    count: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SeedWord {
    word: WordId,
    topic: usize,
    /// The documents that hold it.
    frequency: u32,
}

impl Seeds {
    pub(super) fn new(documents: &dyn Documents, guidance: &Guidance) -> Result<Self, Error> {
        let frequencies = tersely_corpus::document_frequencies(documents)?;
        let mut words = Vec::new();
        for &(word, topic) in &guidance.words {
            let Some(&frequency) = frequencies.get(word as usize) else {
                let (document, vocabulary_size) = (topic as DocId, frequencies.len());
                return Err(CorpusError::WordOutOfRange { document, word, vocabulary_size }.into());
            };
            words.push(SeedWord { word, topic, frequency });
        }
        words.sort_unstable();
        words.dedup();
        Ok(Self { words, count: guidance.topic_count() })
    }

    /// The guided topics.
    pub(super) fn count(&self) -> usize {
        self.count
    }

    /// Makes room for the guided topics before `groups`. Each gets the documents whose rarest seed
    /// word is one of its own.
    pub(super) fn claim(&self, documents: &dyn Documents, groups: &[usize]) -> Vec<usize> {
        let mut claimed = Vec::with_capacity(groups.len());
        for (id, &group) in (0..).zip(groups) {
            let seeds = documents.document(id).words.iter().filter_map(|&word| self.seed(word));
            let rarest = seeds.min_by_key(|seed| seed.frequency);
            claimed.push(rarest.map_or(self.count + group, |seed| seed.topic));
        }
        claimed
    }

    fn seed(&self, word: WordId) -> Option<SeedWord> {
        let position = self.words.binary_search_by_key(&word, |seed| seed.word).ok()?;
        Some(self.words[position])
    }

    /// Counts that hold each seed word in its topic as firmly as all its documents could pull it away.
    pub(super) fn anchors(&self, vocabulary_size: usize, topics: usize) -> Option<Counts> {
        if self.count == 0 {
            return None;
        }
        let mut counts = Counts::zeros(vocabulary_size, topics);
        for seed in &self.words {
            counts.words.row_mut(seed.word as usize)[seed.topic] = seed.frequency as f32;
        }
        counts.tokens = column_sums(&counts.words);
        Some(counts)
    }
}

//! The texts as a mixture learns from them.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use rayon::prelude::*;

use crate::Error;
use crate::corpus::{Bag, Corpus, DocId, Documents, Subset, WordId, document_frequencies};
use crate::lexicon::Bags;

/// Repeats are cut where a text passes this many times the median length, and words where it passes
/// twice that. Short corpora still allow the minimum.
const LENGTH_RATIO: u64 = 4;
const LEAST_TOKENS: u64 = 20;
const LEAST_WORDS: u64 = 64;

/// The first copy of each row that has words. Rows with other embeddings are no copies.
pub(crate) fn distinct<'a>(bags: &'a Bags<'_>) -> Result<Subset<'a>, Error> {
    let distinct = match bags.vectors() {
        None => Subset::distinct(&bags.corpus),
        Some(vectors) => {
            let (mut seen, hasher) = (HashSet::new(), RandomState::new());
            let is_new = |&row: &DocId| {
                let (bag, bits) =
                    (bags.corpus.document(row), vectors.row(row as usize).mapv(f32::to_bits));
                !bag.is_empty() && seen.insert((bag, hasher.hash_one(bits)))
            };
            Subset::new(&bags.corpus, (0..vectors.nrows() as DocId).filter(is_new).collect())?
        }
    };
    if distinct.ids().is_empty() { Err(Error::NoWords) } else { Ok(distinct) }
}

/// A copy of the documents `ids`, ordered by their two commonest words, and the ids in that order.
///
/// Neighbours then tend to lie close in memory, so that searching and smoothing find them in the cache.
pub(crate) fn grouped(
    all: &dyn Documents,
    mut ids: Vec<DocId>,
) -> Result<(Vec<DocId>, Corpus), Error> {
    let frequencies = document_frequencies(&Subset::new(all, ids.clone())?)?;
    ids.par_sort_by_cached_key(|&id| {
        let keys = all.document(id).words.iter().map(|&word| (frequencies[word as usize], word));
        keys.fold([(0, 0); 2], |[first, second], key| [first.max(key), second.max(first.min(key))])
    });
    let (mut offsets, mut words, mut counts) = (vec![0], Vec::new(), Vec::new());
    for bag in ids.iter().map(|&id| all.document(id)) {
        words.extend(bag.words);
        counts.extend(bag.counts);
        offsets.push(words.len());
    }
    Ok((ids, Corpus::from_csr(offsets, words, counts, all.vocabulary_size())?))
}

/// Documents with the outliers cut down to size.
///
/// Smoothing gives a text a share in its neighbours' topics, and with it goes that share of all its
/// tokens. One pasted log file would swamp every topic that it touched.
pub(crate) struct Trimmed<'a> {
    all: &'a dyn Documents,
    /// A bit for each document.
    is_trimmed: Vec<u64>,
    trimmed: HashMap<DocId, (Vec<WordId>, Vec<u32>)>,
}

#[derive(Clone, Copy)]
struct Limits {
    tokens: u64,
    words: usize,
}

impl<'a> Trimmed<'a> {
    /// No text keeps more than `most_words` distinct words.
    pub(crate) fn new(all: &'a dyn Documents, most_words: usize) -> Self {
        let ids = 0..all.document_count() as DocId;
        let mut lengths: Vec<u64> = ids
            .clone()
            .step_by(ids.len() / 10_000 + 1)
            .map(|id| all.document(id).token_count())
            .collect();
        lengths.sort_unstable();
        let usual = LENGTH_RATIO * lengths.get(lengths.len().saturating_sub(1) / 2).unwrap_or(&0);
        let limits = Limits {
            tokens: usual.max(LEAST_TOKENS),
            words: most_words.min((2 * usual).max(LEAST_WORDS) as usize),
        };
        let long = ids.filter(|&id| limits.exceeded_by(all.document(id)));
        let trimmed: HashMap<_, _> = long.map(|id| (id, limits.trim(all.document(id)))).collect();
        let mut is_trimmed = vec![0; all.document_count().div_ceil(64)];
        trimmed.keys().for_each(|id| is_trimmed[*id as usize / 64] |= 1 << (id % 64));
        Self { all, is_trimmed, trimmed }
    }
}

impl Limits {
    #[inline]
    fn exceeded_by(self, bag: Bag<'_>) -> bool {
        bag.words.len() > self.words || bag.token_count() > self.tokens.max(bag.words.len() as u64)
    }

    /// Keeps the most repeated words, and scales their counts down together.
    fn trim(self, bag: Bag<'_>) -> (Vec<WordId>, Vec<u32>) {
        let mut entries: Vec<(WordId, u32)> = bag.iter().collect();
        entries.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        entries.truncate(self.words);
        entries.sort_unstable();
        let total =
            entries.iter().map(|&(_, count)| u64::from(count)).sum::<u64>().max(self.tokens);
        entries
            .into_iter()
            .map(|(word, count)| (word, (u64::from(count) * self.tokens / total).max(1) as u32))
            .unzip()
    }
}

impl Documents for Trimmed<'_> {
    fn document_count(&self) -> usize {
        self.all.document_count()
    }

    fn vocabulary_size(&self) -> usize {
        self.all.vocabulary_size()
    }

    #[inline]
    fn document(&self, id: DocId) -> Bag<'_> {
        if self.is_trimmed[id as usize / 64] >> (id % 64) & 1 == 0 {
            return self.all.document(id);
        }
        let (words, counts) = &self.trimmed[&id];
        Bag { words, counts }
    }
}

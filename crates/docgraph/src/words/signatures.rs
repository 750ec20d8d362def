//! An inverted index for short texts, whose postings can bound a score by themselves.
//!
//! Words are ordered from rare to common, and a pair of documents is judged under the rarest word
//! that it shares. Only the words after that one can add to its score. So each posting carries a
//! Bloom filter of its document's later words, and the largest of their weights. The filters of 64
//! postings are stored bit by bit, so that three machine words answer "which of them hold this word?"

use std::cmp::Reverse;
use std::ops::Range;

use rayon::prelude::*;
use tersely_corpus::WordId;
use tersely_numerics::hash;

use super::cosine::squared_length;
use crate::{Bag, DocId, Documents};

/// Postings in a block, and bits in a filter.
pub(super) const BLOCK: usize = 64;
/// Stored weights are multiples of this, rounded up.
const WEIGHT_UNIT: f32 = 1.0 / 65_000.0;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Posting {
    pub(super) document: DocId,
    pub(super) weight: u16,
    later_peak: u16,
}

impl Posting {
    /// At least the weight of any word that can count for this posting. Lists fall by it.
    #[inline]
    pub(super) fn peak(self) -> f32 {
        f32::from(self.weight.max(self.later_peak)) * WEIGHT_UNIT
    }

    /// At least the cosine with a query that gives `weight` to this word and `later` to shared ones.
    #[inline]
    pub(super) fn bound(self, weight: f32, later: f32) -> f32 {
        (f32::from(self.weight) * weight + f32::from(self.later_peak) * later) * WEIGHT_UNIT
    }
}

/// A word of one document.
#[derive(Debug, Clone, Copy)]
pub(super) struct Term {
    pub(super) rank: WordId,
    /// Its share of a vector of unit length.
    pub(super) weight: f32,
    /// Its bits in a filter.
    pub(super) bits: [u8; 3],
}

#[derive(Debug)]
pub(super) struct Index {
    /// Each word's place in the order from rare to common.
    ranks: Vec<WordId>,
    offsets: Vec<usize>,
    pub(super) postings: Vec<Posting>,
    /// Bit `i` of `filters[n][b]` is bit `b` of the filter of posting `64n + i`.
    pub(super) filters: Vec<[u64; BLOCK]>,
}

impl Index {
    pub(super) fn new(documents: &dyn Documents, frequencies: &[u32]) -> Self {
        let mut words: Vec<usize> = (0..frequencies.len()).collect();
        words.sort_by_key(|&word| frequencies[word]);
        let (mut ranks, mut offsets) = (vec![0; words.len()], vec![0]);
        for (rank, &word) in words.iter().enumerate() {
            ranks[word] = rank as WordId;
            offsets.push(offsets[rank] + frequencies[word] as usize);
        }
        let count = offsets[words.len()];
        let (postings, filters) =
            (vec![Posting::default(); count], vec![[0; BLOCK]; count.div_ceil(BLOCK)]);
        let mut index = Self { ranks, offsets, postings, filters };
        index.fill(documents);
        index.sort();
        index.filters.par_iter_mut().for_each(transpose);
        index
    }

    /// The positions of the postings of the word with this rank.
    #[inline]
    pub(super) fn list(&self, rank: WordId) -> Range<usize> {
        self.offsets[rank as usize]..self.offsets[rank as usize + 1]
    }

    /// Sets `terms` to the words of `bag`, from rare to common.
    pub(super) fn terms(&self, bag: Bag<'_>, terms: &mut Vec<Term>) {
        let scale = (squared_length(bag) as f32).sqrt().recip();
        terms.clear();
        terms.extend(bag.iter().map(|(word, count)| {
            let random = hash(0, u64::from(word));
            let bits = [0, 8, 16].map(|shift| (random >> shift) as u8 % BLOCK as u8);
            Term { rank: self.ranks[word as usize], weight: count as f32 * scale, bits }
        }));
        terms.sort_unstable_by_key(|term| term.rank);
    }

    /// Writes the postings, with each filter still in one piece.
    fn fill(&mut self, documents: &dyn Documents) {
        let (mut next, mut terms) = (self.offsets.clone(), Vec::new());
        for document in 0..documents.document_count() as DocId {
            self.terms(documents.document(document), &mut terms);
            let (mut later_words, mut later_peak) = (0, 0);
            for term in terms.iter().rev() {
                let (slot, weight) = (&mut next[term.rank as usize], whole_weight(term.weight));
                self.postings[*slot] = Posting { document, weight, later_peak };
                self.filters.as_flattened_mut()[*slot] = later_words;
                *slot += 1;
                later_words |= term.bits.iter().fold(0, |mask, bit| mask | 1 << bit);
                later_peak = later_peak.max(weight);
            }
        }
    }

    fn sort(&mut self) {
        let (mut postings, mut filters) = (&mut self.postings[..], self.filters.as_flattened_mut());
        let lists = self.offsets.windows(2).filter_map(|span| {
            let length = span[1] - span[0];
            postings
                .split_off_mut(..length)
                .zip(filters.split_off_mut(..length))
                .filter(|_| length > 1)
        });
        // The longest lists come last, so they are handed out one at a time.
        let lists = lists.collect::<Vec<_>>().into_par_iter().with_max_len(1);
        lists.for_each(|(postings, filters)| {
            let mut pairs: Vec<_> = postings.iter().copied().zip(filters.iter().copied()).collect();
            pairs.sort_by_key(|(posting, _)| Reverse(posting.weight.max(posting.later_peak)));
            for (index, pair) in pairs.into_iter().enumerate() {
                (postings[index], filters[index]) = pair;
            }
        });
    }
}

/// A weight in units, rounded up.
#[inline]
pub(super) fn whole_weight(weight: f32) -> u16 {
    (weight / WEIGHT_UNIT) as u16 + 1
}

fn transpose(bits: &mut [u64; BLOCK]) {
    let mut transposed = [0; BLOCK];
    for (row, &mask) in bits.iter().enumerate() {
        ones(mask).for_each(|column| transposed[column] |= 1 << row);
    }
    *bits = transposed;
}

/// The positions of the set bits.
#[inline]
pub(super) fn ones(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

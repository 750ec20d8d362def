//! Short documents, each in one cache line.
//!
//! Measuring a candidate is mostly waiting for its bag: an offset, then its words, then their counts.
//! A line takes one fetch, and is compared without a branch on its length.

use rayon::prelude::*;

use super::cosine::squared_length;
use crate::{Bag, DocId, Documents, WordId};

const TOKENS: usize = 15;

/// A document's tokens, padded with an id that no word has, and then its squared length. That is 0 if
/// the tokens do not fit.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub(super) struct Line([u32; TOKENS + 1]);

impl Line {
    pub(super) fn all(documents: &dyn Documents) -> Vec<Self> {
        (0..documents.document_count() as DocId)
            .into_par_iter()
            .map(|id| Self::new(documents.document(id)))
            .collect()
    }

    fn new(bag: Bag<'_>) -> Self {
        let mut line = [WordId::MAX; TOKENS + 1];
        let tokens = bag.iter().flat_map(|(word, count)| std::iter::repeat_n(word, count as usize));
        line.iter_mut().zip(tokens).for_each(|(slot, word)| *slot = word);
        line[TOKENS] =
            if bag.token_count() <= TOKENS as u64 { squared_length(bag) as u32 } else { 0 };
        Self(line)
    }

    #[inline]
    pub(super) fn squared_length(&self) -> u32 {
        self.0[TOKENS]
    }

    /// The dot product with `bag`, unless either is too long for this to be the quick way.
    #[inline(always)]
    pub(super) fn dot(&self, bag: Bag<'_>) -> Option<u32> {
        if self.squared_length() == 0 || bag.words.len() > 2 * TOKENS {
            return None;
        }
        let mut sums = [0; TOKENS + 1];
        for (word, count) in bag.iter() {
            sums.iter_mut()
                .zip(self.0)
                .for_each(|(sum, token)| *sum += if token == word { count } else { 0 });
        }
        Some(sums.iter().sum::<u32>() - sums[TOKENS])
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn a_line_gives_the_plain_dot_product(mut a in proptest::collection::vec(0..9u32, 1..20), mut b in proptest::collection::vec(0..9u32, 0..20)) {
        let plain = a.iter().map(|x| b.iter().filter(|y| x == *y).count() as u32).sum::<u32>();
        let mut corpus = crate::Corpus::new();
        corpus.push(&mut a).and(corpus.push(&mut b)).unwrap();
        proptest::prop_assert_eq!(Line::all(&corpus)[0].dot(corpus.document(1)), (a.len() <= TOKENS).then_some(plain));
    }
}

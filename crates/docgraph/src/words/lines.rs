//! Short documents, most of them in one cache line.
//!
//! Measuring a candidate is mostly waiting for its bag: an offset, then its words, then their counts.
//! A line takes one fetch, and is compared without a branch on its length.

use rayon::prelude::*;
use tersely_numerics::prefetch;

use super::cosine::squared_length;
use crate::{Bag, DocId, Documents, WordId};

const TOKENS: usize = 14;
/// A longer document is left to its bag, and so is any document against a query of more words.
const MOST_TOKENS: usize = 4 * TOKENS;

/// The first line of each document, and after them the further lines of the longer ones.
pub(super) struct Lines(Vec<Line>);

/// Tokens, padded with an id that no word has; the document's squared length, or 0 if it is not
/// stored; and the place of its next line, or 0.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line([u32; TOKENS + 2]);

const SQUARED_LENGTH: usize = TOKENS;
const NEXT: usize = TOKENS + 1;

impl Line {
    /// The tokens of `bag` from the one at `start`.
    fn new(bag: Bag<'_>, start: usize) -> Self {
        let mut line = [WordId::MAX; TOKENS + 2];
        let tokens = bag.iter().flat_map(|(word, count)| std::iter::repeat_n(word, count as usize));
        line.iter_mut().zip(tokens.skip(start)).for_each(|(slot, word)| *slot = word);
        let fits = bag.token_count() <= MOST_TOKENS as u64;
        (line[SQUARED_LENGTH], line[NEXT]) = (if fits { squared_length(bag) as u32 } else { 0 }, 0);
        Self(line)
    }

    #[inline(always)]
    fn dot(&self, bag: Bag<'_>) -> u32 {
        let mut sums = [0; TOKENS + 2];
        for (word, count) in bag.iter() {
            sums.iter_mut()
                .zip(self.0)
                .for_each(|(sum, token)| *sum += if token == word { count } else { 0 });
        }
        sums.iter().sum::<u32>() - sums[SQUARED_LENGTH] - sums[NEXT]
    }
}

impl Lines {
    pub(super) fn new(documents: &dyn Documents) -> Self {
        let ids = 0..documents.document_count() as DocId;
        let starts = |id| {
            let tokens = Some(documents.document(id).token_count() as usize);
            let stored = tokens.filter(|&tokens| tokens <= MOST_TOKENS).unwrap_or(0);
            (TOKENS..stored).step_by(TOKENS).map(move |start| (id, start))
        };
        let further: Vec<_> = ids.clone().into_par_iter().flat_map_iter(starts).collect();
        let pieces =
            ids.clone().into_par_iter().map(|id| (id, 0)).chain(further.par_iter().copied());
        let mut lines: Vec<Line> =
            pieces.map(|(id, start)| Line::new(documents.document(id), start)).collect();
        for (place, (id, start)) in (ids.len()..).zip(further) {
            let before = if start == TOKENS { id as usize } else { place - 1 };
            match u32::try_from(place) {
                Ok(place) => lines[before].0[NEXT] = place,
                Err(_) => lines[id as usize].0[SQUARED_LENGTH] = 0,
            }
        }
        Self(lines)
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, id: DocId) {
        prefetch(std::slice::from_ref(&self.0[id as usize]));
    }

    /// The dot product of a document with `bag`, and its own squared length, unless either is too long
    /// for this to be the quick way.
    #[inline(always)]
    pub(super) fn dot(&self, id: DocId, bag: Bag<'_>) -> Option<(u32, u32)> {
        let mut line = &self.0[id as usize];
        let squared_length = line.0[SQUARED_LENGTH];
        if squared_length == 0 || bag.words.len() > MOST_TOKENS {
            return None;
        }
        let mut dot = 0;
        loop {
            dot += line.dot(bag);
            match line.0[NEXT] {
                0 => return Some((dot, squared_length)),
                next => line = &self.0[next as usize],
            }
        }
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn lines_give_the_plain_dot_product(texts in proptest::collection::vec(proptest::collection::vec(0..9u32, 1..70), 1..6)) {
        let dot = |a: &[u32], b: &[u32]| a.iter().map(|x| b.iter().filter(|y| x == *y).count() as u32).sum::<u32>();
        let mut corpus = crate::Corpus::new();
        texts.iter().for_each(|text| corpus.push(&mut text.clone()).unwrap());
        let lines = Lines::new(&corpus);
        for (id, text) in (0..).zip(&texts) {
            let plain = (text.len() <= MOST_TOKENS).then(|| (dot(text, &texts[0]), dot(text, text)));
            proptest::prop_assert_eq!(lines.dot(id, corpus.document(0)), plain);
        }
    }
}

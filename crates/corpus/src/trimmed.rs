//! Cutting the few very long documents of a collection down to size.

use std::cmp::Reverse;

use foldhash::HashMap;

use crate::{Bag, DocId, Documents, Error, WordId, validate};

/// A document may have this many times the median number of tokens.
const TOKEN_RATIO: u64 = 4;
/// It may have this many times the median in distinct words.
const WORD_RATIO: u64 = 8;
/// What a document may have even where the others are very short.
const LEAST_TOKENS: u64 = 20;
const LEAST_WORDS: u64 = 64;
/// The median is taken over about this many documents.
const MEDIAN_SAMPLE: usize = 10_000;

/// A view of documents in which the outliers are shorter, and all others are as they were.
///
/// Smoothing over a graph gives a text a share in its neighbours' topics, and with it goes that
/// share of all its tokens. One pasted log file would swamp every topic that it touched.
///
/// ```
/// use tersely_corpus::{Corpus, Documents, Trimmed};
///
/// let corpus = Corpus::from_dense(ndarray::array![[1, 1], [2, 0], [300, 100]].view())?;
/// let trimmed = Trimmed::new(&corpus, None)?;
/// assert_eq!(trimmed.document(1).counts, [2]);
/// assert_eq!(trimmed.document(2).counts, [15, 5]);
/// # Ok::<(), tersely_corpus::Error>(())
/// ```
#[derive(Clone)]
pub struct Trimmed<'a> {
    all: &'a dyn Documents,
    /// A bit for each document, which spares hot loops a look into the map.
    is_trimmed: Vec<u64>,
    trimmed: HashMap<DocId, (Vec<WordId>, Vec<u32>)>,
}

#[derive(Clone, Copy)]
struct Limits {
    tokens: u64,
    words: usize,
}

impl<'a> Trimmed<'a> {
    /// Scales down the counts of a document with more than four times the median number of tokens,
    /// and keeps only the most repeated words of one with more than eight times as many distinct
    /// words. Up to 20 tokens and 64 words always pass, unless `most_words` is less.
    ///
    /// # Errors
    /// If the documents break their contract, or `most_words` is zero.
    pub fn new(all: &'a dyn Documents, most_words: Option<usize>) -> Result<Self, Error> {
        validate(all)?;
        if most_words == Some(0) {
            return Err(Error::Parameter { name: "most_words", value: 0.0, allowed: "at least 1" });
        }
        let median = median_token_count(all);
        let usual_words = (WORD_RATIO * median).max(LEAST_WORDS) as usize;
        let limits = Limits {
            tokens: (TOKEN_RATIO * median).max(LEAST_TOKENS),
            words: usual_words.min(most_words.unwrap_or(usize::MAX)),
        };

        let mut is_trimmed = vec![0; all.document_count().div_ceil(u64::BITS as usize)];
        let mut trimmed = HashMap::default();
        for id in 0..all.document_count() as DocId {
            let bag = all.document(id);
            if limits.are_exceeded_by(bag) {
                let (block, bit) = bit_of(id);
                is_trimmed[block] |= bit;
                trimmed.insert(id, limits.trim(bag));
            }
        }
        Ok(Self { all, is_trimmed, trimmed })
    }
}

fn median_token_count(all: &dyn Documents) -> u64 {
    let count = all.document_count();
    let sample = (0..count as DocId).step_by(count / MEDIAN_SAMPLE + 1);
    let mut lengths: Vec<u64> = sample.map(|id| all.document(id).token_count()).collect();
    lengths.sort_unstable();
    let middle = lengths.len().saturating_sub(1) / 2;
    lengths.get(middle).copied().unwrap_or(0)
}

/// The block of a bit set that holds `id`, and its bit there.
#[inline]
fn bit_of(id: DocId) -> (usize, u64) {
    ((id / u64::BITS) as usize, 1 << (id % u64::BITS))
}

impl Limits {
    #[inline]
    fn are_exceeded_by(self, bag: Bag<'_>) -> bool {
        let words = bag.words.len();
        // Without repeats there is nothing to scale down.
        let most_tokens = self.tokens.max(words as u64);
        words > self.words || bag.token_count() > most_tokens
    }

    /// Keeps the most repeated words, and scales their counts down together.
    fn trim(self, bag: Bag<'_>) -> (Vec<WordId>, Vec<u32>) {
        let mut entries: Vec<(WordId, u32)> = bag.iter().collect();
        entries.sort_by_key(|&(_, count)| Reverse(count));
        entries.truncate(self.words);
        entries.sort_unstable();

        let tokens: u64 = entries.iter().map(|&(_, count)| u64::from(count)).sum();
        let divisor = tokens.max(self.tokens);
        let scaled = |count: u32| (u64::from(count) * self.tokens / divisor).max(1) as u32;
        entries.into_iter().map(|(word, count)| (word, scaled(count))).unzip()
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
        let (block, bit) = bit_of(id);
        if self.is_trimmed[block] & bit == 0 {
            return self.all.document(id);
        }
        let (words, counts) = &self.trimmed[&id];
        Bag { words, counts }
    }
}

impl std::fmt::Debug for Trimmed<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Trimmed").field("trimmed", &self.trimmed.len()).finish_non_exhaustive()
    }
}

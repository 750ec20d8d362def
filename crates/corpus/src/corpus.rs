//! The compact store.

use ndarray::ArrayView2;

use crate::documents::bags;
use crate::{Bag, DocId, Documents, Error, WordId, validate};

/// Bags of words in compressed sparse rows: 8 bytes a document, and 8 for each distinct word in it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Corpus {
    offsets: Vec<usize>,
    words: Vec<WordId>,
    counts: Vec<u32>,
    vocabulary_size: usize,
}

impl Corpus {
    /// A corpus with no documents and no words.
    pub fn new() -> Self {
        Self { offsets: vec![0], words: Vec::new(), counts: Vec::new(), vocabulary_size: 0 }
    }

    /// Takes over a CSR matrix with a row per document, as SciPy's `indptr`, `indices` and `data`.
    ///
    /// # Errors
    /// If the offsets do not span the arrays, or a row is not a valid [`Bag`].
    pub fn from_csr(
        offsets: Vec<usize>,
        words: Vec<WordId>,
        counts: Vec<u32>,
        vocabulary_size: usize,
    ) -> Result<Self, Error> {
        let spans = offsets.first() == Some(&0) && offsets.last() == Some(&words.len());
        if !spans || !offsets.is_sorted() || words.len() != counts.len() {
            return Err(Error::BadOffsets { words: words.len(), counts: counts.len() });
        }
        let corpus = Self { offsets, words, counts, vocabulary_size };
        validate(&corpus)?;
        Ok(corpus)
    }

    /// Copies a documents × words matrix of counts.
    ///
    /// # Errors
    /// If the matrix or one of its rows is too large.
    pub fn from_dense(matrix: ArrayView2<'_, u32>) -> Result<Self, Error> {
        let (mut offsets, mut words, mut counts) = (vec![0], Vec::new(), Vec::new());
        for row in matrix.rows() {
            for (word, &count) in row.iter().enumerate().filter(|&(_, &count)| count > 0) {
                words.push(word as WordId);
                counts.push(count);
            }
            offsets.push(words.len());
        }
        Self::from_csr(offsets, words, counts, matrix.ncols())
    }

    /// A copy of the documents `ids` that knows only their words, numbered as they come. A table with a row for each word then
    /// stays small.
    ///
    /// ```
    /// use tersely_corpus::{Corpus, Documents, ndarray::array};
    ///
    /// let all = Corpus::from_dense(array![[1, 1, 0, 0], [0, 0, 0, 2]].view())?;
    /// let own = Corpus::with_own_words(&all, [1])?;
    /// assert_eq!((own.vocabulary_size(), own.document(0).counts), (1, &[2][..]));
    /// # Ok::<(), tersely_corpus::Error>(())
    /// ```
    ///
    /// # Errors
    /// If an id is out of range, or a document is too long.
    pub fn with_own_words(
        documents: &dyn Documents,
        ids: impl IntoIterator<Item = DocId>,
    ) -> Result<Self, Error> {
        let count = documents.document_count();
        let mut numbers = foldhash::HashMap::<WordId, WordId>::default();
        let mut corpus = Self::new();
        let mut tokens = Vec::new();
        for id in ids {
            if id as usize >= count {
                return Err(Error::DocumentOutOfRange { document: id, count });
            }
            tokens.clear();
            for (word, count) in documents.document(id).iter() {
                let next = numbers.len() as WordId;
                let number = *numbers.entry(word).or_insert(next);
                tokens.extend(std::iter::repeat_n(number, count as usize));
            }
            corpus.push(&mut tokens)?;
        }
        Ok(corpus)
    }

    /// Adds a document given as word ids in any order, repeats included; sorts them in place.
    /// The vocabulary grows to cover them.
    ///
    /// # Errors
    /// If the document or the corpus would be too large. Nothing is added then.
    pub fn push(&mut self, tokens: &mut [WordId]) -> Result<(), Error> {
        let document = self.document_count() as DocId;
        tokens.sort_unstable();
        if document == DocId::MAX || tokens.last() == Some(&WordId::MAX) {
            return Err(Error::TooLarge);
        } else if tokens.len() > Bag::MAX_TOKENS as usize {
            return Err(Error::DocumentTooLong { document });
        }
        for copies in tokens.chunk_by(|a, b| a == b) {
            self.words.push(copies[0]);
            self.counts.push(copies.len() as u32);
        }
        self.offsets.push(self.words.len());
        self.cover(tokens.last().map_or(0, |&word| word as usize + 1));
        Ok(())
    }

    /// The inverted index of `documents`: its "document" `v` lists the documents that hold word
    /// `v`, with the count in each. Such a list may be longer than [`Bag::MAX_TOKENS`], so the
    /// index is for reading: it may not pass [`validate`](crate::validate), or load through serde.
    ///
    /// # Errors
    /// If `documents` breaks its contract.
    pub fn transpose(documents: &dyn Documents) -> Result<Self, Error> {
        let mut offsets = vec![0];
        let mut total = 0;
        for frequency in crate::document_frequencies(documents)? {
            total += frequency as usize;
            offsets.push(total);
        }
        let (mut words, mut counts) = (vec![0; total], vec![0; total]);
        let mut next = offsets.clone();
        for (id, bag) in bags(documents).enumerate() {
            for (word, count) in bag.iter() {
                let slot = &mut next[word as usize];
                words[*slot] = id as DocId;
                counts[*slot] = count;
                *slot += 1;
            }
        }
        Ok(Self { offsets, words, counts, vocabulary_size: documents.document_count() })
    }

    /// Makes the vocabulary at least `size` words large.
    pub(crate) fn cover(&mut self, size: usize) {
        self.vocabulary_size = self.vocabulary_size.max(size);
    }

    pub(crate) fn append(&mut self, other: &Self) -> Result<(), Error> {
        DocId::try_from(self.document_count() + other.document_count())
            .map_err(|_| Error::TooLarge)?;
        let base = self.words.len();
        self.offsets.extend(other.offsets[1..].iter().map(|offset| base + offset));
        self.words.extend_from_slice(&other.words);
        self.counts.extend_from_slice(&other.counts);
        self.cover(other.vocabulary_size);
        Ok(())
    }

    /// Drops the words that `keep` marks false and closes the gaps in the ids, in place.
    pub(crate) fn retain_words(&mut self, keep: &[bool]) {
        let mut kept: WordId = 0;
        let mut new_ids = Vec::with_capacity(keep.len());
        for &is_kept in keep {
            new_ids.push(kept);
            kept += WordId::from(is_kept);
        }
        let mut start = 0;
        let mut written = 0;
        for end in &mut self.offsets[1..] {
            for index in start..*end {
                // To spare a branch, a dropped word is written too, and then overwritten.
                let word = self.words[index] as usize;
                self.words[written] = new_ids[word];
                self.counts[written] = self.counts[index];
                written += usize::from(keep[word]);
            }
            start = *end;
            *end = written;
        }
        for values in [&mut self.words, &mut self.counts] {
            values.truncate(written);
            values.shrink_to_fit();
        }
        self.vocabulary_size = kept as usize;
    }

    /// Gives each word its id in `new_ids`, joining those that get the same, in place.
    pub(crate) fn renumber(&mut self, new_ids: &[WordId], vocabulary_size: usize) {
        let mut start = 0;
        let mut written = 0;
        let mut entries = Vec::new();
        for end in &mut self.offsets[1..] {
            let renumbered =
                |index: usize| (new_ids[self.words[index] as usize], self.counts[index]);
            entries.clear();
            entries.extend((start..*end).map(renumbered));
            entries.sort_unstable();
            for same_word in entries.chunk_by(|(first, _), (second, _)| first == second) {
                let (word, _) = same_word[0];
                self.words[written] = word;
                self.counts[written] = same_word.iter().map(|&(_, count)| count).sum();
                written += 1;
            }
            start = *end;
            *end = written;
        }
        self.words.truncate(written);
        self.counts.truncate(written);
        self.vocabulary_size = vocabulary_size;
    }
}

impl Default for Corpus {
    fn default() -> Self {
        Self::new()
    }
}

impl Documents for Corpus {
    #[inline]
    fn document_count(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    fn vocabulary_size(&self) -> usize {
        self.vocabulary_size
    }

    #[inline]
    fn document(&self, id: DocId) -> Bag<'_> {
        let range = self.offsets[id as usize]..self.offsets[id as usize + 1];
        Bag { words: &self.words[range.clone()], counts: &self.counts[range] }
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Corpus {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(serde::Deserialize)]
        struct Corpus {
            offsets: Vec<usize>,
            words: Vec<WordId>,
            counts: Vec<u32>,
            vocabulary_size: usize,
        }
        let Corpus { offsets, words, counts, vocabulary_size } = Corpus::deserialize(deserializer)?;
        Self::from_csr(offsets, words, counts, vocabulary_size).map_err(serde::de::Error::custom)
    }
}

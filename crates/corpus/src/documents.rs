//! All that a model or a score knows about text.

use rayon::prelude::*;

use crate::Error;

/// A document's position, from 0.
pub type DocId = u32;
/// A word's position in the vocabulary, from 0.
pub type WordId = u32;

/// One document: which words it holds, and how often.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Bag<'a> {
    /// Ascending, distinct word ids.
    pub words: &'a [WordId],
    /// The positive count of each word.
    pub counts: &'a [u32],
}

impl<'a> Bag<'a> {
    /// The most tokens in one document: as many as a 16 MiB text can hold.
    pub const MAX_TOKENS: u32 = 1 << 23;

    /// Each word with its count.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (WordId, u32)> + use<'a> {
        self.words.iter().copied().zip(self.counts.iter().copied())
    }

    /// The number of tokens, repeats included.
    #[inline]
    pub fn token_count(&self) -> u64 {
        self.counts.iter().copied().map(u64::from).sum()
    }

    /// Whether it holds no word.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// The part of it with word ids below `vocabulary_size`.
    #[inline]
    #[must_use]
    pub fn below(&self, vocabulary_size: usize) -> Self {
        let known = self.words.partition_point(|&word| (word as usize) < vocabulary_size);
        Self { words: &self.words[..known], counts: &self.counts[..known.min(self.counts.len())] }
    }

    /// Checks this bag's contract. `document` only names it in the error.
    ///
    /// # Errors
    /// The first rule that it breaks.
    pub fn validate(&self, document: DocId, vocabulary_size: usize) -> Result<(), Error> {
        let (words, counts) = (self.words.len(), self.counts.len());
        if words != counts {
            Err(Error::UnevenBag { document, words, counts })
        } else if !self.words.is_sorted_by(|a, b| a < b) {
            Err(Error::UnsortedBag { document })
        } else if let Some(&word) = self.words.last().filter(|&&w| w as usize >= vocabulary_size) {
            Err(Error::WordOutOfRange { document, word, vocabulary_size })
        } else if let Some((word, _)) = self.iter().find(|&(_, count)| count == 0) {
            Err(Error::ZeroCount { document, word })
        } else if self.token_count() > u64::from(Self::MAX_TOKENS) {
            Err(Error::DocumentTooLong { document })
        } else {
            Ok(())
        }
    }
}

/// A fixed collection of bags of words.
///
/// The calls sit in hot loops and cannot fail: load or map the data first. They must give the same
/// answer every time. Whatever takes `Documents` checks the rest of the contract once, with
/// [`validate`], and returns an error if it is broken.
pub trait Documents: Sync {
    /// The number of documents, empty ones included.
    fn document_count(&self) -> usize;
    /// One more than the highest word id that may occur.
    fn vocabulary_size(&self) -> usize;
    /// The document `id`, which is below [`document_count`](Self::document_count).
    fn document(&self, id: DocId) -> Bag<'_>;
}

/// Lets a pointer stand for what it points to.
macro_rules! forward {
    ($($pointer:ty),+) => {$(
        impl<T: Documents + ?Sized> Documents for $pointer where Self: Sync {
            fn document_count(&self) -> usize {
                (**self).document_count()
            }

            fn vocabulary_size(&self) -> usize {
                (**self).vocabulary_size()
            }

            fn document(&self, id: DocId) -> Bag<'_> {
                (**self).document(id)
            }
        }
    )+};
}
forward!(&T, Box<T>, std::sync::Arc<T>);

/// Checks every bag of `documents`.
///
/// # Errors
/// The first document that breaks the contract of [`Bag`].
pub fn validate(documents: &dyn Documents) -> Result<(), Error> {
    let vocabulary_size = documents.vocabulary_size();
    let count = DocId::try_from(documents.document_count()).map_err(|_| Error::TooLarge)?;
    WordId::try_from(vocabulary_size).map_err(|_| Error::TooLarge)?;
    let check = |id| documents.document(id).validate(id, vocabulary_size).err();
    (0..count).into_par_iter().with_min_len(1024).find_map_first(check).map_or(Ok(()), Err)
}

/// Every bag, in order.
pub(crate) fn bags(documents: &dyn Documents) -> impl Iterator<Item = Bag<'_>> {
    (0..documents.document_count()).map(|id| documents.document(id as DocId))
}

//! What follows from the number of documents that hold each word.

use crate::documents::bags;
use crate::{Bag, Documents, Error, validate};

/// For each word, the number of documents that hold it.
///
/// # Errors
/// If `documents` breaks its contract.
pub fn document_frequencies(documents: &dyn Documents) -> Result<Vec<u32>, Error> {
    validate(documents)?;
    let mut frequencies = vec![0; documents.vocabulary_size()];
    for &word in bags(documents).flat_map(|bag| bag.words) {
        frequencies[word as usize] += 1;
    }
    Ok(frequencies)
}

/// Bounds on how rare and how common a word may be. The default keeps every word.
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pruning {
    min_documents: u32,
    max_share: f64,
    max_words: usize,
}

impl Default for Pruning {
    fn default() -> Self {
        Self { min_documents: 0, max_share: 1.0, max_words: usize::MAX }
    }
}

impl Pruning {
    /// Drops words that fewer documents hold.
    pub fn min_documents(self, min_documents: u32) -> Self {
        Self { min_documents, ..self }
    }

    /// Drops words that more than this share of the documents hold; above 0 and at most 1.
    pub fn max_share(self, max_share: f64) -> Self {
        Self { max_share, ..self }
    }

    /// Of the words within the other bounds, keeps this many of the commonest; ties go to the
    /// lower id.
    pub fn max_words(self, max_words: usize) -> Self {
        Self { max_words, ..self }
    }

    /// Checks the settings.
    ///
    /// # Errors
    /// Names the one that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        if self.max_share > 0.0 && self.max_share <= 1.0 {
            return Ok(());
        }
        let allowed = "above 0 and at most 1";
        Err(Error::Parameter { name: "max_share", value: self.max_share, allowed })
    }

    /// Marks the words to keep.
    pub(crate) fn select(&self, documents: &dyn Documents) -> Result<Vec<bool>, Error> {
        self.validate()?;
        let frequencies = document_frequencies(documents)?;
        let most = (self.max_share * documents.document_count() as f64) as u32;
        let mut words: Vec<usize> = (0..frequencies.len()).collect();
        words.retain(|&word| (self.min_documents..=most).contains(&frequencies[word]));
        if words.len() > self.max_words {
            words.sort_by_key(|&word| std::cmp::Reverse(frequencies[word]));
            words.truncate(self.max_words);
        }
        let mut keep = vec![false; frequencies.len()];
        words.into_iter().for_each(|word| keep[word] = true);
        Ok(keep)
    }
}

/// TF-IDF weights, with the smooth `idf = ln((1 + D) / (1 + df)) + 1` of scikit-learn.
#[derive(Debug, Clone, PartialEq)]
pub struct TfIdf {
    idf: Vec<f64>,
}

impl TfIdf {
    /// Learns each word's inverse document frequency.
    ///
    /// # Errors
    /// If `documents` breaks its contract.
    pub fn fit(documents: &dyn Documents) -> Result<Self, Error> {
        let count = documents.document_count() as f64;
        let idf = |frequency| ((1.0 + count) / (1.0 + f64::from(frequency))).ln() + 1.0;
        Ok(Self { idf: document_frequencies(documents)?.into_iter().map(idf).collect() })
    }

    /// The inverse document frequency of each word.
    pub fn idf(&self) -> &[f64] {
        &self.idf
    }

    /// `(1 + ln count) · idf` for each word of `bag`, scaled to unit length. A word beyond the
    /// fitted vocabulary weighs nothing.
    pub fn weights(&self, bag: Bag<'_>) -> Vec<f64> {
        let weight = |(word, count): (u32, u32)| {
            self.idf
                .get(word as usize)
                .map_or(0.0, |idf| (1.0 + f64::from(count.max(1)).ln()) * idf)
        };
        let mut weights: Vec<f64> = bag.iter().map(weight).collect();
        let length = weights.iter().map(|weight| weight * weight).sum::<f64>().sqrt();
        if length > 0.0 {
            weights.iter_mut().for_each(|weight| *weight /= length);
        }
        weights
    }
}

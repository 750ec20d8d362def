//! The words that a model knows, and reading rows into them.

use rayon::prelude::*;
use tersely_corpus::{Corpus, Vocabulary, WordId};

use super::bags::Bags;
use super::batch::{Batch, Needs};
use crate::base::Error;
use crate::text::TextRules;

/// The words that a model knows, and those that it leaves out on purpose.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Lexicon {
    pub(crate) rules: TextRules,
    /// With a stemmer, each stem's commonest spelling.
    pub(crate) vocabulary: Vocabulary,
    /// The stem of each word, under its id. Empty without a stemmer.
    pub(crate) stems: Vocabulary,
    /// The words that the fit dropped as too common, or their stems. No update learns them.
    pub(crate) too_common: Vocabulary,
}

impl Lexicon {
    /// One with no word yet.
    pub(crate) fn new(rules: TextRules) -> Self {
        let empty = Vocabulary::new;
        Self { rules, vocabulary: empty(), stems: empty(), too_common: empty() }
    }

    /// Checks new rows against what is `needed`, and reads them in parallel.
    pub(crate) fn read<'a>(&self, batch: &Batch<'a>, needed: &Needs) -> Result<Bags<'a>, Error> {
        let embedded = batch.check(Some(needed), 0)?;
        let (has_words, rows): (Vec<bool>, Vec<Vec<WordId>>) =
            (0..batch.len()).into_par_iter().map(|row| self.read_row(batch, row)).unzip();
        let mut corpus = Corpus::from_csr(vec![0], Vec::new(), Vec::new(), self.vocabulary.len())?;
        for mut ids in rows {
            corpus.push(&mut ids)?;
        }
        Ok(Bags { corpus, has_words, vectors: embedded.map(|embedded| embedded.vectors) })
    }

    /// Whether a row has any word that counts, and the ids of those that are known.
    fn read_row(&self, batch: &Batch<'_>, row: usize) -> (bool, Vec<WordId>) {
        let mut ids = Vec::new();
        let mut has_unknown_words = false;
        batch.words(row, &mut |word| match self.id(word) {
            Some(id) => ids.push(id),
            None => has_unknown_words = has_unknown_words || self.rules.counts(word),
        });
        (has_unknown_words || !ids.is_empty(), ids)
    }

    /// The id of a word, or of another form of it.
    #[inline]
    pub(super) fn id(&self, word: &str) -> Option<WordId> {
        self.vocabulary.id(word).or_else(|| {
            let stemmer = self.rules.stemmer.filter(|_| self.rules.counts(word))?;
            self.stems.id(&stemmer.stem(word))
        })
    }

    /// The id of a word that the settings name.
    pub(crate) fn named(&self, word: &str) -> Option<WordId> {
        self.id(word).or_else(|| self.rules.find(&self.vocabulary, word))
    }
}

//! How a lexicon grows.

use std::cmp::Reverse;

use ndarray::CowArray;
use tersely_corpus::{CorpusBuilder, DocId, Documents, Pruning, Vocabulary, document_frequencies};

use super::bags::Bags;
use super::intake::Intake;
use super::lexicon::Lexicon;
use crate::base::Error;
use crate::settings::WordLimits;

impl Lexicon {
    /// Takes in the words of the rows that are within `limits`, and gives their bags.
    pub(crate) fn learn(
        &mut self,
        intake: Intake,
        limits: &WordLimits,
    ) -> Result<Bags<'static>, Error> {
        let (mut counted, vectors) = intake.into_parts();
        self.rules.ignore_forms(&limits.ignore, counted.vocabulary());
        counted.retain_words(|word| self.rules.counts(word));
        let rows = 0..counted.corpus().document_count() as DocId;
        let has_words = rows.map(|row| !counted.corpus().document(row).is_empty()).collect();

        if self.rules.stemmer.is_some() {
            self.join_forms(&mut counted)?;
        }
        self.drop_too_common(&mut counted, limits.max_share)?;
        let is_safe = |word: &str| self.rules.is_kept(word) || self.vocabulary.id(word).is_some();
        counted.prune(&limits.pruning(self.vocabulary.len()), is_safe)?;
        self.keep_known_ids(&mut counted)?;

        let (corpus, vocabulary) = counted.finish();
        self.vocabulary = vocabulary;
        self.stem_new_words()?;
        Ok(Bags { corpus, has_words, vectors: vectors.map(CowArray::from) })
    }

    /// Whether a word counts, and has no id yet.
    pub(crate) fn is_new(&self, word: &str) -> bool {
        self.rules.counts(word) && self.id(word).is_none() && !self.is_too_common(word)
    }

    /// Gives a word an id, if it is new.
    pub(crate) fn add(&mut self, word: &str) -> Result<(), Error> {
        if self.is_new(word) {
            self.vocabulary.insert(word)?;
            if let Some(stemmer) = self.rules.stemmer {
                self.stems.insert(&stemmer.stem(word))?;
            }
        }
        Ok(())
    }

    /// Gives the words of one stem one spelling: the known one, or a kept one, or the commonest.
    fn join_forms(&self, counted: &mut CorpusBuilder) -> Result<(), Error> {
        let words = counted.vocabulary().clone();
        let frequencies = document_frequencies(counted.corpus())?;
        let mut forms: Vec<(usize, &str)> = words.iter().enumerate().collect();
        forms.sort_by_cached_key(|&(id, word)| {
            (!self.rules.is_kept(word), Reverse(frequencies[id]))
        });

        let mut stems = self.stems.clone();
        let mut shown_for_stem: Vec<&str> = self.vocabulary.iter().collect();
        let mut spellings = vec![""; words.len()];
        for (id, word) in forms {
            let stem = stems.insert(&self.rules.stem(word))? as usize;
            // The first form of a new stem is the one to show.
            shown_for_stem.resize(stems.len(), word);
            spellings[id] = shown_for_stem[stem];
        }
        Ok(counted.respell(Vocabulary::new(), |id| spellings[id as usize])?)
    }

    /// Drops the words that too many rows of the fit held.
    fn drop_too_common(&mut self, counted: &mut CorpusBuilder, share: f64) -> Result<(), Error> {
        // An update's rows may be few or of one theme, so only a fit bars a word for good.
        let is_first_fit = self.vocabulary.is_empty();
        if is_first_fit && share < 1.0 {
            let before = counted.vocabulary().clone();
            counted.prune(&Pruning::default().max_share(share), |word| self.rules.is_kept(word))?;
            for word in before.iter().filter(|word| counted.vocabulary().id(word).is_none()) {
                self.too_common.insert(&self.rules.stem(word))?;
            }
        } else {
            counted.retain_words(|word| !self.is_too_common(word));
        }
        Ok(())
    }

    fn is_too_common(&self, word: &str) -> bool {
        !self.too_common.is_empty() && self.too_common.id(&self.rules.stem(word)).is_some()
    }

    /// Renumbers the counted words, so that the known ones keep their ids and the new ones follow.
    fn keep_known_ids(&self, counted: &mut CorpusBuilder) -> Result<(), Error> {
        if self.vocabulary.is_empty() {
            return Ok(());
        }
        let words = counted.vocabulary().clone();
        Ok(counted.respell(self.vocabulary.clone(), |id| words.word(id).unwrap_or_default())?)
    }

    fn stem_new_words(&mut self) -> Result<(), Error> {
        let Some(stemmer) = self.rules.stemmer else { return Ok(()) };
        for word in self.vocabulary.iter().skip(self.stems.len()) {
            self.stems.insert(&stemmer.stem(word))?;
        }
        Ok(())
    }
}

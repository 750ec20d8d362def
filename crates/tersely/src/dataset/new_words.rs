//! How a lexicon grows.

use rayon::prelude::*;
use tersely_corpus::text::spelling_rank;
use tersely_corpus::{Corpus, CorpusBuilder, DocId, Documents, Pruning, Vocabulary};
use tersely_corpus::{WordId, document_frequencies};
use tersely_numerics::hash;

use super::bags::{Bags, Content, NO_WORDS};
use super::intake::Intake;
use super::lexicon::Lexicon;
use crate::base::Error;
use crate::settings::WordLimits;

impl Lexicon {
    /// Takes in the words of the rows that are within `limits`, and gives their bags, with no embeddings yet.
    /// Without limits it takes in none.
    pub(crate) fn learn(
        &mut self,
        intake: Intake,
        limits: Option<&WordLimits>,
    ) -> Result<Bags<'static>, Error> {
        if let Some(limits) = limits {
            self.rules.ignore_forms(&limits.ignore, intake.counted.vocabulary());
        }
        let contents = self.contents(&intake);
        let mut counted = intake.counted;
        let fingerprints = fingerprints(counted.corpus());

        counted.retain_words(|word| self.rules.counts(word));
        if self.rules.joins_forms() {
            self.join_forms(&mut counted)?;
        }
        counted.sort_words()?;
        self.drop_too_common(&mut counted, limits.map_or(1.0, |limits| limits.max_share))?;
        let unknown_words = self.prune(&mut counted, limits)?;
        self.keep_known_ids(&mut counted)?;

        let (corpus, vocabulary) = counted.finish();
        self.vocabulary = vocabulary;
        self.add_new_keys()?;
        let negations = self.negations();
        Ok(Bags {
            corpus,
            contents,
            negations,
            fingerprints,
            unknown_words,
            digests: intake.digests,
            clauses: intake.clauses.read(self)?,
            changed: Vec::new(),
            vectors: None,
            places_any_text: false,
        })
    }

    /// Leaves out the new words that are beyond `limits`, and gives how many each row loses.
    fn prune(
        &self,
        counted: &mut CorpusBuilder,
        limits: Option<&WordLimits>,
    ) -> Result<Vec<u32>, Error> {
        let rows = 0..counted.corpus().document_count() as DocId;
        let length =
            |counted: &CorpusBuilder, row| counted.corpus().document(row).token_count() as u32;
        let mut lost: Vec<u32> = rows.clone().map(|row| length(counted, row)).collect();
        let is_known = |word: &str| self.vocabulary.id(word).is_some();
        match limits {
            None => counted.retain_words(is_known),
            Some(limits) => {
                let is_safe = |word: &str| self.rules.is_kept(word) || is_known(word);
                counted.prune(&limits.pruning(self.vocabulary.len()), is_safe)?;
            }
        }
        rows.zip(&mut lost).for_each(|(row, lost)| *lost -= length(counted, row));
        Ok(lost)
    }

    fn contents(&self, intake: &Intake) -> Vec<Content> {
        let corpus = intake.counted.corpus();
        let words: Vec<&str> = intake.counted.vocabulary().iter().collect();
        let is_full: Vec<bool> = words.par_iter().map(|word| self.is_full_word(word)).collect();
        let content = |(row, &content): (DocId, &Content)| {
            let has_words = corpus.document(row).words.iter().any(|&word| is_full[word as usize]);
            if has_words && content == Content::Text { Content::Words } else { content }
        };
        (0..).zip(&intake.contents).map(content).collect()
    }

    /// Whether a word counts, and has no id yet.
    pub(crate) fn is_new(&self, word: &str) -> bool {
        self.rules.counts(word) && self.id(word).is_none() && !self.is_too_common(word)
    }

    /// Gives a word an id, if it is new.
    pub(crate) fn add(&mut self, word: &str) -> Result<(), Error> {
        if self.is_new(word) {
            self.vocabulary.insert(word)?;
            if self.rules.joins_forms() {
                self.keys.insert(&self.rules.key(word))?;
            }
        }
        Ok(())
    }

    /// Shows each word in the best of these `forms` of it, which come with the rows that hold them.
    pub(crate) fn respell<'a>(
        &mut self,
        forms: impl Iterator<Item = (&'a str, u64)>,
    ) -> Result<(), Error> {
        let mut best: Vec<Option<(&str, u64)>> = vec![None; self.vocabulary.len()];
        for (form, rows) in forms {
            let Some(id) = self.id(form) else { continue };
            let is_better = |(other, its_rows)| self.rank(form, rows) < self.rank(other, its_rows);
            if best[id as usize].is_none_or(is_better) {
                best[id as usize] = Some((form, rows));
            }
        }
        let mut vocabulary = Vocabulary::new();
        for (shown, best) in self.vocabulary.iter().zip(best) {
            vocabulary.insert(best.map_or(shown, |(form, _)| form))?;
        }
        self.vocabulary = vocabulary;
        Ok(())
    }

    /// Of the forms of a word, that of the lowest rank is shown.
    fn rank<'a>(&self, form: &'a str, rows: u64) -> impl Ord + use<'a> {
        (!self.rules.is_kept(form), spelling_rank(form, rows), form.len(), form)
    }

    /// Gives the words of one key one spelling: the known one, or a kept one, or the commonest.
    fn join_forms(&self, counted: &mut CorpusBuilder) -> Result<(), Error> {
        let vocabulary = counted.vocabulary().clone();
        let words: Vec<&str> = vocabulary.iter().collect();
        let frequencies = document_frequencies(counted.corpus())?;
        let rank = |id: usize| self.rank(words[id], frequencies[id].into());

        let mut keys = self.keys.clone();
        let own_keys: Vec<_> = words.par_iter().map(|word| self.rules.key(word)).collect();
        let key_ids = own_keys.iter().map(|key| keys.insert(key).map(|id| id as usize));
        let key_ids: Vec<usize> = key_ids.collect::<Result<_, _>>()?;
        let mut best_forms: Vec<Option<usize>> = vec![None; keys.len()];
        for (id, &key) in key_ids.iter().enumerate() {
            if best_forms[key].is_none_or(|best| rank(id) < rank(best)) {
                best_forms[key] = Some(id);
            }
        }

        let shown = |id: WordId| {
            let key = key_ids[id as usize];
            let best = best_forms[key].unwrap_or(id as usize);
            self.vocabulary.word(key as WordId).unwrap_or(words[best])
        };
        Ok(counted.respell(Vocabulary::new(), shown)?)
    }

    /// Drops the words that too many rows of the fit held.
    fn drop_too_common(&mut self, counted: &mut CorpusBuilder, share: f64) -> Result<(), Error> {
        // An update's rows may be few or of one theme, so only a fit bars a word for good.
        let is_first_fit = self.vocabulary.is_empty();
        if is_first_fit && share < 1.0 {
            let before = counted.vocabulary().clone();
            counted.prune(&Pruning::default().max_share(share), |word| self.rules.is_kept(word))?;
            for word in before.iter().filter(|word| counted.vocabulary().id(word).is_none()) {
                self.too_common.insert(&self.rules.key(word))?;
            }
        } else {
            counted.retain_words(|word| !self.is_too_common(word));
        }
        Ok(())
    }

    pub(super) fn is_too_common(&self, word: &str) -> bool {
        !self.too_common.is_empty() && self.too_common.id(&self.rules.key(word)).is_some()
    }

    /// Renumbers the counted words, so that the known ones keep their ids and the new ones follow.
    fn keep_known_ids(&self, counted: &mut CorpusBuilder) -> Result<(), Error> {
        if self.vocabulary.is_empty() {
            return Ok(());
        }
        let words = counted.vocabulary().clone();
        Ok(counted.respell(self.vocabulary.clone(), |id| words.word(id).unwrap_or_default())?)
    }

    fn add_new_keys(&mut self) -> Result<(), Error> {
        if !self.rules.joins_forms() {
            return Ok(());
        }
        let new_words: Vec<&str> = self.vocabulary.iter().skip(self.keys.len()).collect();
        let keys: Vec<_> = new_words.par_iter().map(|word| self.rules.key(word)).collect();
        for key in keys {
            self.keys.insert(&key)?;
        }
        Ok(())
    }
}

/// A hash of each bag.
fn fingerprints(corpus: &Corpus) -> Vec<u64> {
    let fingerprint = |row| {
        let entries = corpus.document(row).iter();
        entries.fold(NO_WORDS, |sum, (word, count)| {
            hash(sum, u64::from(word) << u32::BITS | u64::from(count))
        })
    };
    (0..corpus.document_count() as DocId).into_par_iter().map(fingerprint).collect()
}

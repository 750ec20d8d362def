//! The words that a model knows.

use tersely_corpus::{Vocabulary, WordId};

use super::gloss::IdleGlossaries;
use crate::text::{TextRules, WordKind};

/// The words that a model knows, and those that it leaves out on purpose.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Lexicon {
    pub(crate) rules: TextRules,
    /// Each word in its commonest spelling.
    pub(crate) vocabulary: Vocabulary,
    /// The key of each word, under its id. Empty if the rules join no forms.
    pub(crate) keys: Vocabulary,
    /// The words that the fit dropped as too common, or their keys. No update learns them.
    pub(crate) too_common: Vocabulary,
    pub(super) glossaries: IdleGlossaries,
}

impl Lexicon {
    /// One with no word yet.
    pub(crate) fn new(rules: TextRules) -> Self {
        Self::of_words(rules, Vocabulary::new(), Vocabulary::new(), Vocabulary::new())
    }

    pub(crate) fn of_words(
        rules: TextRules,
        vocabulary: Vocabulary,
        keys: Vocabulary,
        too_common: Vocabulary,
    ) -> Self {
        Self { rules, vocabulary, keys, too_common, glossaries: IdleGlossaries::default() }
    }

    /// Whether a word is more than a stop word or a negation.
    pub(super) fn is_full_word(&self, word: &str) -> bool {
        match self.rules.kind(word) {
            WordKind::Ordinary | WordKind::Kept => true,
            WordKind::Negation => false,
            WordKind::Dropped => self.vocabulary.id(word).is_some(),
        }
    }

    /// The ids of the words that are negations, in order.
    pub(super) fn negations(&self) -> Vec<WordId> {
        let listed = self.rules.saved().negations.iter();
        let mut ids: Vec<WordId> = listed.filter_map(|word| self.id(word)).collect();
        ids.retain(|&id| self.vocabulary.word(id).is_some_and(|word| self.is_negation(word)));
        ids.sort_unstable();
        ids
    }

    pub(crate) fn is_negation(&self, word: &str) -> bool {
        self.rules.kind(word) == WordKind::Negation
    }

    /// The id of a word, or of another form of it.
    #[inline]
    pub(crate) fn id(&self, word: &str) -> Option<WordId> {
        self.vocabulary.id(word).or_else(|| {
            let may_be_form = self.rules.joins_forms() && self.rules.counts(word);
            may_be_form.then(|| self.keys.id(&self.rules.key(word)))?
        })
    }

    /// The id of a word that the settings name.
    pub(crate) fn named(&self, word: &str) -> Option<WordId> {
        self.id(word).or_else(|| self.rules.find(&self.vocabulary, word))
    }
}

//! The part of a model's header that says how a text becomes words.

use serde::{Deserialize, Serialize};
use tersely_corpus::Vocabulary;
use tersely_corpus::clean::{Boilerplate, Cleaner, NonAnswers, Step};
use tersely_corpus::text::{Stemmer, StopList};

use crate::base::FormatError;
use crate::dataset::Lexicon;
use crate::text::{RULES, SavedRules, TextRules};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Text {
    pub(super) analyzer: Option<String>,
    pub(super) rules: u32,
    /// The steps that clean a text before it is split.
    pub(super) cleaning: Vec<String>,
    #[serde(default)]
    pub(super) boilerplate: Boilerplate,
    #[serde(default)]
    pub(super) non_answers: NonAnswers,
    pub(super) has_tokens: bool,
    pub(super) language: Option<String>,
    #[serde(default)]
    pub(super) other_languages: Vec<String>,
    pub(super) stop_words: StopList,
    #[serde(default)]
    pub(super) negations: StopList,
    pub(super) keep: Vec<String>,
    pub(super) stemmer: Option<String>,
    pub(super) stems: Vocabulary,
    pub(super) too_common: Vocabulary,
}

impl Text {
    pub(super) fn of(lexicon: &Lexicon) -> Self {
        let (rules, cleaner) = (lexicon.rules.saved().clone(), &lexicon.rules.splitter.cleaner);
        let mut languages = rules.languages.into_iter();
        Self {
            analyzer: rules.analyzer,
            rules: rules.version,
            cleaning: cleaner.steps().iter().map(Step::to_string).collect(),
            boilerplate: cleaner.boilerplate().clone(),
            non_answers: cleaner.non_answers().clone(),
            has_tokens: rules.has_tokens,
            language: languages.next(),
            other_languages: languages.collect(),
            stop_words: rules.stop_list,
            negations: rules.negations,
            keep: rules.keep,
            stemmer: rules.stemmer.map(|stemmer| stemmer.language().into()),
            stems: lexicon.keys.clone(),
            too_common: lexicon.too_common.clone(),
        }
    }

    /// A step that this version does not know must have been refused before.
    pub(super) fn into_lexicon(self, vocabulary: Vocabulary) -> Result<Lexicon, FormatError> {
        FormatError::require((1..=RULES).contains(&self.rules), "the text rules are unknown")?;
        FormatError::require(!vocabulary.is_empty(), "there are no words")?;
        let steps: Vec<Step> = self.cleaning.iter().filter_map(|name| Step::named(name)).collect();
        let cleaner = Cleaner::new(&steps)
            .with_boilerplate(self.boilerplate)
            .with_non_answers(self.non_answers);
        let saved = SavedRules {
            analyzer: self.analyzer,
            version: self.rules,
            has_tokens: self.has_tokens,
            languages: self.language.into_iter().chain(self.other_languages).collect(),
            stop_list: self.stop_words,
            negations: self.negations,
            keep: self.keep,
            stemmer: self.stemmer.as_deref().map(known_stemmer).transpose()?,
        };
        let rules = TextRules::new(saved, cleaner);

        let keys = if rules.joins_forms() { vocabulary.len() } else { 0 };
        FormatError::require(self.stems.len() == keys, "the words and their stems do not match")?;
        Ok(Lexicon::of_words(rules, vocabulary, self.stems, self.too_common))
    }
}

fn known_stemmer(language: &str) -> Result<Stemmer, FormatError> {
    Stemmer::for_language(language).ok_or_else(|| FormatError::invalid("the stemmer is unknown"))
}

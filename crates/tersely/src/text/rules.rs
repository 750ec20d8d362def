//! Which words of a text count.

use std::borrow::Cow;

use tersely_corpus::text::{Stemmer, StopList, normalize};
use tersely_corpus::{CorpusBuilder, Vocabulary, WordId, document_frequencies};

use crate::base::Error;
use crate::settings::{Stemming, StopWords, WordConfig, stemmer};

/// The version of the rules by which a text becomes words. A model keeps those that it was fitted with.
pub(crate) const RULES: u32 = 1;

/// The language of texts that show no clear one.
const USUAL_LANGUAGE: &str = "en";

/// How a model reads a text, the same way in its fit and ever after.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct TextRules {
    pub(crate) version: u32,
    /// The name of the caller's own analyzer, if the fit had one.
    pub(crate) analyzer: Option<String>,
    /// Whether the words were a caller's own tokens, which keep their case and may be lone characters.
    pub(crate) has_tokens: bool,
    /// The language whose stop list was picked automatically.
    pub(crate) language: Option<String>,
    pub(crate) stop_list: StopList,
    /// Words that count even if they are lone characters.
    pub(crate) keep: Vec<String>,
    pub(crate) stemmer: Option<Stemmer>,
}

impl TextRules {
    /// The rules for a fit of the rows that were `counted`.
    pub(crate) fn new(
        config: &WordConfig,
        counted: &CorpusBuilder,
        has_tokens: bool,
        analyzer: Option<String>,
    ) -> Result<Self, Error> {
        let (language, mut stop_list) = match &config.stop_words {
            Some(StopWords::List(list)) => (None, list.clone()),
            None if has_tokens => (None, StopList::new()),
            Some(StopWords::Auto) | None => {
                let language = detect_language(counted)?;
                (Some(language), StopList::for_language(language).unwrap_or_default())
            }
        };
        stop_list.extend(&config.ignore);
        for word in &config.never_dropped {
            stop_list.remove(word);
        }
        let stemmer = match (config.stemming, language) {
            (Stemming::Off, _) => None,
            (Stemming::With(stemmer), _) => Some(stemmer),
            (Stemming::Auto, Some(language)) => Some(stemmer(language)?),
            (Stemming::Auto, None) => Some(stemmer(detect_language(counted)?)?),
        };
        Ok(Self {
            version: RULES,
            analyzer,
            has_tokens,
            language: language.map(str::to_owned),
            stop_list,
            keep: config.never_dropped.clone(),
            stemmer,
        })
    }

    /// Leaves out every form that the `ignored` words have among `words`.
    pub(crate) fn ignore_forms(&mut self, ignored: &[String], words: &Vocabulary) {
        if self.stemmer.is_none() || ignored.is_empty() {
            return;
        }
        let stems: Vec<_> = ignored.iter().map(|word| self.stem(word)).collect();
        let is_form = |word: &&str| stems.contains(&self.stem(word)) && !self.is_kept(word);
        let forms: Vec<&str> = words.iter().filter(is_form).collect();
        self.stop_list.extend(forms);
    }

    /// Whether a word is more than a stop word or a lone character.
    pub(crate) fn counts(&self, word: &str) -> bool {
        if self.stop_list.contains(&self.spelling(word)) {
            return false;
        }
        self.has_tokens || !StopList::is_lone_character(word) || self.is_kept(word)
    }

    pub(crate) fn is_kept(&self, word: &str) -> bool {
        !self.keep.is_empty() && self.keep.contains(&self.spelling(word).into_owned())
    }

    /// The word's stem, or without a stemmer the word itself.
    pub(crate) fn stem<'a>(&self, word: &'a str) -> Cow<'a, str> {
        self.stemmer.map_or(word.into(), |stemmer| stemmer.stem(word))
    }

    /// The id among `words` of a word that the settings name.
    pub(crate) fn find(&self, words: &Vocabulary, word: &str) -> Option<WordId> {
        words.id(word).or_else(|| {
            let position = words.iter().position(|own| self.spelling(own) == word)?;
            Some(position as WordId)
        })
    }

    /// A word as the settings spell it. A caller's own tokens keep their case, so they are folded here.
    fn spelling<'a>(&self, word: &'a str) -> Cow<'a, str> {
        if self.has_tokens { normalize(word).into() } else { word.into() }
    }
}

fn detect_language(counted: &CorpusBuilder) -> Result<&'static str, Error> {
    let frequencies = document_frequencies(counted.corpus())?;
    let rows_with = |word: &str| match counted.vocabulary().id(word) {
        Some(id) => u64::from(frequencies[id as usize]),
        None => 0,
    };
    let total = frequencies.iter().copied().map(u64::from).sum();
    Ok(StopList::detect_language(rows_with, total).unwrap_or(USUAL_LANGUAGE))
}

//! Choosing the stop words and the stemmer of a first fit.

use tersely_corpus::text::{Languages, Stemmer, StopList};
use tersely_corpus::{CorpusBuilder, Documents};

use super::rules::SavedRules;
use super::splitter::RULES;
use crate::base::Error;
use crate::settings::{Stemming, StopWords, WordConfig, stemmer};

/// The language of texts that show no clear one.
const USUAL_LANGUAGE: &str = "en";

/// In more English texts than this, each form is common enough to stand alone, and stemming lowers the scores.
const MOST_STEMMED_ENGLISH_ROWS: usize = 100_000;

/// Who split the rows into words.
pub(crate) struct Origin {
    pub(crate) has_tokens: bool,
    pub(crate) analyzer: Option<String>,
}

impl SavedRules {
    /// The rules for a fit of the rows that were `counted`.
    pub(crate) fn choose(
        config: &WordConfig,
        counted: &CorpusBuilder,
        Origin { has_tokens, analyzer }: Origin,
    ) -> Result<Self, Error> {
        let detected = Languages::detect(counted.corpus(), counted.vocabulary())?;
        let (mut stop_list, picked) = match &config.stop_words {
            Some(StopWords::List(list)) => (list.clone(), &[][..]),
            None if has_tokens => (StopList::new(), &[][..]),
            _ if detected.codes().is_empty() => (StopList::english(), &[USUAL_LANGUAGE][..]),
            _ => (detected.stop_list(), detected.codes()),
        };
        let known = match &config.stop_words {
            Some(StopWords::List(list)) if detected.codes().is_empty() => language_of(list),
            _ => detected.codes().to_vec(),
        };
        for word in &config.ignore {
            stop_list.insert(word);
        }
        for word in &config.never_dropped {
            stop_list.remove(word);
        }

        let is_large = counted.corpus().document_count() > MOST_STEMMED_ENGLISH_ROWS;
        let stemmer = match (config.stemming, known.as_slice()) {
            (Stemming::With(stemmer), _) => Some(stemmer),
            (Stemming::Auto, known) => Some(stemmer(known.first().unwrap_or(&USUAL_LANGUAGE))?),
            (Stemming::IfKnown, ["en"]) if is_large => None,
            (Stemming::IfKnown, [language]) if !has_tokens => Stemmer::for_language(language),
            (Stemming::IfKnown | Stemming::Off, _) => None,
        };
        Ok(Self {
            version: RULES,
            analyzer,
            has_tokens,
            languages: picked.iter().map(|&code| code.to_owned()).collect(),
            stop_list,
            negations: if has_tokens { StopList::new() } else { negations_of(&known) },
            keep: config.never_dropped.clone(),
            stemmer,
        })
    }
}

/// The language of a list that the user gave, if it shows one.
fn language_of(list: &StopList) -> Vec<&'static str> {
    let total = list.iter().len() as u64;
    Vec::from_iter(StopList::detect_language(|word| list.contains(word).into(), total))
}

/// The negations of `languages`, or of every language if none is known.
fn negations_of(languages: &[&str]) -> StopList {
    let mut all = StopList::new();
    for code in
        StopList::languages().filter(|code| languages.is_empty() || languages.contains(code))
    {
        StopList::negations(code).iter().for_each(|word| all.insert(word));
    }
    all
}

//! The resolved settings about words.

use tersely_corpus::clean::{Cleaner, Step};
use tersely_corpus::text::Stemmer;

use super::choices::StopWords;
use super::cleaning::Cleaning;
use super::table::Builder;
use crate::base::Error;

/// Which words of a text count, as far as that is known before the texts are.
#[derive(Debug, Clone)]
pub(crate) struct WordConfig {
    /// It has learned no boilerplate yet.
    pub(crate) cleaner: Cleaner,
    /// `None` leaves a caller's own tokens alone, and is automatic for texts.
    pub(crate) stop_words: Option<StopWords>,
    pub(crate) stemming: Stemming,
    pub(crate) ignore: Vec<String>,
    pub(crate) keep: Vec<String>,
    /// Those and the seed words.
    pub(crate) never_dropped: Vec<String>,
}

impl Builder {
    pub(super) fn word_config(&self) -> Result<WordConfig, Error> {
        Ok(WordConfig {
            cleaner: self.cleaner()?,
            stop_words: self.stop_words.clone(),
            stemming: self.stemming()?,
            ignore: self.ignore.clone(),
            keep: self.keep.clone(),
            never_dropped: self.kept_words(),
        })
    }

    fn cleaner(&self) -> Result<Cleaner, Error> {
        let steps = match &self.clean {
            Some(cleaning) => cleaning.steps(),
            None if self.is_paper() => &[],
            None => Step::ALL,
        };
        let kept = self.kept_words();
        let cleaner = Cleaner::new(steps).with_kept_handles(kept.clone());
        if !steps.contains(&Step::NonAnswers) {
            let context = "a fit without the cleaning step non-answers".into();
            let unused = Error::Inapplicable { name: "non_answers", context };
            return if self.non_answers.is_empty() { Ok(cleaner) } else { Err(unused) };
        }
        let mut non_answers = cleaner.non_answers().clone();
        kept.iter().for_each(|word| non_answers.remove(word));
        self.non_answers.iter().for_each(|text| non_answers.insert(text));
        Ok(cleaner.with_non_answers(non_answers))
    }

    /// Refuses the settings that would clean rows which their caller splits into words.
    pub(crate) fn validate_own_tokens(&self) -> Result<(), Error> {
        let name = match &self.clean {
            Some(Cleaning::Only(steps)) if !steps.is_empty() => "clean",
            _ if !self.non_answers.is_empty() => "non_answers",
            _ => return Ok(()),
        };
        Err(Error::Inapplicable { name, context: "tokens, counts or an analyzer".into() })
    }

    fn stemming(&self) -> Result<Stemming, Error> {
        Ok(match self.stem.as_deref() {
            None if self.is_paper() => Stemming::Off,
            None => Stemming::IfKnown,
            Some("none") => Stemming::Off,
            Some("auto") => Stemming::Auto,
            Some(language) => Stemming::With(stemmer(language)?),
        })
    }
}

/// Whether the forms of a word count as one.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Stemming {
    Off,
    /// In the language of the texts, if that is clear and has a stemmer.
    IfKnown,
    /// In the language of the texts, which must have one.
    Auto,
    With(Stemmer),
}

/// The stemmer of `language`, or an error that lists the languages that have one.
pub(crate) fn stemmer(language: &str) -> Result<Stemmer, Error> {
    Stemmer::for_language(language).ok_or_else(|| {
        let known = Stemmer::languages().collect::<Vec<_>>().join(", ");
        let context = format!("the language {language:?}, only to {known}");
        Error::Inapplicable { name: "stem", context }
    })
}

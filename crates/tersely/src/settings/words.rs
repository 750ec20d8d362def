//! The resolved settings about words.

use tersely_corpus::text::Stemmer;

use super::choices::StopWords;
use super::table::Builder;
use crate::base::Error;

/// Which words of a text count, as far as that is known before the texts are.
#[derive(Debug, Clone)]
pub(crate) struct WordConfig {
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
            stop_words: self.stop_words.clone(),
            stemming: Stemming::new(self.stem.as_deref())?,
            ignore: self.ignore.clone(),
            keep: self.keep.clone(),
            never_dropped: self.kept_words(),
        })
    }
}

/// Whether the forms of a word count as one.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Stemming {
    Off,
    /// In the language of the texts.
    Auto,
    With(Stemmer),
}

impl Stemming {
    fn new(language: Option<&str>) -> Result<Self, Error> {
        Ok(match language {
            None => Self::Off,
            Some("auto") => Self::Auto,
            Some(language) => Self::With(stemmer(language)?),
        })
    }
}

/// The stemmer of `language`, or an error that lists the languages that have one.
pub(crate) fn stemmer(language: &str) -> Result<Stemmer, Error> {
    Stemmer::for_language(language).ok_or_else(|| {
        let known = Stemmer::languages().collect::<Vec<_>>().join(", ");
        let context = format!("the language {language:?}, only to {known}");
        Error::Inapplicable { name: "stem", context }
    })
}

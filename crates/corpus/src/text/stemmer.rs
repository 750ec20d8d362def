//! One stem for the forms of a word.

use std::borrow::Cow;

use rust_stemmers::Algorithm;

const ALGORITHMS: [(&str, Algorithm); 18] = [
    ("ar", Algorithm::Arabic),
    ("da", Algorithm::Danish),
    ("de", Algorithm::German),
    ("el", Algorithm::Greek),
    ("en", Algorithm::English),
    ("es", Algorithm::Spanish),
    ("fi", Algorithm::Finnish),
    ("fr", Algorithm::French),
    ("hu", Algorithm::Hungarian),
    ("it", Algorithm::Italian),
    ("nl", Algorithm::Dutch),
    ("no", Algorithm::Norwegian),
    ("pt", Algorithm::Portuguese),
    ("ro", Algorithm::Romanian),
    ("ru", Algorithm::Russian),
    ("sv", Algorithm::Swedish),
    ("ta", Algorithm::Tamil),
    ("tr", Algorithm::Turkish),
];

/// The Snowball stemmer of one language.
///
/// ```
/// let stemmer = tersely_corpus::text::Stemmer::for_language("English").ok_or("no stemmer")?;
/// assert_eq!(stemmer.stem("declined"), stemmer.stem("declines"));
/// # Ok::<(), &str>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stemmer {
    index: usize,
}

impl Stemmer {
    /// The stemmer for an ISO 639-1 code such as `de`, or an English name such as `German`.
    pub fn for_language(language: &str) -> Option<Self> {
        let code = super::language::code_of(language);
        ALGORITHMS.iter().position(|(known, _)| *known == code).map(|index| Self { index })
    }

    /// The codes that [`for_language`](Self::for_language) knows.
    pub fn languages() -> impl Iterator<Item = &'static str> {
        ALGORITHMS.iter().map(|(code, _)| *code)
    }

    /// The code of its language.
    pub fn language(self) -> &'static str {
        ALGORITHMS[self.index].0
    }

    /// The stem of a normalised word. Tags, numbers and names such as `node.js` stay whole.
    pub fn stem(self, word: &str) -> Cow<'_, str> {
        if word.contains(|c: char| c.is_ascii() && !c.is_ascii_alphabetic()) {
            return word.into();
        }
        rust_stemmers::Stemmer::create(ALGORITHMS[self.index].1).stem(word)
    }
}

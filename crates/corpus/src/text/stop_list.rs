//! Words that say nothing about a topic.

use std::collections::BTreeSet;

use super::tokenizer::is_ideograph;
use super::{WordTokenizer, normalize};
use crate::Tokenizer;

/// Our own list. The usual ones drop words such as `top`, `up` and `back`, which carry the meaning
/// of many support questions, and keep contractions.
const ENGLISH: &str = include_str!("english.txt");

/// The languages that can be detected, and asked for by name.
const LANGUAGES: [(&str, &str); 29] = [
    ("ar", "arabic"),
    ("ca", "catalan"),
    ("cs", "czech"),
    ("da", "danish"),
    ("de", "german"),
    ("el", "greek"),
    ("en", "english"),
    ("es", "spanish"),
    ("fa", "persian"),
    ("fi", "finnish"),
    ("fr", "french"),
    ("he", "hebrew"),
    ("hi", "hindi"),
    ("hu", "hungarian"),
    ("id", "indonesian"),
    ("it", "italian"),
    ("ja", "japanese"),
    ("ko", "korean"),
    ("nl", "dutch"),
    ("no", "norwegian"),
    ("pl", "polish"),
    ("pt", "portuguese"),
    ("ro", "romanian"),
    ("ru", "russian"),
    ("sv", "swedish"),
    ("th", "thai"),
    ("tr", "turkish"),
    ("uk", "ukrainian"),
    ("zh", "chinese"),
];

/// The code of a language that is given by its code or its English name.
pub(super) fn code_of(language: &str) -> String {
    let language = language.to_lowercase();
    LANGUAGES
        .iter()
        .find(|(_, name)| *name == language)
        .map_or(language, |(code, _)| (*code).to_owned())
}

/// The share of words that a language's list must cover for it to be detected.
const LEAST_COVERAGE: f64 = 0.04;

/// A set of words to leave out. Entries are tokenised as texts are, so `Wi-Fi` lists `wi` and `fi`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct StopList {
    words: BTreeSet<String>,
}

impl StopList {
    /// A list that stops nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// The built-in English list.
    pub fn english() -> Self {
        ENGLISH.split_whitespace().collect()
    }

    /// The built-in list for an ISO 639-1 code such as `de`, or an English name such as `German`.
    pub fn for_language(language: &str) -> Option<Self> {
        match code_of(language).as_str() {
            "en" => Some(Self::english()),
            code => Some(stop_words::lookup(code)?.iter().collect()),
        }
    }

    /// The codes that [`for_language`](Self::for_language) knows.
    pub fn languages() -> impl Iterator<Item = &'static str> {
        stop_words::available_languages().iter().copied()
    }

    /// The language whose list covers most of a corpus, given how often each normalised word
    /// occurs. Text with few stop words of any language, such as search queries, gives `None`.
    pub fn detect_language(count_of: impl Fn(&str) -> u64, total: u64) -> Option<&'static str> {
        let coverage = |code| {
            let list = Self::for_language(code).unwrap_or_default();
            let words = list.iter().filter(|word| !Self::is_lone_character(word));
            let counts: Vec<u64> = words.map(&count_of).collect();
            // One frequent word, such as "die" or "chat", is no sign of a language.
            counts.iter().sum::<u64>() - counts.iter().max().unwrap_or(&0)
        };
        let (covered, code) = LANGUAGES.iter().map(|&(code, _)| (coverage(code), code)).max()?;
        (covered as f64 > LEAST_COVERAGE * total as f64).then_some(code)
    }

    /// Reads a list from the text of a file: words separated by white space or commas. A line that
    /// begins with `# ` is a comment.
    pub fn parse(text: &str) -> Self {
        let lines = text.lines().filter(|line| !line.starts_with("# "));
        lines.flat_map(|line| line.split(|c: char| c.is_whitespace() || c == ',')).collect()
    }

    /// Whether the normalised `word` is listed.
    pub fn contains(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    /// Takes `word` off the list.
    pub fn remove(&mut self, word: &str) {
        self.words.remove(&normalize(word));
    }

    /// The words, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.words.iter().map(String::as_str)
    }

    /// Whether `word` is a lone letter or digit, which rarely tells a topic. A Chinese character or
    /// Korean syllable is a word in its own right.
    pub fn is_lone_character(word: &str) -> bool {
        let mut chars = word.chars();
        let is_word = |c| is_ideograph(c) || ('가'..='힣').contains(&c);
        chars.next().is_some_and(|c| !is_word(c)) && chars.next().is_none()
    }
}

impl<S: AsRef<str>> Extend<S> for StopList {
    fn extend<I: IntoIterator<Item = S>>(&mut self, words: I) {
        for entry in words {
            WordTokenizer::new().tokenize(entry.as_ref(), &mut |word| {
                self.words.insert(word.to_owned());
            });
        }
    }
}

impl<S: AsRef<str>> FromIterator<S> for StopList {
    fn from_iter<I: IntoIterator<Item = S>>(words: I) -> Self {
        let mut list = Self::new();
        list.extend(words);
        list
    }
}

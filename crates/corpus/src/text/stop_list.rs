//! Words that say nothing about a topic.

use std::collections::BTreeSet;

use super::detection::main_language;
use super::language::{Language, code_of};
use super::scripts::{is_half_of_flag, is_hangul, is_ideograph};
use super::{WordTokenizer, normalize};
use crate::Tokenizer;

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
        Self::for_language("en").unwrap_or_default()
    }

    /// The built-in list for an ISO 639-1 code such as `de`, or an English name such as `German`.
    /// It holds none of the language's [negations](Self::negations).
    pub fn for_language(language: &str) -> Option<Self> {
        let code = code_of(language);
        let entries = match Language::with_code(&code) {
            Some(language) => language.stop_words(),
            None => stop_words::lookup(&code)?.to_vec(),
        };
        let mut list = Self::of_single_words(&entries);
        let negations = Self::negations(&code);
        list.words.retain(|word| !negations.contains(word));
        Some(list)
    }

    /// The words by which a language says "not". They change the meaning of a text, but are no topic
    /// on their own. The list is empty for a language whose negations are not known.
    pub fn negations(language: &str) -> Self {
        let language = Language::with_code(&code_of(language));
        language.map_or_else(Self::new, |language| Self::of_single_words(&language.negations))
    }

    /// An entry of several words stays whole, since its parts may be what a text is about.
    fn of_single_words(entries: &[&str]) -> Self {
        let mut words = BTreeSet::new();
        for entry in entries {
            let mut parts = Vec::new();
            WordTokenizer::new().tokenize(entry, &mut |part| parts.push(part.to_owned()));
            if parts.len() == 1 {
                words.extend(parts);
            } else if !entry.contains(' ') {
                words.insert(normalize(entry));
            }
        }
        Self { words }
    }

    /// The codes that [`for_language`](Self::for_language) knows.
    pub fn languages() -> impl Iterator<Item = &'static str> {
        stop_words::available_languages().iter().copied()
    }

    /// The language whose list covers most of a corpus, given how often each normalised word
    /// occurs. Text with few stop words of any language, such as search queries, gives `None`.
    pub fn detect_language(count_of: impl Fn(&str) -> u64, total: u64) -> Option<&'static str> {
        main_language(&count_of, total)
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

    pub(super) fn merge(&mut self, other: Self) {
        self.words.extend(other.words);
    }

    /// Lists `word` exactly as it is, where [`extend`](Self::extend) would split and normalise it.
    pub fn insert(&mut self, word: impl Into<String>) {
        self.words.insert(word.into());
    }

    /// Takes `word` off the list, as it is and as normalised.
    pub fn remove(&mut self, word: &str) {
        self.words.remove(word);
        self.words.remove(&normalize(word));
    }

    /// The words, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.words.iter().map(String::as_str)
    }

    /// Whether `word` is a lone letter, digit or symbol, which rarely tells a topic. A Chinese character or
    /// Korean syllable is a word in its own right.
    pub fn is_lone_character(word: &str) -> bool {
        let mut chars = word.chars();
        match (chars.next(), chars.next()) {
            (Some(only), None) => !is_ideograph(only) && !is_hangul(only),
            (Some(first), Some(_)) => is_half_of_flag(first),
            (None, _) => false,
        }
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

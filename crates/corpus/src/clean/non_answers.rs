//! Texts that stand where an answer should be.

use super::digests::Digests;
use super::{Cleaned, Step};
use crate::digest::Digest;
use crate::text::language::Language;
use crate::text::word_key;

/// A text that was joined from several columns may hold this many non-answers.
const MOST_IN_A_ROW: usize = 4;
/// Spaces and punctuation may make a text this many times as long as the listed one.
const SLACK: usize = 2;
/// A part of a spaced abbreviation, as of `n. a.`, with its space.
const MOST_INITIAL_BYTES: usize = 3;
/// What people type into a field that must not be empty.
const FILLERS: &str = "-‐–—_.,;:/\\?!*…·•'\"()[]~+=#。、？！－ー";

/// Whole texts that say nothing, such as `n/a` or `no comment`, whatever their case and punctuation.
///
/// A text of punctuation alone is always one, and a blank text never. The list holds only hashes.
///
/// ```
/// use tersely_corpus::clean::NonAnswers;
///
/// let mut list = NonAnswers::built_in();
/// list.insert("Survey abandoned");
/// assert!(list.contains("Keine Angabe.") && list.contains("[survey abandoned]"));
/// assert!(!list.contains("Nobody would answer"));
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct NonAnswers {
    texts: Digests,
    /// Their first words, by which most other texts are soon told apart.
    starts: Digests,
    /// The bytes of the longest.
    longest: usize,
}

impl NonAnswers {
    /// The usual ones of every language that can be detected.
    pub fn built_in() -> Self {
        let mut list = Self::default();
        for text in Language::all().iter().flat_map(|language| &language.non_answers) {
            list.insert(text);
        }
        list
    }

    /// Lists `text`.
    pub fn insert(&mut self, text: &str) {
        let mut digest = Digest::EMPTY;
        for word in text.split_whitespace() {
            self.starts.insert(digest);
            digest = with_word(digest, word);
        }
        self.texts.insert(digest);
        self.longest = self.longest.max(text.len());
    }

    /// Takes `text` off the list.
    pub fn remove(&mut self, text: &str) {
        self.texts.remove(digest_of(text));
    }

    /// Whether `text` is a non-answer.
    pub fn contains(&self, text: &str) -> bool {
        let text = text.trim();
        if text.chars().all(|c| c.is_whitespace() || FILLERS.contains(c)) {
            return !text.is_empty();
        }
        text.len() <= self.longest.saturating_mul(SLACK) && self.is_made_of(text, MOST_IN_A_ROW)
    }

    /// Leaves nothing of a non-answer, and any other text as it is.
    pub(super) fn strip<'a>(&self, text: &'a str) -> Cleaned<'a> {
        let mut cleaned = Cleaned::unchanged(text);
        if self.contains(text) {
            let bare = text.trim().trim_end_matches(['.', '!']);
            cleaned.note(Step::NonAnswers, if bare.is_empty() { text } else { bare });
            cleaned.text = String::new().into();
        }
        cleaned
    }

    /// Whether `text` is up to `most` listed texts, one after the other.
    fn is_made_of(&self, text: &str, most: usize) -> bool {
        let mut digest = Digest::EMPTY;
        let mut rest = text;
        for word in text.split_inclusive(char::is_whitespace) {
            digest = with_word(digest, word);
            rest = &rest[word.len()..];
            let is_listed = self.texts.contains(digest);
            if is_listed && (rest.is_empty() || (most > 1 && self.is_made_of(rest, most - 1))) {
                return true;
            }
            if !self.starts.contains(digest) && word.len() > MOST_INITIAL_BYTES {
                break;
            }
        }
        false
    }
}

fn digest_of(text: &str) -> Digest {
    text.split_whitespace().fold(Digest::EMPTY, with_word)
}

/// Adds all but the spaces and punctuation, so that `n/a`, `N.A.` and `na` are the same.
fn with_word(digest: Digest, word: &str) -> Digest {
    if word.is_ascii() {
        let letters = word.bytes().filter(u8::is_ascii_alphanumeric);
        return letters.fold(digest, |digest, letter| digest.then(letter.to_ascii_lowercase()));
    }
    let is_filler = |c: char| if c.is_ascii() { !c.is_alphanumeric() } else { FILLERS.contains(c) };
    let bare = word.trim().trim_matches(is_filler);
    word_key(bare, None).chars().filter(|&c| !is_filler(c)).fold(digest, Digest::then)
}

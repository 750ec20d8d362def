//! Texts as runs of words, with what is needed to spell a run again.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::WordRole;
use super::privacy::{MOST_DIGITS, digit_count, is_private, may_be_private};
use crate::text::WordTokenizer;
use crate::text::scripts::{is_unspaced, is_word_part};

/// What may stand between two words of a phrase is no longer than a space and a particle.
const MOST_GAP_BYTES: usize = 10;
/// The parts of a telephone number are at most this far apart, as in `(555) 123`.
const MOST_BYTES_WITHIN_NUMBER: usize = 3;

/// What a word may do in a phrase. The forms of one word have the same key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Content { key: usize },
    Negation { key: usize },
    Filler,
    Barred,
}

impl Kind {
    pub(super) fn key(self) -> Option<usize> {
        match self {
            Self::Content { key } | Self::Negation { key } => Some(key),
            Self::Filler | Self::Barred => None,
        }
    }
}

/// One word of a text.
#[derive(Debug, Clone)]
pub(super) struct Token {
    pub(super) kind: Kind,
    /// Whether a phrase may run on to it from the word before.
    pub(super) runs_on: bool,
    span: Range<usize>,
}

#[derive(Debug, Clone)]
pub(super) struct Text<'a> {
    given: &'a str,
    normal: String,
    pub(super) tokens: Vec<Token>,
    /// The keys of its words, each once.
    pub(super) keys: Vec<usize>,
    /// Whether an earlier text has the same words.
    pub(super) is_copy: bool,
}

/// All the texts, and what their words are.
#[derive(Debug, Clone)]
pub(super) struct Texts<'a> {
    pub(super) texts: Vec<Text<'a>>,
    /// The texts that are no copies.
    pub(super) distinct: usize,
    /// For each key, the distinct texts that hold it.
    pub(super) frequencies: Vec<u32>,
}

impl<'a> Texts<'a> {
    pub(super) fn new(
        given: &[&'a str],
        tokenizer: WordTokenizer,
        role: &(dyn Fn(&str) -> WordRole + Sync),
    ) -> Self {
        let mut texts: Vec<Text<'a>> =
            given.par_iter().map(|text| Text::new(text, tokenizer)).collect();

        let mut numbers = HashMap::<&str, usize>::default();
        let mut words = Vec::new();
        let mut number_of = |word| {
            *numbers.entry(word).or_insert_with(|| {
                words.push(word);
                words.len() - 1
            })
        };
        let numbered: Vec<Vec<usize>> =
            texts.iter().map(|text| text.words().map(&mut number_of).collect()).collect();
        let (kinds, key_count) = kinds_of(&words, role);

        texts.par_iter_mut().zip(&numbered).for_each(|(text, words)| {
            text.set_kinds(words.iter().map(|&word| kinds[word]));
        });
        let mut seen = HashSet::default();
        let mut frequencies = vec![0; key_count];
        for (text, words) in texts.iter_mut().zip(&numbered) {
            text.is_copy = !seen.insert(words);
            if !text.is_copy {
                text.keys.iter().for_each(|&key| frequencies[key] += 1);
            }
        }
        Self { texts, distinct: seen.len(), frequencies }
    }
}

/// The kind of each word, and the number of keys.
fn kinds_of(words: &[&str], role: &(dyn Fn(&str) -> WordRole + Sync)) -> (Vec<Kind>, usize) {
    let roles: Vec<WordRole> = words.par_iter().map(|word| role(word)).collect();
    let mut keys = HashMap::<&str, usize>::default();
    let mut key_of = |name| {
        let next = keys.len();
        *keys.entry(name).or_insert(next)
    };
    let mut kinds = Vec::with_capacity(words.len());
    for role in &roles {
        kinds.push(match role {
            WordRole::Content(name) => Kind::Content { key: key_of(name) },
            // All negations say the same, and no word is empty.
            WordRole::Negation => Kind::Negation { key: key_of("") },
            WordRole::Filler => Kind::Filler,
            WordRole::Barred => Kind::Barred,
        });
    }
    (kinds, keys.len())
}

impl<'a> Text<'a> {
    fn new(given: &'a str, tokenizer: WordTokenizer) -> Self {
        let (normal, spans) = tokenizer.spans(given);
        let mut tokens: Vec<Token> = Vec::with_capacity(spans.len());
        for span in spans {
            let runs_on =
                tokens.last().is_some_and(|last| runs_on(&normal, last.span.end, span.start));
            tokens.push(Token { kind: Kind::Filler, runs_on, span });
        }
        Self { given, normal, tokens, keys: Vec::new(), is_copy: false }
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().map(|token| &self.normal[token.span.clone()])
    }

    fn set_kinds(&mut self, kinds: impl Iterator<Item = Kind>) {
        self.tokens.iter_mut().zip(kinds).for_each(|(token, kind)| token.kind = kind);
        if may_be_private(&self.normal) {
            self.bar_private_chunks();
            self.bar_long_numbers();
        }
        self.keys = self.tokens.iter().filter_map(|token| token.kind.key()).collect();
        self.keys.sort_unstable();
        self.keys.dedup();
    }

    /// Bars the words that the tokeniser has cut out of an address or an id, such as `shop.co.uk` and `AB-12-3456`.
    fn bar_private_chunks(&mut self) {
        let ends_chunk = |c: char| c.is_whitespace() || is_unspaced(c);
        let mut tokens = self.tokens.iter_mut().peekable();
        let mut end = 0;
        for piece in self.normal.split_inclusive(ends_chunk) {
            let chunk = piece.trim_end_matches(ends_chunk);
            let (chunk_end, is_barred) = (end + chunk.len(), is_private(chunk));
            end += piece.len();
            while let Some(token) = tokens.next_if(|token| token.span.start < end) {
                if is_barred && token.span.start < chunk_end {
                    token.kind = Kind::Barred;
                }
            }
        }
    }

    /// Bars the numbers that are written in short parts, such as `0800 123 456`.
    fn bar_long_numbers(&mut self) {
        let digits = |token: &Token| digit_count(&self.normal[token.span.clone()]);
        let are_one = |first: &Token, second: &Token| {
            let is_near = second.span.start - first.span.end <= MOST_BYTES_WITHIN_NUMBER;
            is_near && digits(first) > 0 && digits(second) > 0
        };
        for number in self.tokens.chunk_by_mut(are_one).filter(|parts| parts.len() > 1) {
            if number.iter().map(digits).sum::<usize>() > MOST_DIGITS {
                number.iter_mut().for_each(|token| token.kind = Kind::Barred);
            }
        }
    }

    /// Whether a token is a bare number, or the unit that is written against one, as in Chinese.
    pub(super) fn is_of_number(&self, token: usize) -> bool {
        let before = &self.normal[..self.tokens[token].span.start];
        !self.phrase(token..token + 1).contains(char::is_alphabetic)
            || before.ends_with(char::is_numeric)
    }

    fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].span.start..self.tokens[tokens.end - 1].span.end
    }

    /// A run of its tokens, normalised.
    pub(super) fn phrase(&self, tokens: Range<usize>) -> &str {
        &self.normal[self.bytes(tokens)]
    }

    /// The same in the case that it was written in, but for a capital that only opens the text.
    pub(super) fn spelling(&self, tokens: Range<usize>) -> String {
        let (bytes, normal) = (self.bytes(tokens.clone()), self.phrase(tokens.clone()));
        // Normalising may have moved the phrase.
        let given = self.given.get(bytes).filter(|given| given.to_lowercase() == normal);
        let spelt = given.unwrap_or(normal);
        let mut letters = spelt.chars();
        let first = letters.next().into_iter().flat_map(char::to_lowercase);
        let is_only_capital = !letters.clone().any(char::is_uppercase);
        if tokens.start == 0 && is_only_capital {
            first.chain(letters).collect()
        } else {
            spelt.to_owned()
        }
    }
}

/// Whether the words that end and start at these places belong to one run, with no punctuation between them.
fn runs_on(normal: &str, end: usize, start: usize) -> bool {
    let gap = &normal[end..start];
    // Where words have no spaces, one stands for a comma.
    if normal[..end].ends_with(is_unspaced) && normal[start..].starts_with(is_unspaced) {
        return gap.is_empty();
    }
    let is_plain = |c: char| c == ' ' || c == '-' || c == '\'' || is_word_part(c);
    gap.len() <= MOST_GAP_BYTES && gap.chars().all(is_plain) && gap.matches([' ', '-']).count() <= 1
}

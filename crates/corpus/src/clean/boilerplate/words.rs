//! A text as words and pieces, in the rough way that finding boilerplate needs.

use std::ops::Range;

use crate::digest::Digest;
use crate::text::scripts::{is_unspaced, is_word_part};

/// Stands for any number or address, as those vary between copies of one line.
const PLACEHOLDER: Digest = Digest(0);

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Word {
    pub(super) span: Range<usize>,
    /// Of its letters in lower case.
    pub(super) exact: Digest,
    pub(super) shape: Shape,
    /// What parts it from the word before.
    pub(super) gap: Gap,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Shape {
    /// Or of a script with no case.
    Lower,
    Capitalised,
    Upper,
    /// An address, or anything with a digit.
    Number,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    Space,
    Comma,
    Sentence,
    Line,
}

impl Word {
    /// The same for all numbers.
    #[inline]
    pub(super) fn digest(&self) -> Digest {
        if self.shape == Shape::Number { PLACEHOLDER } else { self.exact }
    }

    pub(super) fn has_capital(&self) -> bool {
        matches!(self.shape, Shape::Capitalised | Shape::Upper)
    }
}

pub(super) fn digest_of(words: &[Word]) -> Digest {
    Digest::of(words.iter().map(Word::digest))
}

/// Unlike [`digest_of`], it tells numbers apart.
pub(super) fn exact_digest_of(words: &[Word]) -> Digest {
    Digest::of(words.iter().map(|word| word.exact))
}

/// The gap before the word at `index`. The end of the text counts as that of a line.
pub(super) fn gap_before(words: &[Word], index: usize) -> Gap {
    words.get(index).map_or(Gap::Line, |word| word.gap)
}

/// The lines and sentences, as ranges of words.
pub(super) fn pieces(words: &[Word]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    words.chunk_by(|_, next| next.gap < Gap::Sentence).map(move |piece| {
        end += piece.len();
        end - piece.len()..end
    })
}

/// The words of `text`. In a script with no spaces, each character is one.
pub(super) fn split(text: &str) -> Vec<Word> {
    /// A little under the usual, so that the list rarely grows.
    const BYTES_PER_WORD: usize = 4;
    let mut words = Vec::with_capacity(text.len() / BYTES_PER_WORD + 1);
    let mut gap = Gap::Line;
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        if c == ' ' {
            at += 1;
        } else if c.is_alphanumeric() {
            let word = word_at(text, at, gap);
            at = word.span.end;
            gap = Gap::Space;
            push(&mut words, word, text);
        } else {
            gap = gap.max(gap_of(c, &text[..at], &text[at + c.len_utf8()..]));
            at += c.len_utf8();
        }
    }
    words
}

/// Adds `word`, joined with the other parts of its address or number.
fn push(words: &mut Vec<Word>, mut word: Word, text: &str) {
    while word.shape == Shape::Number
        && let Some(last) = words.pop_if(|last| {
            let is_glued = text[last.span.end..word.span.start] == *".";
            is_glued || (last.shape == Shape::Number && word.gap < Gap::Sentence)
        })
    {
        word.span.start = last.span.start;
        word.exact = last.exact.then(word.exact);
        word.gap = last.gap;
    }
    words.push(word);
}

fn word_at(text: &str, start: usize, gap: Gap) -> Word {
    let rest = &text[start..];
    let ascii = rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
    let is_ascii = rest.as_bytes().get(ascii).is_none_or(u8::is_ascii);
    let letters = if is_ascii { &rest[..ascii] } else { leading_letters(rest) };
    let exact = if is_ascii {
        Digest::of(letters.bytes().map(|byte| byte.to_ascii_lowercase()))
    } else {
        Digest::of(letters.chars().flat_map(char::to_lowercase))
    };

    let after = &rest[letters.len()..];
    if is_ascii && (after.starts_with('@') || after.starts_with("://") || letters == "www") {
        let address = &rest[..rest.bytes().take_while(u8::is_ascii_graphic).count()];
        let end = start + address.trim_end_matches(['.', ',', '!', '?']).len();
        return Word { span: start..end, exact, shape: Shape::Number, gap };
    }
    Word { span: start..start + letters.len(), exact, shape: shape_of(letters), gap }
}

fn leading_letters(text: &str) -> &str {
    match text.chars().next() {
        Some(first) if is_unspaced(first) => &text[..first.len_utf8()],
        _ => &text[..text.find(|c| !is_word_part(c)).unwrap_or(text.len())],
    }
}

fn shape_of(letters: &str) -> Shape {
    if letters.bytes().any(|byte| byte.is_ascii_digit()) {
        Shape::Number
    } else if !letters.starts_with(char::is_uppercase) {
        Shape::Lower
    } else if letters.contains(char::is_lowercase) {
        Shape::Capitalised
    } else {
        Shape::Upper
    }
}

/// The gap that `sign` makes between the text `before` it and that `after` it.
fn gap_of(sign: char, before: &str, after: &str) -> Gap {
    let is_followed_by_word = after.starts_with(char::is_alphanumeric);
    match sign {
        '\n' | '\r' | '\u{2028}' | '\u{2029}' => Gap::Line,
        '!' | '?' | '|' | '[' | ']' | '•' | '\t' => Gap::Sentence,
        '。' | '！' | '？' | '：' | '【' | '】' | '؟' | '।' => Gap::Sentence,
        '.' | ':' | '…' if !is_followed_by_word => Gap::Sentence,
        '-' | '–' | '—' if before.ends_with([' ', '-']) && !is_followed_by_word => {
            Gap::Sentence
        }
        ',' | ';' | '，' | '、' | '،' => Gap::Comma,
        _ => Gap::Space,
    }
}

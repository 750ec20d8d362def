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

impl Shape {
    fn new(has_digit: bool, begins_with_capital: bool, has_lower: bool) -> Self {
        match (has_digit, begins_with_capital, has_lower) {
            (true, _, _) => Self::Number,
            (false, false, _) => Self::Lower,
            (false, true, true) => Self::Capitalised,
            (false, true, false) => Self::Upper,
        }
    }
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
    let Some((length, exact, shape)) = ascii_word(rest) else {
        let letters = leading_letters(rest);
        let exact = Digest::of(letters.chars().flat_map(char::to_lowercase));
        return Word { span: start..start + letters.len(), exact, shape: shape_of(letters), gap };
    };

    let (letters, after) = rest.as_bytes().split_at(length);
    if after.starts_with(b"@") || after.starts_with(b"://") || letters == b"www" {
        let address = &rest[..rest.bytes().take_while(u8::is_ascii_graphic).count()];
        let end = start + address.trim_end_matches(['.', ',', '!', '?']).len();
        return Word { span: start..end, exact, shape: Shape::Number, gap };
    }
    Word { span: start..start + length, exact, shape, gap }
}

/// The length, digest and shape of the first word of `text` in one pass, if it is all ASCII.
#[inline]
fn ascii_word(text: &str) -> Option<(usize, Digest, Shape)> {
    let (mut length, mut digest) = (0, Digest::EMPTY);
    let (mut has_digit, mut has_lower) = (false, false);
    for byte in text.bytes() {
        let (is_digit, is_lower) = (byte.is_ascii_digit(), byte.is_ascii_lowercase());
        if !(is_digit | is_lower | byte.is_ascii_uppercase()) {
            if byte.is_ascii() {
                break;
            }
            return None;
        }
        length += 1;
        digest = digest.then(byte.to_ascii_lowercase());
        has_digit |= is_digit;
        has_lower |= is_lower;
    }
    Some((
        length,
        digest,
        Shape::new(has_digit, text.as_bytes()[0].is_ascii_uppercase(), has_lower),
    ))
}

fn leading_letters(text: &str) -> &str {
    match text.chars().next() {
        Some(first) if is_unspaced(first) => &text[..first.len_utf8()],
        _ => &text[..text.find(|c| !is_word_part(c)).unwrap_or(text.len())],
    }
}

fn shape_of(letters: &str) -> Shape {
    let has_digit = letters.bytes().any(|byte| byte.is_ascii_digit());
    Shape::new(
        has_digit,
        letters.starts_with(char::is_uppercase),
        letters.contains(char::is_lowercase),
    )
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

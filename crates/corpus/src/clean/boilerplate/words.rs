//! A text as words and pieces, in the rough way that finding boilerplate needs.

use std::ops::Range;

use crate::digest::Digest;
use crate::text::scripts::{is_unspaced, is_word_part};

/// Stands for any number or address, as those vary between copies of one line.
const PLACEHOLDER: Digest = Digest(0);

const DIGIT: u8 = 1;
const LOWER: u8 = 2;
const UPPER: u8 = 4;
/// Which of those each byte is, if any.
const KINDS: [u8; 256] = {
    let mut kinds = [0; 256];
    let mut byte = 0;
    while byte < kinds.len() {
        kinds[byte] = match byte as u8 {
            b'0'..=b'9' => DIGIT,
            b'a'..=b'z' => LOWER,
            b'A'..=b'Z' => UPPER,
            _ => 0,
        };
        byte += 1;
    }
    kinds
};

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
    while let Some(&byte) = text.as_bytes().get(at) {
        let is_plain = KINDS[usize::from(byte)] != 0;
        if is_plain || text[at..].starts_with(char::is_alphanumeric) {
            let word = word_at(text, at, gap);
            // One space follows most words.
            at = word.span.end + usize::from(text.as_bytes().get(word.span.end) == Some(&b' '));
            gap = Gap::Space;
            push(&mut words, word, text);
        } else if let Some(sign) = text[at..].chars().next() {
            gap = gap.max(gap_of(sign, &text[..at], &text[at + sign.len_utf8()..]));
            at += sign.len_utf8();
        }
    }
    words
}

/// Adds `word`, joined with the other parts of its address or number.
#[inline(always)]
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

#[inline(always)]
fn word_at(text: &str, start: usize, gap: Gap) -> Word {
    let rest = &text[start..];
    let Some((length, exact, shape)) = ascii_word(rest.as_bytes()) else {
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
#[inline(always)]
fn ascii_word(text: &[u8]) -> Option<(usize, Digest, Shape)> {
    /// It is set in every digit, and makes a letter lower case.
    const LOWER_CASE: u8 = 0x20;
    let (mut length, mut digest, mut kinds) = (0, Digest::EMPTY, 0);
    while let Some(&byte) = text.get(length) {
        let kind = KINDS[usize::from(byte)];
        if kind == 0 {
            if byte.is_ascii() {
                break;
            }
            return None;
        }
        length += 1;
        digest = digest.then(byte | LOWER_CASE);
        kinds |= kind;
    }
    Some((
        length,
        digest,
        Shape::new(kinds & DIGIT != 0, text[0].is_ascii_uppercase(), kinds & LOWER != 0),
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

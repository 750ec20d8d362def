//! Splitting normalised text into words.

use std::cell::Cell;
use std::ops::Range;
use std::sync::LazyLock;

use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};

use super::korean::without_clear_particles;
use super::normalize::Form;
use super::scripts::{is_half_of_flag, is_symbol, is_unspaced, is_word_part};
use crate::Tokenizer;

/// Longer runs are keys, hashes or encoded data.
const MAX_WORD_BYTES: usize = 120;
/// Endings that belong to the name before the dot, as in `asp.net` and `example.com`.
const DOTTED_ENDINGS: [&str; 7] = ["com", "edu", "gov", "io", "js", "net", "org"];

/// A tokeniser for tickets, posts and titles in any script.
///
/// Text is [normalised](super::normalize) first. A word is a run of letters, digits and marks,
/// and these rules apply:
///
/// | Text | Words |
/// |---|---|
/// | `#outage @desk` | `#outage`, `@desk` |
/// | `C++ C# .NET node.js` | `c++`, `c#`, `.net`, `node.js` |
/// | `don’t`, `user_id`, `v2.1` | `don't`, `user_id`, `v2.1` |
/// | `printer's`, `l'imprimante` | `printer`, `imprimante` |
/// | `배송은 배송을` | `배송`, `배송` |
/// | `sign-in`, `Sheets.Add` | `sign`, `in`, `sheets`, `add` |
/// | web and e-mail addresses, `&amp;` | none |
/// | Chinese, Japanese, Thai, Lao, Khmer, Burmese | the words of ICU's dictionaries |
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct WordTokenizer {
    form: Form,
    has_symbols: bool,
}

impl WordTokenizer {
    /// The tokeniser.
    pub fn new() -> Self {
        Self::default()
    }

    /// One that only lowers the case, so that `straße` and `λογαριασμός` can be shown as they were spelt.
    /// [`word_key`](super::word_key) then tells which spellings are one word.
    pub fn as_spelt() -> Self {
        Self { form: Form::Spelt, has_symbols: false }
    }

    /// That of version 0.1.0, for what was fitted with it. It keeps vowel marks and Korean particles,
    /// and splits some words of Thai and Lao wrongly.
    pub fn first_version() -> Self {
        Self { form: Form::First, has_symbols: false }
    }

    /// Whether each emoji and sign of a currency is a word too.
    #[must_use]
    pub fn symbols(self, has_symbols: bool) -> Self {
        Self { has_symbols, ..self }
    }

    /// `text` as this tokeniser sees it before splitting it.
    pub fn normalize(self, text: &str) -> String {
        let mut normal = String::with_capacity(text.len());
        self.form.write(text, &mut normal);
        normal
    }

    /// The normalised `text`, and where each word lies in that.
    pub(super) fn spans(self, text: &str) -> (String, Vec<Range<usize>>) {
        let normal = self.normalize(text);
        let mut spans = Vec::new();
        self.scan(&normal, &mut |word| {
            let start = word.as_ptr().addr() - normal.as_ptr().addr();
            spans.push(start..start + word.len());
        });
        (normal, spans)
    }

    /// Hands the normalised `text` to `read`.
    pub(super) fn with_normal<T>(self, text: &str, read: impl FnOnce(&str) -> T) -> T {
        thread_local!(static BUFFER: Cell<String> = const { Cell::new(String::new()) });
        // Taken rather than borrowed, so that `read` may itself tokenise.
        let mut normal = BUFFER.take();
        self.form.write(text, &mut normal);
        let outcome = read(&normal);
        BUFFER.set(normal);
        outcome
    }

    /// Calls `emit` with each word of a `normal` text, as a part of that.
    pub(super) fn scan(self, normal: &str, emit: &mut dyn FnMut(&str)) {
        Scanner { rules: self, text: normal, at: 0 }.run(emit);
    }
}

impl Tokenizer for WordTokenizer {
    fn tokenize(&self, text: &str, emit: &mut dyn FnMut(&str)) {
        self.with_normal(text, |normal| self.scan(normal, emit));
    }
}

struct Scanner<'a> {
    rules: WordTokenizer,
    text: &'a str,
    at: usize,
}

impl<'a> Scanner<'a> {
    fn run(&mut self, emit: &mut dyn FnMut(&str)) {
        while self.at < self.text.len() {
            match self.plain_word() {
                Some(word) => emit(word),
                None => self.step(emit),
            }
        }
    }

    /// Reads an ASCII word and the space after it, if that comes next. Most words are such, and need none of the rules.
    #[inline]
    fn plain_word(&mut self) -> Option<&'a str> {
        let rest = &self.text.as_bytes()[self.at..];
        let length = leading_ascii(rest);
        let is_closed = rest.get(length).is_none_or(|&next| next == b' ');
        if !is_closed || !(1..=MAX_WORD_BYTES).contains(&length) {
            return None;
        }
        let word = &self.text[self.at..self.at + length];
        self.at += rest.len().min(length + 1);
        Some(word)
    }

    /// Reads what begins with the next character, by all the rules.
    fn step(&mut self, emit: &mut dyn FnMut(&str)) {
        let Some(c) = self.rest().chars().next() else { return };
        let start = self.at;
        self.at += c.len_utf8();
        if c == ' ' {
            return;
        }
        if is_unspaced(c) {
            self.at += self.rest().find(|c| !is_unspaced(c)).unwrap_or(self.rest().len());
            segment(&self.text[start..self.at], emit);
        } else if c.is_alphanumeric() || self.opens_word(c, start) {
            if let Some(word) = self.word(start) {
                emit(word);
            }
        } else if c == '&' {
            self.skip_entity();
        } else if self.rules.has_symbols && is_symbol(c) {
            if is_half_of_flag(c) && self.rest().starts_with(is_half_of_flag) {
                self.at += c.len_utf8();
            }
            emit(&self.text[start..self.at]);
        }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Whether the sign `c` at `start` is the first character of a tag or of `.net`.
    fn opens_word(&self, c: char, start: usize) -> bool {
        let opens = match c {
            '#' | '@' => self.rest().starts_with(|c: char| c.is_alphabetic() && !is_unspaced(c)),
            '.' => leading_word(self.rest()) == "net",
            _ => false,
        };
        opens && !self.text[..start].ends_with(|c| is_word_part(c) || c == '.')
    }

    /// Reads to the end of the word that began at `start`. Addresses give nothing.
    fn word(&mut self, start: usize) -> Option<&'a str> {
        self.at += leading_word(self.rest()).len();
        // No address or punctuation goes on after a space.
        if !self.rest().is_empty() && !self.rest().starts_with(' ') {
            if let Some(length) = address_length(&self.text[start..]) {
                self.at = self.at.max(start + length);
                return None;
            }
            self.extend(start);
        }
        let word = &self.text[start..self.at];
        let word = word.strip_suffix("'s").unwrap_or(word);
        if word.len() > MAX_WORD_BYTES {
            return None;
        }
        let word = without_elision(word);
        let may_have_particle = self.rules.form != Form::First && !word.is_ascii();
        Some(if may_have_particle { without_clear_particles(word) } else { word })
    }

    /// Takes in the punctuation that belongs to a word.
    fn extend(&mut self, start: usize) {
        loop {
            let (word, rest) = (&self.text[start..self.at], self.rest());
            let next = rest.get(1..).map_or("", leading_word);
            let digit = |c: char| c.is_ascii_digit();
            self.at += match rest.as_bytes() {
                [b'\'' | b'_', ..] if !next.is_empty() => 1 + next.len(),
                [b'.', ..] if DOTTED_ENDINGS.contains(&next) => 1 + next.len(),
                [b'.', ..] if word.ends_with(digit) && next.starts_with(digit) => 1 + next.len(),
                [b'+', b'+', ..] if word.ends_with(char::is_alphabetic) => 2,
                [b'#', ..] if word.len() == 1 && word.starts_with(char::is_alphabetic) => 1,
                _ => return,
            };
        }
    }

    /// Skips the rest of an HTML entity such as `&amp;` or `&#39;`.
    fn skip_entity(&mut self) {
        let rest = self.rest().as_bytes();
        let name = rest.iter().take(8).take_while(|b| b.is_ascii_alphanumeric() || **b == b'#');
        let length = name.count();
        if length > 1 && rest.get(length) == Some(&b';') {
            self.at += length + 1;
        }
    }
}

/// The run of letters, digits and marks at the start of `text`.
#[inline]
fn leading_word(text: &str) -> &str {
    let ascii = leading_ascii(text.as_bytes());
    let rest = &text[ascii..];
    if rest.as_bytes().first().is_none_or(u8::is_ascii) {
        return &text[..ascii];
    }
    &text[..ascii + rest.find(|c| !is_word_part(c)).unwrap_or(rest.len())]
}

/// How many ASCII letters and digits `bytes` begin with.
#[inline]
fn leading_ascii(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count()
}

fn segment(mut run: &str, emit: &mut dyn FnMut(&str)) {
    /// The segmenter's time grows with the square of a run's length. Real ones end at punctuation.
    const PIECE_BYTES: usize = 3000;
    static SEGMENTER: LazyLock<WordSegmenterBorrowed<'static>> =
        LazyLock::new(|| WordSegmenter::new_dictionary(Default::default()));
    while !run.is_empty() {
        let (piece, rest) = run.split_at(run.floor_char_boundary(PIECE_BYTES));
        run = rest;
        let mut start = 0;
        for end in SEGMENTER.segment_str(piece).filter(|&end| end > 0) {
            let word = &piece[start..end];
            if word.len() <= MAX_WORD_BYTES {
                emit(word);
            }
            start = end;
        }
    }
}

/// Drops the French or Italian article or pronoun of `l'imprimante`, but not the start of `all've`.
fn without_elision(word: &str) -> &str {
    const ELIDED: [&str; 15] =
        ["c", "d", "j", "l", "m", "n", "s", "t", "qu", "un", "all", "dall", "dell", "nell", "sull"];
    const ENGLISH_ENDINGS: [&str; 4] = ["d", "ll", "re", "ve"];
    const MOST_ELIDED_BYTES: usize = 4;
    // Few words have an apostrophe, and this loop finds that out sooner than a search would.
    let apostrophe = word.bytes().take(MOST_ELIDED_BYTES + 1).position(|byte| byte == b'\'');
    let Some(at) = apostrophe else { return word };
    let (start, rest) = (&word[..at], &word[at + 1..]);
    if ELIDED.contains(&start) && !ENGLISH_ENDINGS.contains(&rest) { rest } else { word }
}

/// The length of the web or e-mail address at the start of `text`, if there is one.
fn address_length(text: &str) -> Option<usize> {
    let name = leading_name(text);
    let rest = &text[name.len()..];
    if !name.is_empty()
        && let Some(after_sign) = rest.strip_prefix('@')
    {
        let domain = leading_name(after_sign);
        let has_inner_dot = domain.trim_end_matches('.').contains('.');
        return has_inner_dot.then_some(name.len() + "@".len() + domain.len());
    }
    let has_scheme = rest.starts_with("://") && name.bytes().all(|b| b.is_ascii_alphabetic());
    let has_www = name.strip_prefix("www.").is_some_and(|host| !host.is_empty());
    // `asp.net/c#` and `node.js/express` are lists of names, not paths.
    let has_path = rest.starts_with('/') && !name.ends_with(".net") && !name.ends_with(".js");
    let is_web = has_scheme || has_www || (has_path && is_host(name));
    let ends = |c: char| c.is_whitespace() || is_unspaced(c) || "\"<>".contains(c);
    is_web.then(|| text.find(ends).unwrap_or(text.len()))
}

/// What could be a scheme, a host or a mailbox at the start of `text`.
fn leading_name(text: &str) -> &str {
    /// No real one is longer, and the bound keeps a long run of punctuation linear.
    const MOST_NAME_BYTES: usize = 64;
    let is_in_name = |b: &u8| b.is_ascii_alphanumeric() || b"._-+".contains(b);
    &text[..text.bytes().take(MOST_NAME_BYTES).take_while(is_in_name).count()]
}

fn is_host(name: &str) -> bool {
    const COUNTRY_BYTES: usize = 2;
    let Some((_, ending)) = name.trim_end_matches('.').rsplit_once('.') else { return false };
    let is_known = ending.len() == COUNTRY_BYTES || DOTTED_ENDINGS.contains(&ending);
    is_known && ending.bytes().all(|b| b.is_ascii_lowercase())
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn the_shortcut_gives_the_words_that_the_rules_give(
        text in "((a|1|bc2|www|net|a{120}|é|中)?( | |'s|://|[.'_#@&;+$\n])?){0,24}",
    ) {
        let rules = WordTokenizer::new().symbols(true);
        let mut quick = Vec::new();
        rules.scan(&text, &mut |word| quick.push(word.to_owned()));

        let mut plain = Vec::new();
        let mut scanner = Scanner { rules, text: &text, at: 0 };
        while scanner.at < text.len() {
            scanner.step(&mut |word| plain.push(word.to_owned()));
        }
        proptest::prop_assert_eq!(quick, plain);
    }
}

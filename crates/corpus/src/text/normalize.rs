//! One spelling for texts that read the same.

use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;

use super::scripts::{is_arabic, is_cyrillic, is_optional_mark};

/// Persian writes it between the parts of a word, where others type a space.
const NON_JOINER: char = '\u{200c}';
/// The marks that are left of a dotted capital I, and that show stress in Cyrillic.
const DOT_ABOVE: char = '\u{307}';
const ACUTE: char = '\u{301}';

/// Brings `text` to the form in which [`WordTokenizer`](super::WordTokenizer) sees it: NFKC, case
/// folded, with one kind of apostrophe, and with no invisible characters or optional vowel marks.
pub fn normalize(text: &str) -> String {
    let mut normal = String::with_capacity(text.len());
    Form::Folded.write(text, &mut normal);
    normal
}

/// How much of a text's spelling is evened out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Form {
    /// NFKC and case folding alone. Saved models depend on it, so it never changes.
    First,
    /// That of [`normalize`].
    #[default]
    Folded,
    /// The same in lower case, which keeps `ß` and `ς`.
    Spelt,
}

impl Form {
    /// Puts `text` in this form into `normal`, in place of what that held.
    pub(super) fn write(self, text: &str, normal: &mut String) {
        normal.clear();
        if text.is_ascii() {
            normal.push_str(text);
            normal.make_ascii_lowercase();
            return;
        }
        // A space resets normalisation, so the ASCII words of a mixed text can skip the slow path.
        for piece in text.split_inclusive(' ') {
            if piece.is_ascii() {
                normal.extend(piece.chars().map(|c| c.to_ascii_lowercase()));
            } else {
                self.append(piece, normal);
            }
        }
    }

    fn append(self, piece: &str, normal: &mut String) {
        let splits_at_non_joiner = self != Self::First && piece.contains(is_arabic);
        let spaced = |c| if splits_at_non_joiner && c == NON_JOINER { ' ' } else { c };
        let letters = piece.chars().map(spaced).filter_map(plain);
        match self {
            Self::First => normal.extend(letters.nfkd().default_case_fold().nfkc()),
            Self::Folded => mend(letters.nfkd().default_case_fold().nfkc(), normal),
            Self::Spelt => mend(letters.nfkc().collect::<String>().to_lowercase().chars(), normal),
        }
    }
}

fn plain(c: char) -> Option<char> {
    match c {
        '’' | '‘' | 'ʼ' | '´' => Some('\''),
        // Folding would leave a combining dot that no one types.
        'İ' => Some('i'),
        // NFKC would glue these to the word before them as letters.
        '™' | '℠' => Some(' '),
        '\u{ad}' | '\u{200c}'..='\u{200f}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' => {
            None
        }
        _ => Some(c),
    }
}

/// Appends `letters` without their optional marks, and joins what NFKC should not have split.
fn mend(letters: impl Iterator<Item = char>, normal: &mut String) {
    for letter in letters.filter(|&letter| !is_optional_mark(letter)) {
        let last = normal.chars().next_back().unwrap_or(' ');
        match joined(last, letter) {
            Some(whole) => {
                normal.pop();
                normal.push(whole);
            }
            None => normal.push(letter),
        }
    }
}

/// The one letter that stands for these two, if there is one.
fn joined(first: char, second: char) -> Option<char> {
    match (first, second) {
        // The vowel AM of Thai and of Lao, which the dictionaries know only whole.
        ('\u{e4d}', '\u{e32}') => Some('\u{e33}'),
        ('\u{ecd}', '\u{eb2}') => Some('\u{eb3}'),
        ('ຫ', 'ນ') => Some('ໜ'),
        ('ຫ', 'ມ') => Some('ໝ'),
        ('i', DOT_ABOVE) => Some('i'),
        (vowel, ACUTE) if is_cyrillic(vowel) => Some(vowel),
        _ => None,
    }
}

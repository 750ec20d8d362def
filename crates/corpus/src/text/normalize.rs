//! One spelling for texts that read the same.

use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;

/// Brings `text` to the form in which [`WordTokenizer`](super::WordTokenizer) sees it: NFKC, case
/// folded, with one kind of apostrophe and no invisible characters.
pub fn normalize(text: &str) -> String {
    let mut normal = String::with_capacity(text.len());
    normalize_into(text, &mut normal);
    normal
}

pub(super) fn normalize_into(text: &str, normal: &mut String) {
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
            normal.extend(piece.chars().filter_map(plain).nfkd().default_case_fold().nfkc());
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

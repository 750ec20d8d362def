//! Which script a character belongs to.

use unicode_normalization::char::is_combining_mark;

pub(super) fn is_arabic(c: char) -> bool {
    matches!(c, '\u{600}'..='\u{6ff}' | '\u{fb50}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
}

pub(super) fn is_cyrillic(c: char) -> bool {
    matches!(c, '\u{400}'..='\u{4ff}')
}

pub(super) fn is_hangul(c: char) -> bool {
    matches!(c, '가'..='힣')
}

pub(super) fn is_ideograph(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

/// Whether `c` is a letter or mark of a script that puts no spaces between words.
pub(crate) fn is_unspaced(c: char) -> bool {
    let is_thai_or_lao = matches!(c, '\u{e00}'..='\u{eff}');
    let is_burmese_or_khmer = matches!(c, '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}');
    let is_kana = matches!(c, '々' | '\u{3041}'..='\u{30ff}');
    let is_in_script = is_thai_or_lao || is_burmese_or_khmer || is_kana;
    is_ideograph(c) || (is_in_script && (c.is_alphabetic() || is_combining_mark(c)))
}

/// Whether `c` can stand in a word of a script that has spaces.
pub(crate) fn is_word_part(c: char) -> bool {
    (c.is_alphanumeric() || is_combining_mark(c)) && !is_unspaced(c)
}

/// Whether `c` is a vowel mark of Arabic or Hebrew, which most writers leave out, or the stroke that
/// stretches an Arabic word.
pub(super) fn is_optional_mark(c: char) -> bool {
    const TATWEEL: char = '\u{640}';
    let is_hebrew_or_arabic = matches!(c, '\u{590}'..='\u{6ff}');
    c == TATWEEL || (is_hebrew_or_arabic && is_combining_mark(c))
}

/// Whether `c` is an emoji or the sign of a currency. A skin tone is none.
pub(super) fn is_symbol(c: char) -> bool {
    let is_currency = matches!(c, '$' | '¢'..='¥' | '\u{20a0}'..='\u{20cf}');
    let is_older_emoji = matches!(c, '⌚'..='⏺' | '\u{25a0}'..='\u{27bf}' | '⬅'..='⭕');
    let is_emoji = matches!(c, '\u{1f000}'..='\u{1f3fa}' | '\u{1f400}'..='\u{1faff}');
    is_currency || is_older_emoji || is_emoji
}

/// Two of these make the flag of a country.
pub(super) fn is_half_of_flag(c: char) -> bool {
    matches!(c, '\u{1f1e6}'..='\u{1f1ff}')
}

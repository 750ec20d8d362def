//! Telling which spellings are forms of one word.

use std::borrow::Cow;

use super::korean::without_any_particle;
use super::scripts::is_hangul;
use super::{Stemmer, normalize};

/// One key for the ways in which people spell a word. It is for comparing, not for showing.
///
/// Beyond [`normalize`], it evens out the forms of alef, the Persian and Arabic forms of one letter,
/// Greek accents, Romanian commas and cedillas, `ё` and `е`, `ı` and `i`, and Korean particles. With a
/// `stemmer`, inflections share a key too.
///
/// ```
/// use tersely_corpus::text::{Stemmer, word_key};
///
/// assert_eq!(word_key("KIRIK", None), word_key("kırık", None));
/// let german = Stemmer::for_language("de");
/// assert_eq!(word_key("Straßen", german), word_key("strasse", german));
/// ```
pub fn word_key(word: &str, stemmer: Option<Stemmer>) -> Cow<'_, str> {
    let is_plain = word.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
    if is_plain {
        return stemmer.map_or(word.into(), |stemmer| stemmer.stem(word));
    }
    let folded: String = normalize(word).chars().map(usual_letter).collect();
    let noun = without_any_particle(&folded);
    let stem = stemmer.map_or(noun.into(), |stemmer| stemmer.stem(noun));
    stem.chars().map(letter_after_stemming).collect()
}

/// Ranks the spellings that share a [key](word_key), each with its `count`: the lowest is the one to show.
///
/// That is the commonest, but for two kinds. An `i` may be a capital of `ı`, so the dotless spelling
/// wins; and the shortest Korean one is the bare noun.
pub fn spelling_rank(spelling: &str, count: u64) -> impl Ord + use<> {
    let syllables = spelling.chars().filter(|&c| is_hangul(c)).count();
    let lacks_dotless = !spelling.contains('ı');
    (syllables, lacks_dotless, std::cmp::Reverse(count), spelling.is_ascii())
}

/// The letter that the stemmers expect.
fn usual_letter(letter: char) -> char {
    match letter {
        'أ' | 'إ' | 'آ' | 'ٱ' => 'ا',
        'ک' => 'ك',
        'ی' | 'ى' => 'ي',
        'ۀ' => 'ه',
        '٠'..='٩' => digit(letter, '٠'),
        '۰'..='۹' => digit(letter, '۰'),
        'ά' => 'α',
        'έ' => 'ε',
        'ή' => 'η',
        'ί' | 'ϊ' | 'ΐ' => 'ι',
        'ό' => 'ο',
        'ύ' | 'ϋ' | 'ΰ' => 'υ',
        'ώ' => 'ω',
        'ș' => 'ş',
        'ț' => 'ţ',
        'ё' => 'е',
        _ => letter,
    }
}

/// The stemmers need these letters to find the endings.
fn letter_after_stemming(letter: char) -> char {
    match letter {
        'ı' => 'i',
        'ة' => 'ه',
        _ => letter,
    }
}

fn digit(digit: char, zero: char) -> char {
    char::from(b'0' + (u32::from(digit) - u32::from(zero)) as u8)
}

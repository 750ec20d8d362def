//! The particles that Korean writes onto the end of a noun.

use super::scripts::is_hangul;

/// What the syllable before a particle ends in. Many particles have a form for each.
#[derive(Clone, Copy, PartialEq)]
enum After {
    Consonant,
    Vowel,
    Either,
}
use After::{Consonant, Either, Vowel};

/// Particles in which hardly a noun ends. Each comes before those that it ends in.
const CLEAR: [(&str, After); 11] = [
    ("에서", Either),
    ("에게", Either),
    ("한테", Either),
    ("까지", Either),
    ("부터", Either),
    ("으로", Consonant),
    ("을", Consonant),
    ("를", Vowel),
    ("은", Consonant),
    ("는", Vowel),
    ("에", Either),
];
/// Those that mark the subject. They are common after nouns of one syllable too.
const SUBJECT: [(&str, After); 2] = [("이", Consonant), ("가", Vowel)];
/// Nouns of two syllables whose second only looks like one of those.
const WHOLE_NOUNS: &str = "추가 휴가 주가 허가 대가 저가 고가 시가 \
    종이 길이 높이 깊이 넓이 먹이 놀이";
/// Particles in which many nouns of two syllables end, such as 결과 and 속도.
const DOUBTFUL: [(&str, After); 9] = [
    ("이랑", Consonant),
    ("랑", Vowel),
    ("과", Consonant),
    ("와", Vowel),
    ("로", Either),
    ("도", Either),
    ("만", Either),
    ("의", Either),
    ("들", Either),
];

/// `word` without the particles that are surely no part of it.
pub(super) fn without_clear_particles(mut word: &str) -> &str {
    while let Some(noun) = without_one_of(&CLEAR, word) {
        word = noun;
    }
    word
}

/// `word` without anything that may be a particle. That can cut into a noun, but does so in all of
/// its forms alike, so the result tells words apart and is not for showing.
pub(super) fn without_any_particle(mut word: &str) -> &str {
    loop {
        if word.ends_with(['이', '가']) && WHOLE_NOUNS.split(' ').any(|noun| noun == word) {
            return word;
        }
        let doubtful = || without_one_of(&DOUBTFUL, word).filter(|noun| noun.chars().count() > 1);
        let clear = without_one_of(&CLEAR, word);
        match clear.or_else(|| without_one_of(&SUBJECT, word)).or_else(doubtful) {
            Some(noun) => word = noun,
            None => return word,
        }
    }
}

fn without_one_of<'a>(particles: &[(&str, After)], word: &'a str) -> Option<&'a str> {
    if !word.ends_with(is_hangul) {
        return None;
    }
    particles.iter().find_map(|&(particle, after)| {
        let noun = word.strip_suffix(particle)?;
        let ending = ending_of(noun.chars().next_back()?);
        (after == Either || ending == Either || after == ending).then_some(noun)
    })
}

fn ending_of(syllable: char) -> After {
    /// Unicode lists each open syllable, and then the same with each of 27 final consonants.
    const FINALS: u32 = 28;
    if !is_hangul(syllable) {
        Either
    } else if (u32::from(syllable) - u32::from('가')).is_multiple_of(FINALS) {
        Vowel
    } else {
        Consonant
    }
}

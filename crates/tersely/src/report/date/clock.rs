//! The time of day beside a date.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::names::{Meaning, meanings};

/// `9:30`, `09:30:00.123`, `9 h 30`, `9時30分` or `9 pm`.
const TIME: &str = r"(?x) (?: ^ | \d[t:] | [^\d:] ) (?<time> (?: [01]?\d | 2[0-4] )
    (?: : [0-5]\d (?: : [0-6]\d (?: [.,:] \d+ )? )?
      | \s? h \s? [0-5]\d (?: \s? min (?: \s [0-5]\d \s s )? )?
      | [時时点시] \s? [0-5]?\d [分분] (?: \s? [0-5]?\d [秒초] )?
      | \s? [ap] \.? m \b ) ) (?: \D | $ )";
/// With dots, as in Finnish or Oracle, a time looks like a date. So a whole date must come before it.
const DOTTED_TIME: &str = r"(?x) \d [-/.\s]+ [^-/.\s]+ [-/.\s]+ \d+ [-,\s]+ (?: klo?\.?\s )?
    (?<time> (?: [01]?\d | 2[0-3] ) \. [0-5]\d (?: \. [0-5]\d (?: \.\d+ )? )? ) (?: \s | $ )";
/// XML gives a zone to a bare date.
const NO_TIME: &str = r"^\d{4}-\d\d-\d\d(?<time>)(?:z|[+-]\d\d:\d\d)$";

/// One part of what may follow a time: `pm`, `+02:00`, `(Central European Time)`, `Europe/Paris`, or a word.
const TRAILER: &str = r"(?x) ^ \s* (?: [ap] \.? \s? m \b \.?
    | [+-] \d\d? (?: :? \d\d )? (?: \s | $ ) | [(\[] [^()\[\]]* [)\]] | [a-z]+ / [a-z/_]{3,}
    | (?<word> [^\s\d,()\[+-]+ ) )";

static TIMES: LazyLock<[Regex; 3]> = LazyLock::new(|| [NO_TIME, TIME, DOTTED_TIME].map(compiled));
static TRAILERS: LazyLock<Regex> = LazyLock::new(|| compiled(TRAILER));

fn compiled(pattern: &str) -> Regex {
    Regex::new(pattern).unwrap_or_else(|_| unreachable!("the tests use every pattern"))
}

/// The lower-case `text` without its time and zone, if it has a time.
pub(super) fn without_time(text: &str) -> Option<String> {
    // Most cells are a bare date, and need no search.
    if text.len() <= "23/04/2025".len() && !text.contains(' ') {
        return None;
    }
    let time = TIMES.iter().find_map(|pattern| pattern.captures(text)?.name("time"))?;
    let (before, mut after) = (&text[..time.start()], &text[time.end()..]);
    while let Some(trailer) = TRAILERS.captures(after)
        && trailer.name("word").is_none_or(|word| is_trailer(word.as_str()))
    {
        after = &after[trailer[0].len()..];
    }
    // These join a date to its time, as in `03T09:30` and `2025:09:30`.
    let ends_in_digit = |date: &&str| date.ends_with(|c: char| c.is_ascii_digit());
    let before = before.strip_suffix(['t', ':']).filter(ends_in_digit).unwrap_or(before);
    Some(format!("{before} {after}"))
}

/// Whether `word` is a small one such as `Uhr`, or looks like a zone and is no name such as `oct`.
fn is_trailer(word: &str) -> bool {
    const MOST_ZONE_LETTERS: usize = 5;
    let is_zone = word.len() <= MOST_ZONE_LETTERS
        && word.bytes().all(|letter| letter.is_ascii_lowercase())
        && (word.ends_with(['t', 'z']) || ["utc", "msk", "wib", "wita"].contains(&word));
    let is_small =
        |&(meaning, _): &(Meaning, _)| matches!(meaning, Meaning::Filler | Meaning::OfTime);
    // `CET` and `PET` are weekdays in Latvian and Croatian, but not after a time.
    let is_month = |&(meaning, _): &(Meaning, _)| matches!(meaning, Meaning::Month(_));
    let meanings = meanings(word).unwrap_or_default();
    !meanings.iter().any(is_month) && (is_zone || meanings.iter().any(is_small))
}

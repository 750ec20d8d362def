//! The time of day beside a date.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex_lite::Regex;

/// `9:30`, `09:30:00.123`, `9h30`, `9時30分` or `9 pm`.
const TIME: &str = r"(?x) (?: [01]?\d | 2[0-4] )
    (?: : [0-5]\d (?: : [0-6]\d (?: [.,:] \d+ )? )? (?: \s? [ap] \.? \s? m \.? )?
      | \s? h \s? [0-5]\d
      | [時时点시] \s? [0-5]?\d [分분] (?: \s? [0-5]?\d [秒초] )?
      | \s? [ap] \.? m \.? )";
/// A pattern for any such word would also take `oct` and `mrt`.
const ZONE_NAME: &str = r"(?x) z | ut | utc | gmt | bst | ist | [wce]es?t | msk | (?: [aecmp] | ak | nz | a[ecw] ) [sd]t
    | [ecmp]t | hst | jst | kst | sgt | hkt | sast | brt";
/// As in `(Central European Time)` or `[Europe/Paris]`.
const PLACE: &str = r"\([^()\d]+\s[^()\d]+\)|\([a-z]+\)|\[[a-z/_]+\]|[a-z]{4,}/[a-z/_]+";
/// With dots, as in Finnish, a time looks like a date. So it must come after the year.
const DOTTED_TIME: &str = r"(\d{4}[\s,]+(?:klo?\.?\s)?)(?:[01]?\d|2[0-3])\.[0-5]\d(?:\.[0-5]\d)?$";

/// Each finds a time, and its groups are what stands before it.
static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    let zone = format!(
        r"(?:\s?(?:{ZONE_NAME}))?(?:\s?[+-]\d\d?(?::?\d\d)?)?(?:\s(?:{ZONE_NAME}))?(?:\s?(?:{PLACE}))?"
    );
    let usual = format!(r"(?:^|(\d)[t:]|([^\d:]))(?:{TIME}){zone}(?:[\s,]|$)");
    [&usual, DOTTED_TIME]
        .map(|pattern| Regex::new(pattern).unwrap_or_else(|_| unreachable!("it is tested")))
});

/// The lower-case `text` without its time and zone.
pub(super) fn without_time(text: &str) -> Cow<'_, str> {
    let may_hold_one = text.contains(|c: char| c == ':' || c.is_whitespace() || !c.is_ascii());
    if !may_hold_one {
        return text.into();
    }
    let [usual, dotted] = &*PATTERNS;
    match usual.replace(text, "${1}${2} ") {
        Cow::Borrowed(_) => dotted.replace(text, "${1}"),
        shorter => shorter,
    }
}

//! Numbers and names, as sentences show them. The page's script writes them the same way.

use super::excerpt::excerpt;
use crate::output::decimals_for;

const NAME_CHARACTERS: usize = 80;
const DIGITS_PER_GROUP: usize = 3;

/// As `12,345`.
pub(super) fn number(value: u64) -> String {
    let digits = value.to_string();
    let groups: Vec<_> =
        digits.as_bytes().rchunks(DIGITS_PER_GROUP).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// As `1 row` or `2 rows`.
pub(super) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { "s" })
}

/// A part over its whole.
pub(super) fn fraction((part, whole): (u64, u64)) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// As `3.98` or `0.0041`.
pub(super) fn decimal(value: f64) -> String {
    format!("{value:.*}", decimals_for(value, 2))
}

/// As `12.3%`.
pub(super) fn percent((part, whole): (u64, u64)) -> String {
    let tenths = (1000.0 * part as f64 / whole.max(1) as f64).round();
    match part {
        0 => "0%".into(),
        _ if tenths == 0.0 => "<0.1%".into(),
        _ if part == whole => "100%".into(),
        _ => format!("{:.1}%", tenths / 10.0),
    }
}

/// The start of `name`, on one line.
pub(super) fn shortened(name: &str) -> String {
    let name = excerpt(name);
    match name.char_indices().nth(NAME_CHARACTERS) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name,
    }
}

pub(super) fn quoted(name: &str) -> String {
    format!("“{}”", shortened(name))
}

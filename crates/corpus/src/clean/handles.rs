//! The `@names` of accounts.

use super::{Cleaned, Step};
use crate::text::normalize;
use crate::text::scripts::is_word_part;

/// Takes out each `@name` that is not among the normalised handles to `keep`. Addresses stay.
pub(super) fn strip_handles<'a>(text: &'a str, keep: &[String]) -> Cleaned<'a> {
    let mut cleaned = Cleaned::unchanged(text);
    let mut left = String::new();
    // Where the last handle ended.
    let mut copied = 0;
    for (start, _) in text.match_indices('@') {
        if start < copied || text[..start].ends_with(is_name_part) {
            continue;
        }
        let handle = handle_at(&text[start..]);
        if handle.is_empty() || (!keep.is_empty() && keep.contains(&normalize(handle))) {
            continue;
        }
        cleaned.note(Step::Handles, handle);
        left.push_str(&text[copied..start]);
        copied = start + handle.len();
    }
    if copied > 0 {
        cleaned.text = (left + &text[copied..]).into();
    }
    cleaned
}

fn is_name_part(c: char) -> bool {
    is_word_part(c) || c == '_'
}

/// The handle at the start of `text`, or nothing. It takes in parts as of `@jo.doe` and `@jo@example.social`.
fn handle_at(text: &str) -> &str {
    let mut end = 0;
    while let Some(name) = text[end..].strip_prefix(['@', '.', '-']) {
        match name.find(|c| !is_name_part(c)).unwrap_or(name.len()) {
            0 => break,
            length => end += '@'.len_utf8() + length,
        }
    }
    &text[..end]
}

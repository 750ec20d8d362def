//! The words that may point to a person, and so stay out of names.

/// A year has this many digits. More make an account, an order or a telephone number.
pub(super) const MOST_DIGITS: usize = 4;
/// `.net` and `.js` end the names of software far more often than those of hosts.
const HOST_ENDINGS: [&str; 5] = [".com", ".edu", ".gov", ".io", ".org"];

/// Whether `word` is a handle, an address or holds a long number.
pub(super) fn is_private(word: &str) -> bool {
    let is_address = word.contains('@')
        || word.contains("://")
        || word.starts_with("www.")
        || HOST_ENDINGS.iter().any(|ending| word.ends_with(ending));
    is_address || digit_count(word) > MOST_DIGITS
}

pub(super) fn digit_count(word: &str) -> usize {
    word.chars().filter(|c| c.is_numeric()).count()
}

//! What may point to a person, and so stays out of names.

/// A year has this many digits. More make an account, an order or a telephone number.
pub(super) const MOST_DIGITS: usize = 4;
/// The endings of hosts, besides the two letters of a country.
const HOST_ENDINGS: [&str; 9] = ["app", "biz", "com", "dev", "edu", "gov", "info", "net", "org"];
/// Names of software that look like hosts end in one of these.
const SOFTWARE: [&str; 4] = [".js", "ado.net", "asp.net", "vb.net"];
/// Handles on forums.
const USER_PREFIXES: [&str; 2] = ["u/", "/u/"];

/// Whether `chunk`, which has no space, holds a handle, an address or a long number.
pub(super) fn is_private(chunk: &str) -> bool {
    if !may_be_private(chunk) {
        return false;
    }
    let is_handle =
        chunk.contains('@') || USER_PREFIXES.iter().any(|prefix| chunk.starts_with(prefix));
    let mut names = chunk.split(|c: char| !c.is_alphanumeric() && c != '.');
    is_handle || chunk.contains("://") || names.any(is_host) || digit_count(chunk) > MOST_DIGITS
}

/// A quick test, which is false only if nothing in `text` can be private.
pub(super) fn may_be_private(text: &str) -> bool {
    let is_sign = |byte: u8| matches!(byte, b'@' | b'/' | b'.' | b'0'..=b'9') || !byte.is_ascii();
    text.trim_end_matches('.').bytes().any(is_sign)
}

fn is_host(name: &str) -> bool {
    let name = name.trim_matches('.');
    let Some((_, ending)) = name.rsplit_once('.') else { return false };
    let is_country = ending.len() == 2 && ending.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_software = SOFTWARE.iter().any(|software| name.ends_with(software));
    (is_country || HOST_ENDINGS.contains(&ending) || name.starts_with("www.")) && !is_software
}

pub(super) fn digit_count(word: &str) -> usize {
    word.chars().filter(|c| c.is_numeric()).count()
}

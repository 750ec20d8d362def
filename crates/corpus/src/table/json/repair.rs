//! What Python and JavaScript write into JSON, and the library refuses.

use std::borrow::Cow;

const NOT_NUMBERS: [&[u8]; 3] = [b"NaN", b"Infinity", b"-Infinity"];
/// The bytes of `\ud83d`.
const ESCAPE_BYTES: usize = 6;

/// `json` with `null` for what is not a number, and U+FFFD for half a surrogate pair.
pub(super) fn repaired(json: &[u8]) -> Cow<'_, [u8]> {
    let mut repaired = Vec::new();
    let mut at = 0;
    let mut copied = 0;
    let mut in_string = false;
    while let Some(&byte) = json.get(at) {
        let (length, replacement) = match byte {
            b'\\' if in_string => escape_at(&json[at..]),
            b'N' | b'I' | b'-' if !in_string => not_number_at(&json[at..]),
            _ => (1, None),
        };
        if byte == b'"' {
            in_string = !in_string;
        }
        if let Some(replacement) = replacement {
            repaired.extend_from_slice(&json[copied..at]);
            repaired.extend_from_slice(replacement.as_bytes());
            copied = at + length;
        }
        at += length;
    }
    if copied == 0 {
        return json.into();
    }
    repaired.extend_from_slice(&json[copied..]);
    repaired.into()
}

/// The bytes to pass over at the escape that `text` begins with, and what must replace them.
fn escape_at(text: &[u8]) -> (usize, Option<&'static str>) {
    let first = code_unit(text);
    let second = text.get(ESCAPE_BYTES..).and_then(code_unit);
    match (first, second) {
        // A high surrogate and a low one make a whole character.
        (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (2 * ESCAPE_BYTES, None),
        (Some(0xd800..0xe000), _) => (ESCAPE_BYTES, Some("\\ufffd")),
        // The backslash and the sign after it, which may be a quote.
        _ => (2, None),
    }
}

/// The same for what may be one of the [`NOT_NUMBERS`].
fn not_number_at(text: &[u8]) -> (usize, Option<&'static str>) {
    match NOT_NUMBERS.iter().find(|word| text.starts_with(word)) {
        Some(word) => (word.len(), Some("null")),
        None => (1, None),
    }
}

/// The number of the escape that `text` begins with.
fn code_unit(text: &[u8]) -> Option<u16> {
    let digits = text.get(..ESCAPE_BYTES)?.strip_prefix(b"\\u")?;
    u16::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok()
}

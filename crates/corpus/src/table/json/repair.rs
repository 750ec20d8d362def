//! What Python and JavaScript write into JSON, and the library refuses.

use std::borrow::Cow;

const NOT_NUMBERS: [&[u8]; 3] = [b"NaN", b"Infinity", b"-Infinity"];
/// The bytes of `\ud83d`.
const ESCAPE_BYTES: usize = 6;

/// `json` with `null` for what is not a number, and U+FFFD for half a surrogate pair.
pub(super) fn repaired(json: &[u8]) -> Cow<'_, [u8]> {
    let mut repaired = Vec::new();
    let (mut at, mut copied, mut in_string) = (0, 0, false);
    while let Some(&byte) = json.get(at) {
        let rest = &json[at..];
        let (length, replacement): (usize, &[u8]) = match (in_string, byte) {
            (true, b'\\') => {
                match [code_unit(rest), rest.get(ESCAPE_BYTES..).and_then(code_unit)] {
                    [Some(0xd800..0xdc00), Some(0xdc00..0xe000)] => (2 * ESCAPE_BYTES, b""),
                    [Some(0xd800..0xe000), _] => (ESCAPE_BYTES, b"\\ufffd"),
                    _ => (2, b""),
                }
            }
            (false, b'N' | b'I' | b'-') => {
                match NOT_NUMBERS.iter().find(|word| rest.starts_with(word)) {
                    Some(word) => (word.len(), b"null"),
                    None => (1, b""),
                }
            }
            _ => (1, b""),
        };
        in_string ^= byte == b'"';
        if !replacement.is_empty() {
            repaired.extend_from_slice(&json[copied..at]);
            repaired.extend_from_slice(replacement);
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

/// The number of the escape that `text` begins with.
fn code_unit(text: &[u8]) -> Option<u16> {
    let digits = text.get(..ESCAPE_BYTES)?.strip_prefix(b"\\u")?;
    u16::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok()
}

//! A hash by which a text is known again.

use crate::digest::Digest;

/// A hash of `text` that ignores case and how its words are spaced, as a spreadsheet may change those.
///
/// It is the same on every machine and in every version, so it can be saved. It is not meant to withstand an attacker.
///
/// ```
/// use tersely_corpus::text::fingerprint;
///
/// assert_eq!(fingerprint("Late\r\nparcel "), fingerprint("late parcel"));
/// assert_ne!(fingerprint("lateparcel"), fingerprint("late parcel"));
/// ```
pub fn fingerprint(text: &str) -> u64 {
    let mut digest = Digest::EMPTY;
    for word in text.split_whitespace() {
        for character in word.chars() {
            digest = if character.is_ascii() {
                digest.then(character.to_ascii_lowercase())
            } else {
                // By way of upper case, `ß` meets `SS` and `ς` meets `Σ`.
                character.to_uppercase().flat_map(char::to_lowercase).fold(digest, Digest::then)
            };
        }
        digest = digest.then(' ');
    }
    digest.into()
}

//! The tokens that a word is made of. Saved models rest on these rules, so they must not change.

use crate::{Vocabulary, WordId};

/// Shorter pieces are in too many words by chance, unless they are characters of three bytes or more, as in Chinese.
const LEAST_CHARACTERS: usize = 4;
const WIDE_CHARACTER_BYTES: usize = 3;
/// These bound the search in a long word.
const MOST_PIECE_BYTES: usize = 24;
const MOST_WORD_BYTES: usize = 48;

/// Adds `word` to `out` if it is a token. Otherwise, from the left, it adds the longest token that
/// begins there and goes on after it. Where none begins, it skips a character.
#[inline]
pub(super) fn pieces(tokens: &Vocabulary, word: &str, out: &mut Vec<WordId>) {
    if let Some(token) = tokens.id(word) {
        return out.push(token);
    }
    let mut rest = &word[..word.floor_char_boundary(MOST_WORD_BYTES)];
    while let Some(first) = rest.chars().next() {
        let longest = longest_at_start(tokens, rest);
        out.extend(longest.map(|(token, _)| token));
        rest = &rest[longest.map_or(first.len_utf8(), |(_, bytes)| bytes)..];
    }
}

/// The token, and its bytes.
fn longest_at_start(tokens: &Vocabulary, text: &str) -> Option<(WordId, usize)> {
    let is_wide = text.starts_with(|first: char| first.len_utf8() >= WIDE_CHARACTER_BYTES);
    let least = if is_wide { 1 } else { LEAST_CHARACTERS };
    let (last_of_shortest, _) = text.char_indices().nth(least - 1)?;
    let mut ends = (last_of_shortest + 1..=MOST_PIECE_BYTES.min(text.len())).rev();
    ends.find_map(|end| Some((tokens.id(text.get(..end)?)?, end)))
}

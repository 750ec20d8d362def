//! The parts of a text that may each be about something else.

use super::WordTokenizer;

/// These are followed by no space. Normalising has made the wide `！`, `？` and `；` narrow.
const WIDE_ENDS: [&str; 2] = ["。", "但是"];
const CONTRASTS: [&str; 3] = [" but ", " aber ", " pero "];
/// Every wide end begins with at least this byte.
const FIRST_OF_THREE: u8 = 0xe0;
/// The bytes that are checked together, with no branch, for whether a cut may begin among them.
const BLOCK: usize = 16;

impl WordTokenizer {
    /// Calls `emit` with each word of `text`, and whether that opens a further clause. A text is cut at the ends of
    /// sentences and lines, and before "but".
    ///
    /// ```
    /// let mut openings = Vec::new();
    /// let text = "Kind staff, but a 2.5 hour wait. No parking!";
    /// tersely_corpus::text::WordTokenizer::new().tokenize_clauses(text, &mut |word, opens| {
    ///     openings.extend(opens.then(|| word.to_owned()));
    /// });
    /// assert_eq!(openings, ["but", "no"]);
    /// ```
    pub fn tokenize_clauses(self, text: &str, emit: &mut dyn FnMut(&str, bool)) {
        self.with_normal(text, |normal| {
            let cut_after = |start: usize| {
                first_cut(&normal.as_bytes()[start..]).map_or(usize::MAX, |at| start + at)
            };
            // A cut before the first word parts nothing.
            let mut next_cut = None;
            self.scan(normal, &mut |word| {
                let start = word.as_ptr().addr() - normal.as_ptr().addr();
                let opens = next_cut.is_some_and(|cut| cut <= start);
                if opens || next_cut.is_none() {
                    next_cut = Some(cut_after(start + word.len()));
                }
                emit(word, opens);
            });
        });
    }

    /// Whether `text` may have several clauses. That is much quicker to tell than which they are.
    pub fn may_have_clauses(self, text: &str) -> bool {
        let is_cut = |text: &str| {
            first_cut(text.as_bytes()).is_some_and(|at| at + 1 < text.trim_end().len())
        };
        if text.is_ascii() { is_cut(text) } else { self.with_normal(text, is_cut) }
    }
}

fn first_cut(bytes: &[u8]) -> Option<usize> {
    for start in (0..bytes.len()).step_by(BLOCK) {
        if may_begin_cut(&bytes[start..])
            && let Some(at) =
                (start..bytes.len().min(start + BLOCK)).find(|&at| begins_cut(&bytes[at..]))
        {
            return Some(at);
        }
    }
    None
}

/// Whether a cut may begin in the first block of `bytes`.
#[inline]
fn may_begin_cut(bytes: &[u8]) -> bool {
    const LOWER_CASE: u8 = 0x20;
    let mut padded = [0; BLOCK + 2];
    let block = bytes.first_chunk().unwrap_or_else(|| {
        padded[..bytes.len()].copy_from_slice(bytes);
        &padded
    });
    let mut may = false;
    for at in 0..BLOCK {
        let (byte, next, third) =
            (block[at], block[at + 1] | LOWER_CASE, block[at + 2] | LOWER_CASE);
        let is_sign =
            (byte == b'.') | (byte == b'!') | (byte == b'?') | (byte == b';') | (byte == b'\n');
        let opens = |contrast: &str| {
            (byte == b' ') & (next == contrast.as_bytes()[1]) & (third == contrast.as_bytes()[2])
        };
        may |= is_sign
            | (byte >= FIRST_OF_THREE)
            | CONTRASTS.iter().fold(false, |any, contrast| any | opens(contrast));
    }
    may
}

#[inline]
fn begins_cut(bytes: &[u8]) -> bool {
    let begins_with = |mark: &&str| {
        bytes.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark.as_bytes()))
    };
    match bytes {
        [b'\n', ..] => true,
        // Not within `3.5` or `example.com`.
        [b'.' | b'!' | b'?' | b';', next, ..] => {
            next.is_ascii_whitespace() || *next >= FIRST_OF_THREE
        }
        [b' ', b'a' | b'b' | b'p' | b'A' | b'B' | b'P', ..] => CONTRASTS.iter().any(begins_with),
        [FIRST_OF_THREE..=u8::MAX, ..] => WIDE_ENDS.iter().any(begins_with),
        _ => false,
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn clauses_hold_the_words_of_their_text(text in "( but | Aber | pero |但是|[.!?;\n。！…é]|[a-c ]{1,30}){0,8}") {
        let bytes = text.as_bytes();
        proptest::prop_assert_eq!(first_cut(bytes), (0..bytes.len()).find(|&at| begins_cut(&bytes[at..])));

        let tokenizer = WordTokenizer::new();
        let (mut words, mut of_clauses, mut has_several) = (Vec::new(), Vec::new(), false);
        crate::Tokenizer::tokenize(&tokenizer, &text, &mut |word| words.push(word.to_owned()));
        tokenizer.tokenize_clauses(&text, &mut |word, opens| {
            of_clauses.push(word.to_owned());
            has_several |= opens;
        });
        proptest::prop_assert_eq!(of_clauses, words);
        proptest::prop_assert!(!has_several || tokenizer.may_have_clauses(&text));
    }
}

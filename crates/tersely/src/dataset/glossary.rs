//! What a lexicon makes of each spelling, worked out once. Stemming every word anew would be most of the time to label a text.

use std::sync::PoisonError;

use super::gloss::{Gloss, Seen};
use super::lexicon::Lexicon;

/// A glossary stops growing at a few megabytes. The common words are in it by then.
const MOST_WORDS: usize = 50_000;
const MOST_WORD_BYTES: usize = 40;

/// The words that one thread has looked up, and those that it is about to.
pub(super) struct Glossary<'a> {
    lexicon: &'a Lexicon,
    seen: Seen,
    /// The words that wait, end to end; and the key and the end of each.
    spellings: String,
    waiting: Vec<(Option<[u64; 2]>, usize)>,
}

impl Lexicon {
    pub(super) fn glossary(&self) -> Glossary<'_> {
        let seen = self.glossaries.0.lock().unwrap_or_else(PoisonError::into_inner).pop();
        Glossary {
            lexicon: self,
            seen: seen.unwrap_or_default(),
            spellings: String::new(),
            waiting: Vec::new(),
        }
    }

    fn gloss(&self, word: &str) -> Gloss {
        let id = self.id(word);
        let is_unknown = id.is_none() && self.rules.counts(word) && !self.is_too_common(word);
        Gloss { id, is_full: self.is_full_word(word), is_unknown }
    }
}

impl Glossary<'_> {
    #[inline]
    pub(super) fn ask(&mut self, word: &str) {
        self.spellings.push_str(word);
        self.waiting.push((packed(word.as_bytes()), self.spellings.len()));
    }

    /// How many words wait for their answers.
    pub(super) fn asked(&self) -> usize {
        self.waiting.len()
    }

    /// The gloss of each word that was asked for. Looking them up in one go lets the processor wait for several at once.
    pub(super) fn answers(mut self) -> Vec<Gloss> {
        let short = &self.seen.short;
        let found: Vec<Option<Gloss>> =
            self.waiting.iter().map(|(key, _)| short.get(key.as_ref()?).copied()).collect();
        let mut start = 0;
        let answer = |(found, &(key, end)): (Option<Gloss>, &(_, usize))| {
            let span = std::mem::replace(&mut start, end)..end;
            found.unwrap_or_else(|| self.seen.look_up(&self.spellings[span], key, self.lexicon))
        };
        found.into_iter().zip(&self.waiting).map(answer).collect()
    }
}

impl Seen {
    fn look_up(&mut self, word: &str, key: Option<[u64; 2]>, lexicon: &Lexicon) -> Gloss {
        let Self { short, long } = self;
        if let Some(&gloss) = key.map_or_else(|| long.get(word), |key| short.get(&key)) {
            return gloss;
        }
        let gloss = lexicon.gloss(word);
        if short.len() + long.len() < MOST_WORDS && word.len() <= MOST_WORD_BYTES {
            match key {
                Some(key) => short.insert(key, gloss),
                None => long.insert(word.into(), gloss),
            };
        }
        gloss
    }
}

/// A key that no other word has, for one of up to 15 bytes. Its first and last bytes may overlap, which spares a loop.
#[inline]
fn packed(word: &[u8]) -> Option<[u64; 2]> {
    let length = word.len() as u64;
    let [first, last] = match word.len() {
        1..4 => {
            [u64::from(word[0]) << 8 | u64::from(word[word.len() / 2]), word[word.len() - 1].into()]
        }
        4..8 => [
            u32::from_le_bytes(*word.first_chunk()?).into(),
            u32::from_le_bytes(*word.last_chunk()?).into(),
        ],
        // The first of the last eight bytes is among the first eight too.
        8..16 => {
            [u64::from_le_bytes(*word.first_chunk()?), u64::from_le_bytes(*word.last_chunk()?) >> 8]
        }
        _ => return None,
    };
    Some([first, last << 8 | length])
}

impl Drop for Glossary<'_> {
    fn drop(&mut self) {
        let mut idle = self.lexicon.glossaries.0.lock().unwrap_or_else(PoisonError::into_inner);
        idle.push(std::mem::take(&mut self.seen));
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn words_that_differ_in_one_byte_or_in_length_have_other_keys(word in "[ab]{1,15}", place: proptest::sample::Index) {
        let mut other = word.clone().into_bytes();
        other[place.index(word.len())] = b'c';
        proptest::prop_assert_ne!(packed(word.as_bytes()), packed(&other));
        proptest::prop_assert_ne!(packed(word.as_bytes()), packed(&word.as_bytes()[1..]));
    }
}

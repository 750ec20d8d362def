//! A bounded sample of texts to learn from.

use std::collections::BTreeMap;

use crate::digest::Digest;

const MOST_TEXTS: usize = 4096;
const MOST_BYTES: usize = 32 << 20;
/// A longer text would crowd out too many others.
const MOST_TEXT_BYTES: usize = 256 << 10;

/// Up to 4,096 distinct texts and 32 MiB, chosen by their hashes. So the same texts give the same
/// sample, in whatever order they come.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sample {
    /// Each with its number of copies.
    texts: BTreeMap<Digest, (String, u64)>,
    bytes: usize,
    /// The lowest hash for which there was no room.
    ceiling: Option<Digest>,
}

impl Sample {
    /// Offers it one more text.
    pub fn add(&mut self, text: &str) {
        if text.len() > MOST_TEXT_BYTES {
            return;
        }
        let digest = digest_of(text);
        if self.ceiling.is_some_and(|ceiling| digest >= ceiling) {
            return;
        }
        let (_, copies) = self.texts.entry(digest).or_insert_with(|| {
            self.bytes += text.len();
            (text.to_owned(), 0)
        });
        *copies += 1;
        while (self.texts.len() > MOST_TEXTS || self.bytes > MOST_BYTES)
            && let Some((highest, (text, _))) = self.texts.pop_last()
        {
            self.bytes -= text.len();
            self.ceiling = Some(highest);
        }
    }

    /// Its texts, each with the number of times that it was offered.
    pub(super) fn texts(&self) -> impl ExactSizeIterator<Item = (&str, u64)> {
        self.texts.values().map(|(text, copies)| (text.as_str(), *copies))
    }
}

fn digest_of(text: &str) -> Digest {
    let (blocks, rest) = text.as_bytes().as_chunks();
    let digest = Digest::of(blocks.iter().copied().map(u64::from_le_bytes));
    rest.iter().copied().fold(digest, Digest::then).then(text.len() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_sample_does_not_depend_on_the_order() {
        let texts: Vec<String> = (0..12_000).map(|row| format!("text {}", row % 6000)).collect();
        let (mut forwards, mut backwards) = (Sample::default(), Sample::default());
        texts.iter().for_each(|text| forwards.add(text));
        texts.iter().rev().for_each(|text| backwards.add(text));
        assert_eq!(forwards, backwards);
        assert!(forwards.texts().len() == 4096 && forwards.texts().all(|(_, copies)| copies == 2));
    }
}

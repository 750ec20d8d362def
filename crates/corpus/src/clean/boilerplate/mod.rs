//! Greetings, signatures, footers, and whatever else recurs and says nothing about its text.

mod candidates;
mod courtesies;
mod cuts;
mod learning;
mod words;

use super::Cleaned;
use super::digests::Digests;

/// In a longer text a signature weighs nothing, and looking for it would take much memory.
const MOST_TEXT_BYTES: usize = 128 << 10;
/// The most words of a phrase that is found with no sentence end beside it.
const MOST_PHRASE_WORDS: usize = 48;

/// What recurs in a collection of texts beside what they say. It holds only hashes.
///
/// The default knows the usual greetings and sign-offs, with the names that go with them.
/// [`Cleaner::learn`](super::Cleaner::learn) adds the lines, sentences and phrases of a collection.
///
/// A line or sentence is a candidate if it stands beside other text in ten rows and in 0.5% of the
/// distinct ones, whatever its case and numbers. So is a phrase that opens or ends a sentence that often,
/// and has a word that hardly occurs elsewhere or begins as a sentence does. A candidate is boilerplate
/// unless the rest of its rows are more like each other than like other rows, as they are after a
/// form's "My card is late."
///
/// ```
/// use tersely_corpus::clean::{Cleaner, Sample, Step};
///
/// let mut sample = Sample::default();
/// for complaint in ["parcel late", "parcel lost", "card declined", "card blocked"].repeat(5) {
///     sample.add(&format!("{complaint}. Sent from my phone"));
/// }
/// let cleaner = Cleaner::new(&[Step::Boilerplate]).learn(&sample);
/// assert_eq!(cleaner.clean("Hi Jo,\nfee too high. Sent from my phone").text(), "fee too high.");
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Boilerplate {
    /// Whole lines and sentences.
    pieces: Digests,
    /// The first words of a piece.
    openings: Digests,
    /// The last words of a piece, from the last backwards.
    endings: Digests,
    /// Pieces that look like a name or hold a number, but tell what their text is about.
    content: Digests,
}

impl Boilerplate {
    /// Finds the boilerplate of `texts`, each of which comes with its number of copies.
    pub(super) fn learn(texts: &[(impl AsRef<str> + Sync, u64)]) -> Self {
        learning::learn(texts)
    }

    /// Takes the boilerplate out of `text`. A text stays whole if nothing else would be left of it.
    pub(super) fn strip<'a>(&self, text: &'a str) -> Cleaned<'a> {
        if text.len() > MOST_TEXT_BYTES {
            return Cleaned::unchanged(text);
        }
        Cleaned::settled(text, |text| cuts::round(self, text))
    }
}

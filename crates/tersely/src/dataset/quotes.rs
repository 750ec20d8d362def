//! The texts that names are taken from.

use tersely_corpus::DocId;

use crate::text::Drawn;

/// The openings of this many texts are kept, each of at most this many bytes.
const TEXTS: usize = 50_000;
const MOST_BYTES: usize = 400;

/// A sample of the cleaned texts of a fit or an update. Rows that came as tokens add none.
pub(crate) struct Quotes(Drawn);

impl Quotes {
    pub(crate) fn new() -> Self {
        Self(Drawn::new(0, TEXTS))
    }

    pub(crate) fn offer(&mut self, row: DocId, text: &str) {
        self.0.offer(row, opening(text));
    }

    /// The texts, each with its first row.
    pub(crate) fn texts(&self) -> impl Iterator<Item = (DocId, &str)> {
        self.0.texts()
    }
}

/// The start of a long text, which ends in no part of a word, an address or a number.
fn opening(text: &str) -> &str {
    if text.len() <= MOST_BYTES {
        return text;
    }
    let start = &text[..text.floor_char_boundary(MOST_BYTES)];
    let start = start.trim_end_matches(|c: char| c.is_ascii_graphic());
    start.trim_end_matches(|c: char| !c.is_alphabetic())
}

//! The words of some rows, on their way through a glossary.

use super::gloss::Gloss;
use super::glossary::Glossary;
use super::lexicon::Lexicon;

/// The rows that one thread reads at a time.
pub(super) const RUN_ROWS: usize = 512;

pub(super) struct RowWords<'a> {
    glossary: Glossary<'a>,
    /// The places within their rows of the words that open further clauses.
    openings: Vec<usize>,
    /// Where the words and the openings of each row begin, and then those of the row under way.
    starts: Vec<(usize, usize)>,
}

impl<'a> RowWords<'a> {
    pub(super) fn new(lexicon: &'a Lexicon) -> Self {
        Self { glossary: lexicon.glossary(), openings: Vec::new(), starts: vec![(0, 0)] }
    }

    #[inline]
    pub(super) fn add(&mut self, word: &str, opens_clause: bool) {
        if opens_clause {
            let (first_word, _) = self.starts[self.starts.len() - 1];
            self.openings.push(self.glossary.asked() - first_word);
        }
        self.glossary.ask(word);
    }

    pub(super) fn end_row(&mut self) {
        self.starts.push((self.glossary.asked(), self.openings.len()));
    }

    /// Hands `take` the position of each row, its words, and its openings.
    pub(super) fn finish(self, mut take: impl FnMut(usize, &[Gloss], &[usize])) {
        let words = self.glossary.answers();
        for (at, (start, end)) in self.starts.iter().zip(&self.starts[1..]).enumerate() {
            take(at, &words[start.0..end.0], &self.openings[start.1..end.1]);
        }
    }
}

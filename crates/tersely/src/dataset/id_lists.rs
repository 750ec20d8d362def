//! Many short lists of ids, end to end.

use tersely_corpus::{Corpus, WordId};

use crate::base::Error;

/// A list of its own for each row would cost more than finding its ids.
#[derive(Default)]
pub(super) struct IdLists {
    ids: Vec<WordId>,
    ends: Vec<usize>,
}

impl IdLists {
    pub(super) fn push(&mut self, list: impl Iterator<Item = WordId>) {
        let start = self.ids.len();
        self.ids.extend(list);
        // Sorting is most of what adding to a corpus takes, and here it is done in parallel.
        self.ids[start..].sort_unstable();
        self.ends.push(self.ids.len());
    }

    pub(super) fn lists(&self) -> impl Iterator<Item = &[WordId]> {
        let starts = std::iter::once(0).chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.ids[start..end])
    }

    /// Adds a document for each list.
    pub(super) fn add_to(mut self, corpus: &mut Corpus) -> Result<(), Error> {
        let mut start = 0;
        for end in self.ends {
            corpus.push(&mut self.ids[start..end])?;
            start = end;
        }
        Ok(())
    }
}

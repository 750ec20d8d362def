//! Some documents, with a vocabulary of their own.

use foldhash::HashMap;

use crate::{Corpus, CorpusError, DocId, Documents, WordId};

/// A copy of the documents `ids` that knows only their words, so that a table with a row for each word stays small.
pub(crate) fn with_own_words(
    documents: &dyn Documents,
    ids: impl Iterator<Item = DocId>,
) -> Result<Corpus, CorpusError> {
    let mut numbers = HashMap::<WordId, WordId>::default();
    let mut corpus = Corpus::new();
    let mut tokens = Vec::new();
    for id in ids {
        tokens.clear();
        for (word, count) in documents.document(id).iter() {
            let next = numbers.len() as WordId;
            let number = *numbers.entry(word).or_insert(next);
            tokens.extend(std::iter::repeat_n(number, count as usize));
        }
        corpus.push(&mut tokens)?;
    }
    Ok(corpus)
}

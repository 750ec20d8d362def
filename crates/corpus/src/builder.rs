//! From texts or tokens to counts.

use std::cmp::Reverse;

use rayon::prelude::*;

use crate::{Corpus, DocId, Documents, Error, Pruning, Vocabulary, WordId, document_frequencies};

/// Texts that one thread counts at a time.
const CHUNK: usize = 2048;
/// Texts counted between two updates of the vocabulary.
const WAVE: usize = 16 * CHUNK;

/// Splits a text into words. Any closure of the same shape is one.
pub trait Tokenizer: Sync {
    /// Calls `emit` with each word of `text`, in order.
    fn tokenize(&self, text: &str, emit: &mut dyn FnMut(&str));
}

impl<F: Fn(&str, &mut dyn FnMut(&str)) + Sync> Tokenizer for F {
    fn tokenize(&self, text: &str, emit: &mut dyn FnMut(&str)) {
        self(text, emit);
    }
}

/// Counts words into a [`Corpus`] and its [`Vocabulary`].
///
/// Every text becomes a document, also one with no words, so positions never shift.
#[derive(Debug, Clone, Default)]
pub struct CorpusBuilder {
    corpus: Corpus,
    vocabulary: Vocabulary,
    /// For each word, the earliest place that it has had in any document.
    earliest: Vec<u8>,
}

impl CorpusBuilder {
    /// A builder that knows no word yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A builder whose words keep the ids of `vocabulary`; new words follow them.
    pub fn with_vocabulary(vocabulary: Vocabulary) -> Self {
        let mut corpus = Corpus::new();
        corpus.cover(vocabulary.len());
        Self { corpus, earliest: vec![u8::MAX; vocabulary.len()], vocabulary }
    }

    /// Adds one document. The tokens are taken as they are.
    ///
    /// # Errors
    /// If the document or the corpus would be too large.
    pub fn add_tokens(
        &mut self,
        tokens: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<(), Error> {
        let ids = tokens.into_iter().map(|token| self.vocabulary.insert(token.as_ref()));
        let ids: Result<Vec<WordId>, Error> = ids.collect();
        self.cover_new_words();
        let mut ids = ids?;
        note_places(&mut self.earliest, &ids);
        self.corpus.push(&mut ids)
    }

    /// Tokenises `texts` in parallel and adds a document for each. Word ids depend neither on the
    /// thread count nor on how the texts are divided between calls.
    ///
    /// # Errors
    /// If a document or the corpus would be too large.
    pub fn add_texts(
        &mut self,
        texts: &[impl AsRef<str> + Sync],
        tokenizer: &dyn Tokenizer,
    ) -> Result<(), Error> {
        for wave in texts.chunks(WAVE) {
            let scan = |texts| Chunk::scan(texts, tokenizer, &self.vocabulary);
            let chunks: Vec<Result<Chunk, Error>> = wave.par_chunks(CHUNK).map(scan).collect();
            let mut chunks = chunks.into_iter().collect::<Result<Vec<_>, _>>()?;
            for chunk in &mut chunks {
                let ids = chunk.new_words.iter().map(|word| self.vocabulary.insert(word));
                chunk.new_ids = ids.collect::<Result<_, _>>()?;
            }
            self.cover_new_words();
            chunks.par_iter_mut().for_each(Chunk::settle_ids);
            for tokens in chunks.iter().flat_map(Chunk::texts) {
                note_places(&mut self.earliest, tokens);
            }
            let counted: Vec<_> = chunks.into_par_iter().map(Chunk::count).collect();
            for part in counted {
                let earlier = self.corpus.document_count() as DocId;
                let part = part.map_err(|error| after_earlier_documents(error, earlier))?;
                self.corpus.append(&part)?;
            }
        }
        Ok(())
    }

    /// Drops every word for which `keep` is false, and renumbers the others in order.
    pub fn retain_words(&mut self, keep: impl FnMut(&str) -> bool) {
        let keep: Vec<bool> = self.vocabulary.iter().map(keep).collect();
        self.retain(&keep);
    }

    /// Drops the words that are too rare or too common, and renumbers the others in order.
    /// Words for which `spare` is true stay whatever their frequency.
    ///
    /// # Errors
    /// If a setting of `pruning` is out of range.
    pub fn prune(&mut self, pruning: &Pruning, spare: impl Fn(&str) -> bool) -> Result<(), Error> {
        let mut keep = pruning.select(&self.corpus)?;
        keep.iter_mut().zip(self.vocabulary.iter()).for_each(|(keep, word)| *keep |= spare(word));
        self.retain(&keep);
        Ok(())
    }

    /// Respells the words, and numbers them after those of `known`, which keep their ids. Words that
    /// get the same spelling become one.
    ///
    /// # Errors
    /// If there would be too many words. Nothing changes then.
    pub fn respell<S: AsRef<str>>(
        &mut self,
        mut known: Vocabulary,
        mut spelling: impl FnMut(WordId) -> S,
    ) -> Result<(), Error> {
        let ids =
            (0..self.vocabulary.len() as WordId).map(|word| known.insert(spelling(word).as_ref()));
        let ids: Vec<WordId> = ids.collect::<Result<_, _>>()?;
        self.renumber(&ids, known);
        Ok(())
    }

    /// Renumbers the words in a way that does not depend on the order of the documents: the commonest
    /// first, then those that stand earliest in a document, then by their spelling.
    ///
    /// # Errors
    /// If a document is too large.
    pub fn sort_words(&mut self) -> Result<(), Error> {
        let frequencies = document_frequencies(&self.corpus)?;
        let mut words: Vec<(usize, &str)> = self.vocabulary.iter().enumerate().collect();
        words.par_sort_unstable_by_key(|&(id, word)| {
            (Reverse(frequencies[id]), self.earliest[id], word)
        });
        let mut sorted = Vocabulary::new();
        let mut new_ids = vec![0; words.len()];
        for (id, word) in words {
            new_ids[id] = sorted.insert(word)?;
        }
        self.renumber(&new_ids, sorted);
        Ok(())
    }

    /// The documents so far.
    pub fn corpus(&self) -> &Corpus {
        &self.corpus
    }

    /// The words so far.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    /// The documents and their words.
    pub fn finish(self) -> (Corpus, Vocabulary) {
        (self.corpus, self.vocabulary)
    }

    fn cover_new_words(&mut self) {
        self.corpus.cover(self.vocabulary.len());
        self.earliest.resize(self.vocabulary.len(), u8::MAX);
    }

    /// Gives each word its id in `new_ids`, under which `vocabulary` lists it.
    fn renumber(&mut self, new_ids: &[WordId], vocabulary: Vocabulary) {
        let mut earliest = vec![u8::MAX; vocabulary.len()];
        for (&id, &place) in new_ids.iter().zip(&self.earliest) {
            earliest[id as usize] = place.min(earliest[id as usize]);
        }
        self.earliest = earliest;
        self.corpus.renumber(new_ids, vocabulary.len());
        self.vocabulary = vocabulary;
    }

    fn retain(&mut self, keep: &[bool]) {
        if keep.contains(&false) {
            let mut is_kept = keep.iter();
            self.earliest.retain(|_| is_kept.next() == Some(&true));
            self.corpus.retain_words(keep);
            self.vocabulary = self.vocabulary.filtered(keep);
        }
    }
}

/// A chunk numbers its documents from 0, but an error must name the one of the whole corpus.
fn after_earlier_documents(error: Error, earlier: DocId) -> Error {
    match error {
        Error::DocumentTooLong { document } => {
            Error::DocumentTooLong { document: earlier.saturating_add(document) }
        }
        other => other,
    }
}

/// Lowers the `earliest` place of each of a document's `tokens` to the one that it has there.
fn note_places(earliest: &mut [u8], tokens: &[WordId]) {
    for (place, &word) in (0..u8::MAX).zip(tokens) {
        earliest[word as usize] = place.min(earliest[word as usize]);
    }
}

/// Tokenised texts. Words that the shared vocabulary lacked have provisional ids from `known` up.
#[derive(Default)]
struct Chunk {
    tokens: Vec<WordId>,
    lengths: Vec<usize>,
    known: WordId,
    new_words: Vocabulary,
    new_ids: Vec<WordId>,
}

impl Chunk {
    fn scan(
        texts: &[impl AsRef<str>],
        tokenizer: &dyn Tokenizer,
        vocabulary: &Vocabulary,
    ) -> Result<Self, Error> {
        let mut chunk = Self { known: vocabulary.len() as WordId, ..Self::default() };
        let mut overflowed = false;
        for text in texts {
            let before = chunk.tokens.len();
            tokenizer.tokenize(text.as_ref(), &mut |word| {
                let provisional = || chunk.new_words.insert(word).ok()?.checked_add(chunk.known);
                match vocabulary.id(word).or_else(provisional) {
                    Some(id) => chunk.tokens.push(id),
                    None => overflowed = true,
                }
            });
            chunk.lengths.push(chunk.tokens.len() - before);
        }
        if overflowed { Err(Error::TooLarge) } else { Ok(chunk) }
    }

    /// Puts `new_ids` in place of the provisional ones.
    fn settle_ids(&mut self) {
        for token in self.tokens.iter_mut().filter(|token| **token >= self.known) {
            *token = self.new_ids[(*token - self.known) as usize];
        }
    }

    /// The tokens of each text.
    fn texts(&self) -> impl Iterator<Item = &[WordId]> {
        let mut rest = self.tokens.as_slice();
        self.lengths.iter().filter_map(move |&length| rest.split_off(..length))
    }

    fn count(mut self) -> Result<Corpus, Error> {
        let (mut corpus, mut start) = (Corpus::new(), 0);
        for length in self.lengths {
            corpus.push(&mut self.tokens[start..start + length])?;
            start += length;
        }
        Ok(corpus)
    }
}

//! What a fit keeps of its rows as they come: word counts, and embeddings.

use ndarray::Array2;
use tersely_corpus::text::WordTokenizer;
use tersely_corpus::{CorpusBuilder, DocId, Documents};

use super::batch::{Batch, Needs, Rows};
use crate::base::Error;
use crate::embed::EmbeddingKind;

// The least that any fit needs, in bytes, while its lists still grow by doubling.
const BYTES_PER_ROW: u64 = 56;
const BYTES_PER_POSTING: u64 = 16;
const BYTES_PER_WORD: u64 = 104;
const BYTES_PER_EMBEDDED_VALUE: u64 = 8;

/// The rows so far, with every word that they hold.
pub(crate) struct Intake {
    pub(crate) counted: CorpusBuilder,
    /// Whether the caller did the tokenising.
    pub(crate) has_tokens: bool,
    /// Settled by a model, or else by the first batch.
    needs: Option<Needs>,
    /// The embeddings, row after row.
    values: Vec<f32>,
    /// The distinct words of each row, summed.
    postings: u64,
    memory_limit: u64,
}

impl Intake {
    /// `needs` is what a model asks for, if the rows are for one.
    pub(crate) fn new(memory_limit: u64, needs: Option<Needs>) -> Self {
        let counted = CorpusBuilder::new();
        Self { counted, has_tokens: false, needs, values: Vec::new(), postings: 0, memory_limit }
    }

    pub(crate) fn row_count(&self) -> usize {
        self.counted.corpus().document_count()
    }

    pub(crate) fn analyzer(&self) -> Option<String> {
        self.needs.as_ref()?.analyzer.clone()
    }

    pub(crate) fn embedding_kind(&self) -> Option<EmbeddingKind> {
        self.needs.as_ref()?.embeddings.clone()
    }

    pub(crate) fn add(&mut self, batch: &Batch<'_>) -> Result<(), Error> {
        let before = self.row_count();
        let embedded = batch.check(self.needs.as_ref(), before)?;
        self.needs.get_or_insert_with(|| Needs {
            analyzer: batch.analyzer_name().map(str::to_owned),
            embeddings: embedded.as_ref().map(|embedded| embedded.kind.clone()),
        });
        self.count_words(batch)?;
        if let Some(embedded) = &embedded {
            self.values.extend(&embedded.vectors);
        }
        for row in before..self.row_count() {
            self.postings += self.counted.corpus().document(row as DocId).words.len() as u64;
        }
        self.require_memory()
    }

    fn count_words(&mut self, batch: &Batch<'_>) -> Result<(), Error> {
        match (&batch.rows, batch.analyzer) {
            (Rows::Texts(texts), None) => self.counted.add_texts(texts, &WordTokenizer::new())?,
            (Rows::Texts(texts), Some(analyzer)) => {
                self.has_tokens = true;
                let split = |text: &str, emit: &mut dyn FnMut(&str)| analyzer.split(text, emit);
                self.counted.add_texts(texts, &split)?;
            }
            (Rows::Tokens(_) | Rows::Counts(..), _) => {
                self.has_tokens = true;
                for row in 0..batch.len() {
                    let mut tokens = Vec::new();
                    batch.words(row, &mut |word| tokens.push(word.to_owned()));
                    self.counted.add_tokens(tokens)?;
                }
            }
        }
        Ok(())
    }

    /// An endless input must be refused before it fills the memory.
    fn require_memory(&self) -> Result<(), Error> {
        let rows = self.row_count() as u64;
        let needed = BYTES_PER_ROW * rows
            + BYTES_PER_POSTING * self.postings
            + BYTES_PER_WORD * self.counted.vocabulary().len() as u64
            + BYTES_PER_EMBEDDED_VALUE * self.values.len() as u64;
        if needed > self.memory_limit {
            return Err(Error::TooManyRows { rows, limit: self.memory_limit });
        }
        Ok(())
    }

    /// The word counts, and the embeddings with a row for each row.
    pub(super) fn into_parts(self) -> (CorpusBuilder, Option<Array2<f32>>) {
        let shape = self.embedding_kind().map(|kind| (self.row_count(), kind.width));
        let vectors = shape.and_then(|shape| Array2::from_shape_vec(shape, self.values).ok());
        (self.counted, vectors)
    }
}

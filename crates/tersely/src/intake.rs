//! What a fit keeps of its rows as they come: word counts, and embeddings.

use ndarray::Array2;

use crate::batch::{EmbeddingKind, Rows};
use crate::corpus::text::WordTokenizer;
use crate::corpus::{CorpusBuilder, Documents};
use crate::memory::Shape;
use crate::{Batch, Error};

pub(crate) struct Intake {
    pub(crate) counted: CorpusBuilder,
    /// Whether the caller did the tokenising.
    pub(crate) has_tokens: bool,
    pub(crate) embeddings: Option<EmbeddingKind>,
    /// Whether `embeddings` is settled, by a model or by the first batch.
    is_settled: bool,
    values: Vec<f32>,
    postings: u64,
    memory_limit: u64,
}

impl Intake {
    /// `needed` is what a model asks for, if the rows are for one.
    pub(crate) fn new(memory_limit: u64, needed: Option<&Option<EmbeddingKind>>) -> Self {
        Self {
            counted: CorpusBuilder::new(),
            has_tokens: false,
            embeddings: needed.cloned().flatten(),
            is_settled: needed.is_some(),
            values: Vec::new(),
            postings: 0,
            memory_limit,
        }
    }

    pub(crate) fn row_count(&self) -> usize {
        self.counted.corpus().document_count()
    }

    pub(crate) fn add(&mut self, batch: &Batch<'_>) -> Result<(), Error> {
        let before = self.row_count();
        if !self.is_settled {
            self.embeddings = batch.embedding_kind();
        }
        batch.check(self.embeddings.as_ref(), before)?;
        self.is_settled = true;
        if let Rows::Texts(texts) = &batch.rows {
            self.counted.add_texts(texts, &WordTokenizer::new())?;
        } else {
            self.has_tokens = true;
            for row in 0..batch.len() {
                let mut tokens = Vec::new();
                batch.words(row, &mut |word| tokens.push(word.to_owned()));
                self.counted.add_tokens(tokens)?;
            }
        }
        self.values.extend(batch.vectors.iter().flatten());

        // An endless input must be refused before it fills the memory.
        let corpus = self.counted.corpus();
        self.postings += (before..self.row_count())
            .map(|row| corpus.document(row as u32).words.len() as u64)
            .sum::<u64>();
        let (rows, words) = (self.row_count() as u64, corpus.vocabulary_size() as u64);
        let shape = Shape {
            rows,
            texts: rows,
            postings: self.postings,
            words,
            topics: 1,
            vectors: 8 * self.values.len() as u64,
        };
        match shape.reading_bytes() {
            needed if needed > self.memory_limit => {
                Err(Error::TooManyRows { rows, limit: self.memory_limit })
            }
            _ => Ok(()),
        }
    }

    /// The embeddings, with a row for each row.
    pub(crate) fn take_vectors(&mut self) -> Option<Array2<f32>> {
        let shape = (self.row_count(), self.embeddings.as_ref()?.width);
        Array2::from_shape_vec(shape, std::mem::take(&mut self.values)).ok()
    }
}

//! What a fit keeps of its rows as they come: word counts, and embeddings.

use ndarray::Array2;
use rayon::prelude::*;
use tersely_corpus::clean::{Cleaned, Cleaner, Removals, Step};
use tersely_corpus::{CorpusBuilder, DocId, Documents};

use super::batch::{Batch, Needs, Rows};
use super::held::Held;
use crate::base::Error;
use crate::embed::EmbeddingKind;
use crate::text::{Splitter, WordOrigin};

// The least that any fit needs, in bytes, while its lists still grow by doubling.
const BYTES_PER_ROW: u64 = 56;
const BYTES_PER_POSTING: u64 = 16;
const BYTES_PER_WORD: u64 = 104;
const BYTES_PER_EMBEDDED_VALUE: u64 = 8;

/// The texts that are cleaned at once, which bounds the memory of their copies.
const WAVE_TEXTS: usize = 32_768;

/// The rows so far, with every word that they hold.
pub(crate) struct Intake {
    pub(crate) counted: CorpusBuilder,
    pub(crate) splitter: Splitter,
    /// What cleaning has taken out.
    pub(crate) removals: Removals,
    /// The rows that are non-answers, in order.
    pub(super) non_answers: Vec<DocId>,
    /// The texts that come after those counted, while the boilerplate is still to be learned.
    held: Option<Held>,
    /// Whether the caller did the tokenising.
    has_tokens: bool,
    /// Settled by a model, or else by the first batch.
    needs: Option<Needs>,
    /// The embeddings, row after row.
    values: Vec<f32>,
    /// The distinct words of each row, summed.
    postings: u64,
    memory_limit: u64,
}

impl Intake {
    /// One for a first fit, which learns the boilerplate of its texts if the `splitter` looks for any.
    pub(crate) fn for_fit(memory_limit: u64, splitter: Splitter) -> Self {
        let held = splitter.cleaner.steps().contains(&Step::Boilerplate).then(Held::new);
        Self { held, ..Self::new(memory_limit, splitter) }
    }

    /// One for a model, which `needs` its rows to be of one kind.
    pub(crate) fn for_model(memory_limit: u64, splitter: Splitter, needs: Needs) -> Self {
        Self { needs: Some(needs), ..Self::new(memory_limit, splitter) }
    }

    fn new(memory_limit: u64, splitter: Splitter) -> Self {
        Self {
            counted: CorpusBuilder::new(),
            splitter,
            removals: Removals::default(),
            non_answers: Vec::new(),
            held: None,
            has_tokens: false,
            needs: None,
            values: Vec::new(),
            postings: 0,
            memory_limit,
        }
    }

    pub(crate) fn row_count(&self) -> usize {
        self.counted_rows() + self.held.as_ref().map_or(0, |held| held.count)
    }

    fn counted_rows(&self) -> usize {
        self.counted.corpus().document_count()
    }

    pub(crate) fn word_origin(&self) -> WordOrigin {
        let analyzer = self.needs.as_ref().and_then(|needs| needs.analyzer.clone());
        WordOrigin { has_tokens: self.has_tokens, analyzer }
    }

    pub(crate) fn embedding_kind(&self) -> Option<EmbeddingKind> {
        self.needs.as_ref()?.embeddings.clone()
    }

    pub(crate) fn add(&mut self, batch: &Batch<'_>) -> Result<(), Error> {
        let before = self.row_count();
        let embedded = batch.check(self.needs.as_ref(), before)?;
        if self.needs.is_none() && batch.has_own_tokens() {
            self.splitter.cleaner = Cleaner::default();
        }
        self.needs.get_or_insert_with(|| Needs {
            analyzer: batch.analyzer_name().map(str::to_owned),
            embeddings: embedded.as_ref().map(|embedded| embedded.kind.clone()),
        });
        match (&batch.rows, &mut self.held) {
            _ if batch.has_own_tokens() => self.count_own_tokens(batch)?,
            (Rows::Texts(texts), Some(held)) => held.add(texts)?,
            (Rows::Texts(texts), None) => self.count_texts(texts)?,
            _ => unreachable!("all other rows have their own tokens"),
        }
        if let Some(embedded) = &embedded {
            self.values.extend(&embedded.vectors);
        }
        self.require_memory()
    }

    /// Learns the boilerplate of the texts that are held, and counts their words. After each wave it
    /// asks whether to `proceed`, with the rows done and their total.
    pub(crate) fn settle(
        &mut self,
        mut proceed: impl FnMut(usize, usize) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let total = self.row_count();
        let Some(held) = self.held.take() else { return Ok(()) };
        self.splitter.cleaner = std::mem::take(&mut self.splitter.cleaner).learn(&held.sample);
        held.replay(|texts| {
            self.count_texts(texts)?;
            self.require_memory()?;
            proceed(self.counted_rows(), total)
        })
    }

    fn count_texts(&mut self, texts: &[&str]) -> Result<(), Error> {
        let before = self.counted_rows();
        let Splitter { cleaner, tokenizer } = &self.splitter;
        for wave in texts.chunks(WAVE_TEXTS) {
            let cleaned: Vec<Cleaned<'_>> =
                wave.par_iter().map(|text| cleaner.clean(text)).collect();
            for (row, text) in (self.counted.corpus().document_count()..).zip(&cleaned) {
                self.removals.add(text);
                self.non_answers.extend(text.is_non_answer().then_some(row as DocId));
            }
            self.counted.add_texts(&cleaned, tokenizer)?;
        }
        self.count_postings(before);
        Ok(())
    }

    fn count_own_tokens(&mut self, batch: &Batch<'_>) -> Result<(), Error> {
        // The rows must stay in their order.
        self.settle(|_, _| Ok(()))?;
        self.has_tokens = true;
        let before = self.counted_rows();
        if let (Rows::Texts(texts), Some(analyzer)) = (&batch.rows, batch.analyzer) {
            let split = |text: &str, emit: &mut dyn FnMut(&str)| analyzer.split(text, emit);
            self.counted.add_texts(texts, &split)?;
        } else {
            for row in 0..batch.len() {
                let mut tokens = Vec::new();
                batch.words(row, &self.splitter, &mut |word| tokens.push(word.to_owned()));
                self.counted.add_tokens(tokens)?;
            }
        }
        self.count_postings(before);
        Ok(())
    }

    fn count_postings(&mut self, first_row: usize) {
        for row in first_row..self.counted_rows() {
            self.postings += self.counted.corpus().document(row as DocId).words.len() as u64;
        }
    }

    /// An endless input must be refused before it fills the memory.
    fn require_memory(&self) -> Result<(), Error> {
        let rows = self.row_count() as u64;
        // A temporary folder is often in memory too.
        let held_bytes = self.held.as_ref().map_or(0, |held| held.bytes);
        let needed = held_bytes
            + BYTES_PER_ROW * rows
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

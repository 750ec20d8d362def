//! What a fit keeps of its rows as they come: word counts, and embeddings.

use ndarray::Array2;
use rayon::prelude::*;
use tersely_corpus::clean::{Cleaned, Cleaner, Removals, Sample, Step};
use tersely_corpus::{CorpusBuilder, DocId, Documents};

use super::bags::Content;
use super::batch::{Batch, Needs, Rows};
use super::clauses::WaitingClauses;
use super::known::Known;
use super::quotes::Quotes;
use super::spool::Spool;
use crate::base::Error;
use crate::embed::EmbeddingKind;
use crate::text::{Splitter, WordOrigin};

// The least that any fit needs, in bytes, while its lists still grow by doubling.
const BYTES_PER_ROW: u64 = 64;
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
    /// What each row holds, before its words are looked at.
    pub(super) contents: Vec<Content>,
    /// The texts that come after those counted, while the boilerplate is still to be learned.
    held: Option<(Spool, Sample)>,
    /// The cleaned texts, if an embedder is to read them.
    pub(crate) cleaned: Option<Spool>,
    pub(crate) quotes: Quotes,
    pub(super) clauses: WaitingClauses,
    pub(super) digests: Vec<u64>,
    /// The rows whose topics were given, if any batch came with such a list.
    pub(crate) known: Option<Vec<(DocId, Known)>>,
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
        let held = splitter
            .cleaner
            .steps()
            .contains(&Step::Boilerplate)
            .then(|| (Spool::new(), Sample::default()));
        Self { held, ..Self::new(memory_limit, splitter) }
    }

    /// One for a model, which must be told what to [require](Self::require).
    pub(crate) fn new(memory_limit: u64, splitter: Splitter) -> Self {
        Self {
            counted: CorpusBuilder::new(),
            splitter,
            removals: Removals::default(),
            contents: Vec::new(),
            held: None,
            cleaned: None,
            quotes: Quotes::new(),
            clauses: WaitingClauses::new(),
            digests: Vec::new(),
            known: None,
            has_tokens: false,
            needs: None,
            values: Vec::new(),
            postings: 0,
            memory_limit,
        }
    }

    /// Refuses rows that are not of this kind. No row may have come yet.
    pub(crate) fn require(&mut self, needs: Needs) {
        self.needs = Some(needs);
    }

    /// Has it keep the cleaned texts, for an embedder. No row may have come yet.
    pub(crate) fn keep_texts(&mut self) {
        self.cleaned = Some(Spool::new());
    }

    pub(crate) fn row_count(&self) -> usize {
        self.counted_rows() + self.held.as_ref().map_or(0, |(held, _)| held.count)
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
        if self.cleaned.is_some() {
            batch.require_texts()?;
        }
        self.add_known(batch, before)?;
        if self.needs.is_none() && batch.has_own_tokens() {
            self.splitter.cleaner = Cleaner::default();
        }
        self.needs.get_or_insert_with(|| Needs {
            analyzer: batch.analyzer_name().map(str::to_owned),
            embeddings: embedded.as_ref().map(|embedded| embedded.kind.clone()),
        });
        match (&batch.rows, &mut self.held) {
            _ if batch.has_own_tokens() => self.count_own_tokens(batch)?,
            (Rows::Texts(texts), Some((held, sample))) => {
                let draw = || texts.iter().for_each(|text| sample.add(text));
                rayon::join(|| held.add(texts.iter().copied()), draw).0?;
            }
            (Rows::Texts(texts), None) => self.count_texts(texts)?,
            _ => unreachable!("all other rows have their own tokens"),
        }
        if let Some(embedded) = &embedded {
            self.values.extend(&embedded.vectors);
        }
        self.digests.extend(batch.digests());
        self.require_memory()
    }

    fn add_known(&mut self, batch: &Batch<'_>, before: usize) -> Result<(), Error> {
        let Some(known) = &batch.known else { return Ok(()) };
        if known.len() != batch.len() {
            return Err(Error::KnownCount { known: known.len(), rows: batch.len() });
        }
        let told = (before as DocId..).zip(known).filter(|(_, known)| known.says_something());
        self.known.get_or_insert_default().extend(told.map(|(row, known)| (row, known.clone())));
        Ok(())
    }

    /// Learns the boilerplate of the texts that are held, and counts their words. After each wave it
    /// asks whether to `proceed`, with the rows done and their total.
    pub(crate) fn settle(
        &mut self,
        mut proceed: impl FnMut(usize, usize) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let total = self.row_count();
        let Some((held, sample)) = self.held.take() else { return Ok(()) };
        self.splitter.cleaner = std::mem::take(&mut self.splitter.cleaner).learn(&sample);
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
            let texts: Vec<&str> = cleaned.iter().map(Cleaned::text).collect();
            self.clauses.offer(self.contents.len(), &texts, *tokenizer)?;
            if let Some(kept) = &mut self.cleaned {
                kept.add(texts)?;
            }
            let take_notes = || {
                for text in &cleaned {
                    self.removals.add(text);
                    self.quotes.offer(self.contents.len() as DocId, text.text());
                    self.contents.push(Content::of_cleaned(text));
                }
            };
            rayon::join(take_notes, || self.counted.add_texts(&cleaned, tokenizer)).1?;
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
            self.contents.extend(texts.iter().map(|text| Content::of_text(text)));
            self.cleaned.as_mut().map_or(Ok(()), |kept| kept.add(texts.iter().copied()))?;
        } else {
            for row in 0..batch.len() {
                let mut tokens = Vec::new();
                let (content, _) =
                    batch.words(row, &self.splitter, &mut |word, _| tokens.push(word.to_owned()));
                self.contents.push(content);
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
        let spools = self
            .held
            .iter()
            .map(|(held, _)| held)
            .chain(&self.cleaned)
            .chain([&self.clauses.texts]);
        let held_bytes: u64 = spools.map(|spool| spool.bytes).sum();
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

    /// The embeddings that came with the rows, if any did.
    pub(crate) fn take_embeddings(&mut self) -> Option<Array2<f32>> {
        let shape = (self.row_count(), self.embedding_kind()?.width);
        Array2::from_shape_vec(shape, std::mem::take(&mut self.values)).ok()
    }
}

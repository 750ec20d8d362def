//! The clauses of rows that have several, each of which may have a topic of its own.

use rayon::prelude::*;
use tersely_corpus::text::WordTokenizer;
use tersely_corpus::{Corpus, DocId};

use super::gloss::Gloss;
use super::id_lists::IdLists;
use super::lexicon::Lexicon;
use super::row_words::{RUN_ROWS, RowWords};
use super::spool::Spool;
use crate::base::Error;

/// A single word says too little, and the first so many clauses are enough of a long text.
const LEAST_WORDS: usize = 2;
const MOST_CLAUSES: usize = 64;

/// A bag for each clause.
#[derive(Default)]
pub(crate) struct Clauses {
    pub(crate) corpus: Corpus,
    /// The row of each, in order.
    pub(crate) rows: Vec<DocId>,
}

impl Clauses {
    pub(super) fn add(&mut self, run: ClauseRun) -> Result<(), Error> {
        self.rows.extend(run.rows);
        run.words.add_to(&mut self.corpus)
    }
}

/// The clauses that one thread has read.
#[derive(Default)]
pub(super) struct ClauseRun {
    words: IdLists,
    rows: Vec<DocId>,
}

impl ClauseRun {
    /// Takes the clauses of a row, if it has several. Those after the first open at these places among its `words`.
    pub(super) fn add(&mut self, row: DocId, words: &[Gloss], openings: &[usize]) {
        if openings.is_empty() {
            return;
        }
        let starts = std::iter::once(0).chain(openings.iter().copied());
        let ends = openings.iter().copied().chain([words.len()]);
        for clause in starts.zip(ends).take(MOST_CLAUSES).map(|(start, end)| &words[start..end]) {
            if clause.len() >= LEAST_WORDS
                && clause.iter().any(|word| word.is_full && word.id.is_some())
            {
                self.words.push(clause.iter().filter_map(|word| word.id));
                self.rows.push(row);
            }
        }
    }
}

/// The cleaned texts of several clauses, which wait until the words of a fit are settled.
pub(super) struct WaitingClauses {
    pub(super) texts: Spool,
    rows: Vec<DocId>,
}

impl WaitingClauses {
    pub(super) fn new() -> Self {
        Self { texts: Spool::new(), rows: Vec::new() }
    }

    /// Takes those of `texts` that may have several clauses. `before` rows came before them.
    pub(super) fn offer(
        &mut self,
        before: usize,
        texts: &[&str],
        tokenizer: WordTokenizer,
    ) -> Result<(), Error> {
        let wanted: Vec<usize> = (0..texts.len())
            .into_par_iter()
            .filter(|&at| tokenizer.may_have_clauses(texts[at]))
            .collect();
        self.rows.extend(wanted.iter().map(|&at| (before + at) as DocId));
        self.texts.add(wanted.iter().map(|&at| texts[at]))
    }

    pub(super) fn read(self, lexicon: &Lexicon) -> Result<Clauses, Error> {
        let read_run = |(texts, rows): (&[&str], &[DocId])| {
            let mut words = RowWords::new(lexicon);
            for text in texts {
                lexicon
                    .rules
                    .splitter
                    .tokenizer
                    .tokenize_clauses(text, &mut |word, opens| words.add(word, opens));
                words.end_row();
            }
            let mut run = ClauseRun::default();
            words.finish(|at, words, openings| run.add(rows[at], words, openings));
            run
        };
        let mut all = Clauses::default();
        let mut rows_left = &self.rows[..];
        self.texts.replay(|texts| {
            let rows;
            (rows, rows_left) = rows_left.split_at(texts.len());
            let runs: Vec<ClauseRun> =
                texts.par_chunks(RUN_ROWS).zip(rows.par_chunks(RUN_ROWS)).map(read_run).collect();
            runs.into_iter().try_for_each(|run| all.add(run))
        })?;
        Ok(all)
    }
}

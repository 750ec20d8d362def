//! Reading new rows into the words that a model knows.

use std::borrow::Cow;
use std::ops::Range;

use ndarray::{Array2, Axis};
use rayon::prelude::*;
use tersely_corpus::{Corpus, DocId, TokenVectors, WordId};

use super::bags::{Bags, Content};
use super::batch::{Batch, Needs};
use super::clauses::{ClauseRun, Clauses};
use super::id_lists::IdLists;
use super::lexicon::Lexicon;
use super::row_words::{RUN_ROWS, RowWords};
use crate::base::Error;
use crate::embed::{Embedded, Maker, embed_texts};

/// Some rows in a row, with what their embeddings are to be made of.
#[derive(Default)]
struct Run<'a> {
    contents: Vec<Content>,
    /// The ids of their known words.
    words: IdLists,
    unknown_words: Vec<u32>,
    clauses: ClauseRun,
    changed: Vec<DocId>,
    /// For stored vectors.
    tokens: IdLists,
    /// For an embedder.
    texts: Vec<Cow<'a, str>>,
}

impl Lexicon {
    /// Checks new rows against what is `needed`, and reads them in parallel. Their embeddings come from
    /// the `maker`, if there is one.
    pub(crate) fn read<'a>(
        &self,
        batch: &Batch<'a>,
        needed: &Needs,
        maker: Option<Maker<'_>>,
    ) -> Result<Bags<'a>, Error> {
        let brought = batch.check(Some(needed), 0)?;
        let starts = (0..batch.len()).into_par_iter().step_by(RUN_ROWS);
        let runs: Vec<Run<'_>> = starts
            .map(|start| self.read_run(batch, start..batch.len().min(start + RUN_ROWS), maker))
            .collect();
        let vectors = match maker {
            None => brought.map(|embedded| embedded.vectors),
            Some(Maker::Stored(stored)) => Some(sum_tokens(stored, &runs).into()),
            Some(Maker::Embedder(embedder)) => {
                batch.require_texts()?;
                let texts: Vec<&str> =
                    runs.iter().flat_map(|run| &run.texts).map(|text| &**text).collect();
                let made = Embedded::new(embed_texts(embedder, &texts, |_| Ok(()))?.into(), None);
                made.check(batch.len(), 0)?;
                Some(made.vectors)
            }
        };

        let mut bags = Bags {
            corpus: Corpus::from_csr(vec![0], Vec::new(), Vec::new(), self.vocabulary.len())?,
            contents: Vec::new(),
            negations: self.negations(),
            fingerprints: Vec::new(),
            unknown_words: Vec::new(),
            digests: Vec::new(),
            clauses: Clauses::default(),
            changed: Vec::new(),
            vectors,
            places_any_text: false,
        };
        for run in runs {
            bags.contents.extend(run.contents);
            bags.unknown_words.extend(run.unknown_words);
            run.words.add_to(&mut bags.corpus)?;
            bags.changed.extend(run.changed);
            bags.clauses.add(run.clauses)?;
        }
        Ok(bags)
    }

    fn read_run<'a>(
        &self,
        batch: &Batch<'a>,
        rows: Range<usize>,
        maker: Option<Maker<'_>>,
    ) -> Run<'a> {
        let (mut run, mut words, mut tokens) = (Run::default(), RowWords::new(self), Vec::new());
        for row in rows.clone() {
            let (content, text) =
                batch.words(row, &self.rules.splitter, &mut |word, opens_clause| {
                    words.add(word, opens_clause);
                    if let Some(Maker::Stored(stored)) = maker {
                        stored.tokens_of(word, &mut tokens);
                    }
                });
            words.end_row();
            run.contents.push(content);
            run.changed.extend(
                (!batch.has_own_tokens() && matches!(text, Cow::Owned(_))).then_some(row as DocId),
            );
            match maker {
                Some(Maker::Stored(_)) => run.tokens.push(tokens.drain(..)),
                Some(Maker::Embedder(_)) => run.texts.push(text),
                None => {}
            }
        }

        words.finish(|at, words, openings| {
            run.words.push(words.iter().filter_map(|word| word.id));
            run.unknown_words.push(words.iter().filter(|word| word.is_unknown).count() as u32);
            if run.contents[at] == Content::Text && words.iter().any(|word| word.is_full) {
                run.contents[at] = Content::Words;
            }
            run.clauses.add((rows.start + at) as DocId, words, openings);
        });
        run
    }
}

fn sum_tokens(stored: &TokenVectors, runs: &[Run<'_>]) -> Array2<f32> {
    let rows: Vec<&[WordId]> = runs.iter().flat_map(|run| run.tokens.lists()).collect();
    let mut vectors = Array2::zeros((rows.len(), stored.values().ncols()));
    let outs: Vec<&mut [f32]> =
        vectors.axis_iter_mut(Axis(0)).filter_map(|row| row.into_slice()).collect();
    outs.into_par_iter().zip(rows).for_each(|(out, tokens)| stored.embed_tokens(tokens, out));
    vectors
}

//! Reading new rows into the words that a model knows.

use std::borrow::Cow;

use ndarray::{Array2, Axis};
use rayon::prelude::*;
use tersely_corpus::{Corpus, TokenVectors, WordId};

use super::bags::{Bags, Content};
use super::batch::{Batch, Needs};
use super::lexicon::Lexicon;
use crate::base::Error;
use crate::embed::{Embedded, Maker, embed_texts};

/// One row, with what its embedding is to be made of.
struct Row<'a> {
    content: Content,
    /// The ids of its known words.
    words: Vec<WordId>,
    /// For stored vectors.
    tokens: Vec<WordId>,
    /// For an embedder.
    text: Cow<'a, str>,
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
        let read_row = |row| self.read_row(batch, row, maker);
        let rows: Vec<Row<'_>> = (0..batch.len()).into_par_iter().map(read_row).collect();
        let vectors = match maker {
            None => brought.map(|embedded| embedded.vectors),
            Some(Maker::Stored(stored)) => Some(sum_tokens(stored, &rows).into()),
            Some(Maker::Embedder(embedder)) => {
                batch.require_texts()?;
                let texts: Vec<&str> = rows.iter().map(|row| &*row.text).collect();
                let made = Embedded::new(embed_texts(embedder, &texts, |_| Ok(()))?.into(), None);
                made.check(rows.len(), 0)?;
                Some(made.vectors)
            }
        };

        let contents = rows.iter().map(|row| row.content).collect();
        let mut corpus = Corpus::from_csr(vec![0], Vec::new(), Vec::new(), self.vocabulary.len())?;
        for mut row in rows {
            corpus.push(&mut row.words)?;
        }
        let (negations, fingerprints) = (self.negations(), Vec::new());
        Ok(Bags { corpus, contents, negations, fingerprints, vectors, places_any_text: false })
    }

    fn read_row<'a>(&self, batch: &Batch<'a>, row: usize, maker: Option<Maker<'_>>) -> Row<'a> {
        let (mut words, mut tokens) = (Vec::new(), Vec::new());
        let mut has_full_word = false;
        let (content, text) = batch.words(row, &self.rules.splitter, &mut |word| {
            words.extend(self.id(word));
            has_full_word = has_full_word || self.is_full_word(word);
            if let Some(Maker::Stored(stored)) = maker {
                stored.tokens_of(word, &mut tokens);
            }
        });
        let content =
            if has_full_word && content == Content::Text { Content::Words } else { content };
        let text = if matches!(maker, Some(Maker::Embedder(_))) { text } else { Cow::default() };
        Row { content, words, tokens, text }
    }
}

fn sum_tokens(stored: &TokenVectors, rows: &[Row<'_>]) -> Array2<f32> {
    let mut vectors = Array2::zeros((rows.len(), stored.values().ncols()));
    let outs: Vec<&mut [f32]> =
        vectors.axis_iter_mut(Axis(0)).filter_map(|row| row.into_slice()).collect();
    outs.into_par_iter().zip(rows).for_each(|(out, row)| stored.embed_tokens(&row.tokens, out));
    vectors
}

//! Embeddings at the speed of words.

mod distill;
mod pieces;
mod regression;

use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;
use tersely_numerics::vectorized;

use crate::{DocId, Documents, Error, Vocabulary, WordId};
pub use distill::Encoded;
use pieces::pieces;

/// A vector for each of some tokens, such that the sum over a text's words comes near to its embedding.
///
/// A word that is no token stands for the longest tokens that it is made of. The vectors are bytes and
/// their sums are exact, so an embedding does not depend on the order of the words.
///
/// ```
/// use tersely_corpus::{TokenVectors, Vocabulary};
///
/// let mut tokens = Vocabulary::new();
/// tokens.insert("paper")?;
/// tokens.insert("clip")?;
/// let vectors = TokenVectors::new(tokens, ndarray::array![[3, 0], [0, 4]])?;
///
/// assert_eq!(vectors.embed(["paperclips"]), [0.6, 0.8]);
/// assert_eq!(vectors.embed(["toner"]), [0.0, 0.0]);
/// # Ok::<(), tersely_corpus::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct TokenVectors {
    tokens: Vocabulary,
    /// Row after row.
    values: Vec<i8>,
    width: usize,
}

impl TokenVectors {
    /// From a row of `values` for each token.
    ///
    /// # Errors
    /// If there is not one row for each token, or the rows are empty.
    pub fn new(tokens: Vocabulary, values: Array2<i8>) -> Result<Self, Error> {
        require_rows("the number of token vectors", values.dim(), tokens.len())?;
        Ok(Self { tokens, width: values.ncols(), values: values.iter().copied().collect() })
    }

    /// The tokens.
    pub fn tokens(&self) -> &Vocabulary {
        &self.tokens
    }

    /// A row for each token.
    pub fn values(&self) -> ArrayView2<'_, i8> {
        let shape = (self.tokens.len(), self.width);
        ArrayView2::from_shape(shape, &self.values)
            .unwrap_or_else(|_| unreachable!("`new` checks it"))
    }

    /// The embedding of a text with these words: of unit length, or zeros if no token is in them.
    pub fn embed(&self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<f32> {
        let mut tokens = Vec::new();
        for word in words {
            self.tokens_of(word.as_ref(), &mut tokens);
        }
        let mut embedding = vec![0.0; self.width];
        self.embed_tokens(&tokens, &mut embedding);
        embedding
    }

    /// Adds the ids of the tokens that stand for `word` to `out`.
    #[inline]
    pub fn tokens_of(&self, word: &str, out: &mut Vec<WordId>) {
        pieces(&self.tokens, word, out);
    }

    /// Writes the embedding of a text with these tokens to `out`, which is as long as a vector.
    /// Ids that are no token's are left out.
    pub fn embed_tokens(&self, tokens: &[WordId], out: &mut [f32]) {
        let mut sums = vec![0_i32; self.width];
        vectorized(
            #[inline(always)]
            || {
                for &token in tokens {
                    let row = self.values.get(token as usize * self.width..).unwrap_or_default();
                    for (sum, &value) in sums.iter_mut().zip(row) {
                        // It would take 16 million tokens to wrap.
                        *sum = sum.wrapping_add(value.into());
                    }
                }
                let squares = sums.iter().map(|&sum| i64::from(sum).pow(2));
                let length = (squares.fold(0, i64::wrapping_add).max(1) as f32).sqrt();
                for (value, &sum) in out.iter_mut().zip(&sums) {
                    *value = sum as f32 / length;
                }
            },
        );
    }

    /// The embedding of each document, whose words are those of `vocabulary`.
    ///
    /// # Errors
    /// If the documents break their contract.
    pub fn embed_documents(
        &self,
        documents: &dyn Documents,
        vocabulary: &Vocabulary,
    ) -> Result<Array2<f32>, Error> {
        crate::validate(documents)?;
        let mut values = vec![0.0; documents.document_count() * self.width];
        values.par_chunks_mut(self.width).enumerate().for_each_init(
            Vec::new,
            |tokens, (id, out)| {
                tokens_of_document(&self.tokens, documents, vocabulary, id as DocId, tokens);
                self.embed_tokens(tokens, out);
            },
        );
        let matrix = Array2::from_shape_vec((documents.document_count(), self.width), values);
        Ok(matrix.unwrap_or_else(|_| unreachable!("there is a row for each document")))
    }
}

/// Fills `out` with a document's tokens, each as often as it stands there.
fn tokens_of_document(
    tokens: &Vocabulary,
    documents: &dyn Documents,
    vocabulary: &Vocabulary,
    id: DocId,
    out: &mut Vec<WordId>,
) {
    out.clear();
    for (word, count) in documents.document(id).iter() {
        let start = out.len();
        pieces(tokens, vocabulary.word(word).unwrap_or_default(), out);
        let once = start..out.len();
        (1..count).for_each(|_| out.extend_from_within(once.clone()));
    }
}

fn require_rows(name: &'static str, shape: (usize, usize), expected: usize) -> Result<(), Error> {
    let (rows, width) = shape;
    if rows != expected || width == 0 {
        let allowed = "one for each, and at least one number wide";
        return Err(Error::Parameter { name, value: rows as f64, allowed });
    }
    Ok(())
}

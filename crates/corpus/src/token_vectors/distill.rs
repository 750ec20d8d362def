//! Learning token vectors from what an encoder made of the tokens, and of a few texts.

use ndarray::{Array2, ArrayView2, Axis};
use tersely_numerics::principal_axes;

use super::regression::correct;
use super::{TokenVectors, require_rows, tokens_of_document};
use crate::{DocId, Documents, Error, Vocabulary, WordId};

/// The principal components that are kept.
const WIDTH: usize = 128;
/// The share of its own vector that a minor token starts with.
const MINOR_WEIGHT: f32 = 0.3;
/// A token in this share of the texts starts with half of the variance of a rare one.
const COMMON_SHARE: f32 = 0.03;

/// Some texts as bags of words, with the embeddings that an encoder gave them.
#[derive(Clone, Copy)]
pub struct Encoded<'a> {
    /// The bags, with their stop words.
    pub documents: &'a dyn Documents,
    /// Their words.
    pub vocabulary: &'a Vocabulary,
    /// A row for each document.
    pub embeddings: ArrayView2<'a, f32>,
}

impl TokenVectors {
    /// Learns from the embedding of each token `alone`, and from a `sample` of whole texts.
    ///
    /// Both are centred, and cut to their 128 principal components. Tokens that are common, or minor like
    /// stop words, are scaled down. A ridge regression then corrects the vectors, so that their sums come
    /// nearer to the sample's embeddings.
    ///
    /// # Errors
    /// If the embeddings are not one for each token and document, differ in width, or are not finite;
    /// or if the documents break their contract.
    pub fn distill(
        tokens: Vocabulary,
        alone: Array2<f32>,
        is_minor: impl Fn(&str) -> bool,
        sample: Encoded<'_>,
    ) -> Result<Self, Error> {
        check(&tokens, alone.view(), sample)?;
        let tokens_of = |id| {
            let mut ids = Vec::new();
            tokens_of_document(&tokens, sample.documents, sample.vocabulary, id as DocId, &mut ids);
            ids.sort_unstable();
            ids
        };
        let texts: Vec<Vec<WordId>> =
            (0..sample.documents.document_count()).map(tokens_of).collect();
        let shares = shares_of_texts(&texts, tokens.len());

        // The words of one field all lean one way, as its texts do.
        let alone = centred(alone, |token| shares[token] > 0.0);
        let wanted = centred(sample.embeddings.to_owned(), |_| true);
        let axes = principal_axes((covariance(&alone) + covariance(&wanted)).view(), WIDTH);
        let (mut vectors, wanted) = (alone.dot(&axes.t()), wanted.dot(&axes.t()));

        for ((mut vector, token), share) in
            vectors.rows_mut().into_iter().zip(tokens.iter()).zip(shares)
        {
            let rarity = (COMMON_SHARE / (COMMON_SHARE + share)).sqrt();
            vector *= rarity * if is_minor(token) { MINOR_WEIGHT } else { 1.0 };
        }
        correct(&mut vectors, &texts, &wanted);

        // Only directions count, so one scale serves all, and need not be kept.
        let largest = vectors.fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
        Self::new(
            tokens,
            vectors.mapv(|value| (value / largest * f32::from(i8::MAX)).round() as i8),
        )
    }
}

fn check(
    tokens: &Vocabulary,
    alone: ArrayView2<'_, f32>,
    sample: Encoded<'_>,
) -> Result<(), Error> {
    crate::validate(sample.documents)?;
    require_rows("the number of token vectors", alone.dim(), tokens.len())?;
    let texts = sample.documents.document_count();
    require_rows("the number of embeddings", sample.embeddings.dim(), texts)?;
    if sample.embeddings.ncols() != alone.ncols() {
        let (value, allowed) = (sample.embeddings.ncols() as f64, "that of the token vectors");
        return Err(Error::Parameter { name: "the width of the embeddings", value, allowed });
    }
    match alone.iter().chain(&sample.embeddings).find(|value| !value.is_finite()) {
        Some(&value) => {
            Err(Error::Parameter { name: "an embedding", value: value.into(), allowed: "finite" })
        }
        None => Ok(()),
    }
}

/// For each token, the share of the `texts` that have it. The tokens of a text are sorted.
fn shares_of_texts(texts: &[Vec<WordId>], tokens: usize) -> Vec<f32> {
    let mut shares = vec![0.0; tokens];
    for run in texts.iter().flat_map(|text| text.chunk_by(WordId::eq)) {
        shares[run[0] as usize] += 1.0 / texts.len() as f32;
    }
    shares
}

/// Scales each row to unit length, then takes away the mean of those that are typical.
fn centred(mut vectors: Array2<f32>, is_typical: impl Fn(usize) -> bool) -> Array2<f32> {
    for mut vector in vectors.rows_mut() {
        vector /= vector.dot(&vector).sqrt().max(f32::MIN_POSITIVE);
    }
    let typical: Vec<usize> = (0..vectors.nrows()).filter(|&row| is_typical(row)).collect();
    if let Some(mean) = vectors.select(Axis(0), &typical).mean_axis(Axis(0)) {
        vectors -= &mean;
    }
    vectors
}

/// That of centred rows.
fn covariance(vectors: &Array2<f32>) -> Array2<f32> {
    vectors.t().dot(vectors) / vectors.nrows().max(1) as f32
}

impl std::fmt::Debug for Encoded<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Encoded").field("shape", &self.embeddings.dim()).finish_non_exhaustive()
    }
}

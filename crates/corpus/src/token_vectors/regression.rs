//! Correcting token vectors by ridge regression on a few texts.

use ndarray::{Array1, Array2, ArrayView1, Axis};

use crate::WordId;

/// λ, which holds the corrections small, and how much freer the shared map is than one token.
const RIDGE: f32 = 0.2;
const MAP_WEIGHT: f32 = 0.5;
/// Each text is scaled so that its sum is this long, against the usual vector of a token.
const TEXT_LENGTH: f32 = 0.75;
/// A text of only minor tokens has a short sum, and is scaled by no more than this.
const MOST_SCALE: f32 = 3.0;
const PASSES: usize = 30;

/// A text's distinct tokens, each with its weight.
struct Text(Vec<(usize, f32)>);

impl Text {
    /// From its tokens, which are sorted.
    fn new(tokens: &[WordId], vectors: &Array2<f32>, usual_length: f32) -> Self {
        let counts = tokens.chunk_by(WordId::eq).map(|run| (run[0] as usize, run.len() as f32));
        let mut text = Self(counts.collect());
        let scale = (TEXT_LENGTH * usual_length / length(text.sum(vectors).view())).min(MOST_SCALE);
        text.0.iter_mut().for_each(|(_, weight)| *weight *= scale);
        text
    }

    fn sum(&self, vectors: &Array2<f32>) -> Array1<f32> {
        let mut sum = Array1::zeros(vectors.ncols());
        for &(token, weight) in &self.0 {
            sum.scaled_add(weight, &vectors.row(token));
        }
        sum
    }
}

/// Brings the sum of the `vectors` of each of `texts` nearer to its centred row of `wanted`.
///
/// It minimises the squared errors plus λ times the squares of three corrections: a move of each vector;
/// one linear map of them all, which also reaches the tokens that the texts lack; and a shift of every sum.
/// The shift is not kept, as embeddings are centred before they are used.
pub(super) fn correct(vectors: &mut Array2<f32>, texts: &[Vec<WordId>], wanted: &Array2<f32>) {
    let usual_length = vectors.map_axis(Axis(1), length).mean().unwrap_or(1.0);
    let texts: Vec<Text> =
        texts.iter().map(|tokens| Text::new(tokens, vectors, usual_length)).collect();
    *vectors *= best_scale(&sums(&texts, vectors), wanted);
    let (own, first_sums) = (vectors.clone(), sums(&texts, vectors));

    // Coordinate descent on the dual problem: each text in turn pulls on all three corrections.
    let mut map = Array2::<f32>::zeros((own.ncols(), own.ncols()));
    let mut shift = Array1::<f32>::zeros(own.ncols());
    let mut pulls = Array2::<f32>::zeros(wanted.dim());
    for _ in 0..PASSES {
        for (index, (text, first)) in texts.iter().zip(first_sums.rows()).enumerate() {
            let error = &wanted.row(index) - text.sum(vectors) - map.dot(&first) - &shift;
            let by_tokens: f32 = text.0.iter().map(|(_, weight)| weight * weight).sum();
            let give = by_tokens + MAP_WEIGHT * first.dot(&first) + 1.0;
            let step = (error - RIDGE * &pulls.row(index)) / (give + RIDGE);

            pulls.row_mut(index).scaled_add(1.0, &step);
            shift += &step;
            for &(token, weight) in &text.0 {
                vectors.row_mut(token).scaled_add(weight, &step);
            }
            for (mut row, step) in map.rows_mut().into_iter().zip(step) {
                row.scaled_add(MAP_WEIGHT * step, &first);
            }
        }
    }
    *vectors += &own.dot(&map.t());
}

fn length(vector: ArrayView1<'_, f32>) -> f32 {
    vector.dot(&vector).sqrt()
}

fn sums(texts: &[Text], vectors: &Array2<f32>) -> Array2<f32> {
    let mut sums = Array2::zeros((texts.len(), vectors.ncols()));
    for (mut sum, text) in sums.rows_mut().into_iter().zip(texts) {
        sum.assign(&text.sum(vectors));
    }
    sums
}

/// The factor that brings the centred `sums` nearest to what is wanted, or 1 if they say nothing about that.
fn best_scale(sums: &Array2<f32>, wanted: &Array2<f32>) -> f32 {
    let Some(mean) = sums.mean_axis(Axis(0)) else { return 1.0 };
    let centred = sums - &mean;
    let agreement = (&centred * wanted).sum();
    if agreement > f32::EPSILON { agreement / centred.pow2().sum() } else { 1.0 }
}

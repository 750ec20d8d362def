//! Attention within each text.

use std::ops::Range;

use tersely_numerics::{Real, Rows};

use super::config::{Config, Family};
use super::parts::multiply;
use crate::error::Cause;
use crate::weights::Weights;

/// A score this far below the highest has a weight of zero.
const LEAST_EXPONENT: f32 = -60.0;
/// MPNet sorts the distances between tokens into this many buckets for each direction.
const BUCKETS: usize = 16;
/// The nearest have a bucket each. The others share theirs, on a logarithmic scale up to the farthest.
const EXACT_DISTANCES: usize = 8;
const FARTHEST: f32 = 128.0;

pub(super) struct Attention {
    heads: usize,
    /// For MPNet: what each head adds to a score, by the key's position less the query's. Zero is in the middle.
    biases: Option<Vec<Vec<f32>>>,
}

impl Attention {
    pub(super) fn load(weights: &Weights, config: &Config) -> Result<Self, Cause> {
        let heads = config.num_attention_heads;
        if config.family != Family::Mpnet {
            return Ok(Self { heads, biases: None });
        }
        let table = weights.matrix("encoder.relative_attention_bias.weight", 2 * BUCKETS, heads)?;
        let reach = config.positions() as isize;
        let of_head =
            |head: usize| (-reach..=reach).map(|offset| table.row(bucket(offset))[head]).collect();
        Ok(Self { heads, biases: Some((0..heads).map(of_head).collect()) })
    }

    /// Fills the rows `text` of `out`, from the same rows of the queries, keys and values.
    pub(super) fn attend(&self, projections: &[Rows; 3], text: Range<usize>, out: &mut Rows) {
        let [all_queries, all_keys, all_values] = projections;
        let (tokens, width) = (text.len(), out.width() / self.heads);
        let mut queries = Rows::zeros(tokens, width);
        let mut keys = Rows::zeros(tokens, width);
        let mut values = Rows::zeros(width, tokens);
        let mut scores = Rows::zeros(tokens, tokens);
        let mut mixed = Rows::zeros(tokens, width);

        for head in 0..self.heads {
            let columns = head * width..(head + 1) * width;
            let part = ndarray::s![text.clone(), columns.clone()];
            queries.view_mut().assign(&all_queries.view().slice(part));
            keys.view_mut().assign(&all_keys.view().slice(part));
            values.view_mut().assign(&all_values.view().slice(part).t());

            multiply(&queries, &keys, &mut scores);
            scores.view_mut().mapv_inplace(|score| score / (width as f32).sqrt());
            for query in 0..tokens {
                self.add_bias(head, query, scores.row_mut(query));
                softmax(scores.row_mut(query), tokens);
            }
            multiply(&scores, &values, &mut mixed);
            out.view_mut().slice_mut(part).assign(&mixed.view());
        }
    }

    fn add_bias(&self, head: usize, query: usize, scores: &mut [f32]) {
        let Some(biases) = &self.biases else { return };
        let of_first_key = biases[head].len() / 2 - query;
        for (score, bias) in scores.iter_mut().zip(&biases[head][of_first_key..]) {
            *score += bias;
        }
    }
}

/// The bucket of a key that comes `offset` tokens after its query.
fn bucket(offset: isize) -> usize {
    let direction = if offset > 0 { BUCKETS } else { 0 };
    let (distance, exact) = (offset.unsigned_abs(), EXACT_DISTANCES as f32);
    if distance < EXACT_DISTANCES {
        return direction + distance;
    }
    let share = (distance as f32 / exact).log2() / (FARTHEST / exact).log2();
    let shared = (share * (BUCKETS - EXACT_DISTANCES) as f32) as usize;
    direction + (EXACT_DISTANCES + shared).min(BUCKETS - 1)
}

/// Turns the first `length` scores of a padded row into weights that sum to one, and the rest into zeros.
fn softmax(row: &mut [f32], length: usize) {
    let highest = row[..length].iter().copied().fold(f32::MIN, f32::max);
    row[..length].iter_mut().for_each(|score| *score -= highest);
    row[length..].fill(2.0 * LEAST_EXPONENT);
    f32::exp_in_place(row, LEAST_EXPONENT);
    let scale = row.iter().sum::<f32>().recip();
    row.iter_mut().for_each(|weight| *weight *= scale);
}

//! The cost of moving one word onto another.

use ndarray::{Array1, ArrayView2, Axis};
use tersely_numerics::Rows;

use crate::Error;

/// The cost between two word vectors.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cost {
    /// One minus their cosine. A word without a vector costs 1 to reach.
    #[default]
    Cosine,
    /// The length of their difference. A word without a vector costs the root mean square of all
    /// those lengths.
    Euclidean,
}

#[derive(Debug, Clone)]
pub(super) struct Space {
    pub(super) cost: Cost,
    /// Of unit length for cosine, centred for Euclidean cost, and zero where there is no vector.
    pub(super) vectors: Rows,
    pub(super) has_vector: Vec<bool>,
    pub(super) squared_lengths: Vec<f32>,
    pub(super) unknown_cost: f32,
}

impl Space {
    pub(super) fn new(given: ArrayView2<'_, f32>, cost: Cost) -> Result<Self, Error> {
        if let Some(word) =
            given.rows().into_iter().position(|row| !(row.dot(&row) * 16.0).is_finite())
        {
            return Err(Error::BadVector { word });
        }
        let has_vector: Vec<bool> =
            given.rows().into_iter().map(|row| row.iter().any(|&x| x != 0.0)).collect();
        let known = has_vector.iter().filter(|&&has| has).count().max(1) as f32;
        let mut vectors = Rows::from_view(given);
        match cost {
            Cost::Cosine => vectors.normalize(),
            Cost::Euclidean => {
                let mean: Array1<f32> = given.sum_axis(Axis(0)) / known;
                for (mut row, _) in vectors
                    .view_mut()
                    .rows_mut()
                    .into_iter()
                    .zip(&has_vector)
                    .filter(|pair| *pair.1)
                {
                    row -= &mean;
                }
            }
        }
        let squared_lengths: Vec<f32> =
            vectors.view().rows().into_iter().map(|row| row.dot(&row)).collect();
        let spread =
            (2.0 * squared_lengths.iter().map(|square| square / known).sum::<f32>()).sqrt();
        let unknown_cost = if cost == Cost::Euclidean && spread > 0.0 { spread } else { 1.0 };
        Ok(Self { cost, vectors, has_vector, squared_lengths, unknown_cost })
    }

    /// Sets `out` to the costs from each of `from` to each of `to`, row by row.
    pub(super) fn costs(&self, from: &[u32], to: &[u32], out: &mut Vec<f32>) {
        out.resize(from.len() * to.len(), 0.0);
        self.vectors.products(from, &self.vectors, to, out);
        for (row, &a) in out.chunks_exact_mut(to.len().max(1)).zip(from) {
            for (cell, &b) in row.iter_mut().zip(to) {
                *cell = self.cost_from_product(a as usize, b as usize, *cell);
            }
        }
    }

    #[inline]
    fn cost_from_product(&self, a: usize, b: usize, product: f32) -> f32 {
        match self.cost {
            _ if a == b => 0.0,
            Cost::Cosine => (1.0 - product).max(0.0),
            Cost::Euclidean if !(self.has_vector[a] && self.has_vector[b]) => self.unknown_cost,
            Cost::Euclidean => {
                (self.squared_lengths[a] + self.squared_lengths[b] - 2.0 * product).max(0.0).sqrt()
            }
        }
    }
}

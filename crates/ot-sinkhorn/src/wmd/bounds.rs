//! Lower bounds that are cheap across a whole corpus.

use super::{Cost, Text, WordMovers};
use crate::Error;

/// The words of the query whose costs are kept apart. Leaving later ones out only lowers the bound.
const TRACKED: usize = 32;

/// The [relaxed bound](WordMovers::relaxed_bound) from one text to any number of others.
///
/// Preparing it costs the text's words times the vocabulary. Each bound then needs no vector.
#[derive(Debug)]
pub struct RelaxedBound<'a> {
    wmd: &'a WordMovers,
    text: Text<'a>,
    /// From each word of the vocabulary to each tracked word of the text.
    costs: Vec<f32>,
    /// From each word of the vocabulary to the nearest word of the text.
    least: Vec<f32>,
}

impl WordMovers {
    /// Prepares the relaxed bound from `text`.
    ///
    /// # Errors
    /// As [`distance`](Self::distance).
    pub fn relaxed_bound_from<'a>(&'a self, text: Text<'a>) -> Result<RelaxedBound<'a>, Error> {
        self.check("a", text)?;
        let all: Vec<u32> = (0..self.vocabulary_size() as u32).collect();
        let (mut costs, mut least) = (Vec::new(), vec![f32::MAX; all.len()]);
        // Backwards, so that the costs of the first words are the ones that stay.
        for words in text.words.chunks(TRACKED).rev() {
            self.space.costs(words, &all, &mut costs);
            costs.chunks_exact(all.len()).for_each(|row| {
                lower_to(&mut least, row);
            });
        }
        Ok(RelaxedBound { wmd: self, text, costs, least })
    }

    /// The word centroid bound: the cost between the mean vectors of the two texts. It is looser
    /// than the relaxed bound, but lets a vector index shortlist candidates.
    ///
    /// # Errors
    /// As [`distance`](Self::distance).
    pub fn centroid_bound(&self, a: Text<'_>, b: Text<'_>) -> Result<f32, Error> {
        self.check("a", a)?;
        self.check("b", b)?;
        let space = &self.space;
        let centroid = |text: Text<'_>, axis| {
            text.mean(text.words.iter().map(|&word| space.vectors.row(word as usize)[axis]))
        };
        let squared: f32 = (0..space.vectors.width())
            .map(|axis| (centroid(a, axis) - centroid(b, axis)).powi(2))
            .sum();
        Ok(match space.cost {
            // Between unit vectors, one minus the cosine is half the squared distance.
            Cost::Cosine => squared / 2.0,
            // Words without a vector stand at the centre, which may be farther than their cost.
            Cost::Euclidean => {
                let words = a.words.iter().chain(b.words).map(|&word| word as usize);
                let farthest = words
                    .clone()
                    .map(|word| space.squared_lengths[word])
                    .fold(0.0, f32::max)
                    .sqrt();
                let all_known = words.into_iter().all(|word| space.has_vector[word]);
                squared.sqrt()
                    * if all_known { 1.0 } else { (space.unknown_cost / farthest).min(1.0) }
            }
        })
    }
}

impl RelaxedBound<'_> {
    /// For each word of the vocabulary, its cost to the nearest word of the text. Their mean over
    /// another text's tokens is half of the bound, and can be taken for a whole corpus in one sweep.
    pub fn least_costs(&self) -> &[f32] {
        &self.least
    }

    /// A lower bound on the distance to `other`. Once it is above `cutoff` it is not tightened.
    ///
    /// # Errors
    /// As [`WordMovers::distance`].
    #[inline]
    pub fn to(&self, other: Text<'_>, cutoff: f32) -> Result<f32, Error> {
        self.wmd.check("b", other)?;
        let backward = other.mean(other.words.iter().map(|&word| self.least[word as usize]));
        if backward > cutoff {
            return Ok(backward);
        }
        let nearest = |row: &[f32]| {
            other.words.iter().fold(f32::MAX, |least, &word| lesser(least, row[word as usize]))
        };
        Ok(backward.max(self.text.mean(self.costs.chunks_exact(self.least.len()).map(nearest))))
    }
}

/// Lowers each of `least` to its cell of `row`, and gives the least of the row.
#[inline]
pub(super) fn lower_to(least: &mut [f32], row: &[f32]) -> f32 {
    least.iter_mut().zip(row).for_each(|(least, &cost)| *least = lesser(*least, cost));
    // Costs are never negative, so their bits order like them, and integers vectorise.
    f32::from_bits(row.iter().map(|cost| cost.to_bits()).min().unwrap_or(0))
}

/// `f32::min` without its care for NaN, which costs are not.
#[inline]
fn lesser(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

//! The counts of words in topics, from which a collapsed sampler draws.

use ndarray::Array2;
use tersely::corpus::WordId;

use super::{BETA, normalize};

#[derive(Debug)]
pub(super) struct Urn {
    /// For each word, its count in each topic.
    counts: Vec<Vec<f64>>,
    totals: Vec<f64>,
}

/// What the earlier tokens of a text have added to a topic: copies of the word, and tokens in all.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Earlier {
    pub(super) copies: f64,
    pub(super) tokens: f64,
}

impl Urn {
    pub(super) fn new(vocabulary_size: usize, topics: usize) -> Self {
        Self { counts: vec![vec![0.0; topics]; vocabulary_size], totals: vec![0.0; topics] }
    }

    pub(super) fn topic_count(&self) -> usize {
        self.totals.len()
    }

    pub(super) fn add(&mut self, word: WordId, topic: usize, amount: f64) {
        self.counts[word as usize][topic] += amount;
        self.totals[topic] += amount;
    }

    /// The chance of `word` in `topic`, over that in an empty one. So a product of these is far from underflow.
    #[inline]
    pub(super) fn odds(&self, word: WordId, topic: usize, earlier: Earlier) -> f64 {
        let words = self.counts.len() as f64;
        let count = self.counts[word as usize][topic] + earlier.copies;
        words * (count + BETA) / (self.totals[topic] + earlier.tokens + words * BETA)
    }

    /// `p(topic | word)`, where topics have these `priors`.
    pub(super) fn topics_of(&self, word: WordId, priors: &[f64]) -> Vec<f64> {
        let weight = |(topic, prior)| prior * self.odds(word, topic, Earlier::default());
        let mut weights: Vec<f64> = priors.iter().enumerate().map(weight).collect();
        normalize(&mut weights);
        weights
    }

    /// The sum of that over `words`.
    pub(super) fn summed_topics_of(&self, words: &[WordId], priors: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; priors.len()];
        for &word in words {
            sums.iter_mut()
                .zip(self.topics_of(word, priors))
                .for_each(|(sum, share)| *sum += share);
        }
        sums
    }

    /// Topics × words.
    pub(super) fn to_array(&self) -> Array2<f64> {
        let shape = (self.topic_count(), self.counts.len());
        Array2::from_shape_fn(shape, |(topic, word)| self.counts[word][topic])
    }
}

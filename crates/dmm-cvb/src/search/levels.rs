//! Judging a number of topics.

use foldhash::HashMap;

/// The weight of the texts against the graph. With less, a graph that has no clear groups gives a single topic;
/// with more, rare words split a theme.
const TEXT_WEIGHT: f64 = 0.4;
/// Scores this far apart differ by little more than chance.
const NOISE_BITS: f64 = 0.01;
/// Few texts give noisy scores. So `e` times the topics must score this much more, divided by the root of the texts.
const CAUTION_BITS: f64 = 2.0;

/// One number of topics that was considered.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// The number.
    pub topics: usize,
    /// The [modularity](docgraph::modularity) of the grouping at it.
    pub modularity: f64,
    /// How well the graph and the words agree on that grouping, as an adjusted Rand index.
    pub agreement: f64,
    /// The bits that it saves over a single topic in each step of a walk on the graph, by the
    /// [map equation](docgraph::Flows::map_equation).
    pub walk_bits: f64,
    /// The bits that it saves in each text, by the likelihood of its embedding or else of its words.
    pub text_bits: f64,
    pub(super) is_best: bool,
}

impl Level {
    /// `walk_bits + 0.4 · text_bits`. Higher is better, and a single topic scores 0.
    pub fn score(&self) -> f64 {
        self.walk_bits + TEXT_WEIGHT * self.text_bits
    }

    /// The level to take. Scores are flat and uneven near their peak, so it is the one in the middle of those that
    /// score about the highest. Of a list that lacks that one, it is the first of the highest score.
    pub fn best(levels: &[Self]) -> Option<Self> {
        let highest = || levels.iter().rev().max_by(|a, b| a.score().total_cmp(&b.score()));
        levels.iter().find(|level| level.is_best).or_else(highest).copied()
    }
}

/// The geometric mean of the numbers of topics, weighed by their scores. `levels` has every number from 1 up.
pub(super) fn middle_of_best(levels: &[Level], texts: usize) -> usize {
    let caution = CAUTION_BITS / (texts as f64).sqrt();
    let score = |level: &Level| level.score() - caution * (level.topics as f64).ln();
    let highest = levels.iter().map(score).fold(f64::MIN, f64::max);
    let (mut sum, mut total) = (0.0, 0.0);
    for level in levels {
        let topics = level.topics as f64;
        // Dividing gives each doubling of the topics the same say.
        let weight = ((score(level) - highest) / NOISE_BITS).exp() / topics;
        sum += weight * topics.ln();
        total += weight;
    }
    (sum / total).exp().round() as usize
}

/// The adjusted Rand index, or 0 where that is undefined. Each of the `cells` is a pair of
/// groups, one from each grouping, with documents that have both.
pub(super) fn agreement(cells: &[(usize, usize, u64)]) -> f64 {
    let pairs_within = |key: fn(usize, usize) -> (usize, usize)| {
        let mut sizes = HashMap::<_, u64>::default();
        for &(first, second, documents) in cells {
            *sizes.entry(key(first, second)).or_default() += documents;
        }
        sizes.values().map(|size| size * (size - 1) / 2).sum::<u64>() as f64
    };
    let left = pairs_within(|first, _| (first, 0));
    let right = pairs_within(|_, second| (0, second));
    let both = pairs_within(|first, second| (first, second));
    let by_chance = left * right / pairs_within(|_, _| (0, 0)).max(1.0);
    (both - by_chance) / ((left + right) / 2.0 - by_chance).max(1e-9)
}

#[cfg(test)]
#[test]
fn agreement_is_the_adjusted_rand_index() {
    assert_eq!(agreement(&[(0, 5, 2), (1, 2, 1), (1, 2, 1)]), 1.0);
    assert!((agreement(&[(0, 0, 2), (1, 1, 1), (1, 2, 1)]) - 4.0 / 7.0).abs() < 1e-12);
    assert_eq!(agreement(&[(0, 0, 3)]), 0.0);
}

//! Judging a number of topics.

use foldhash::HashMap;

/// One number of topics that was considered.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// The number.
    pub topics: usize,
    /// The mean [modularity](docgraph::modularity) of the groupings at it.
    pub modularity: f64,
    /// How well groupings from different random starts agree, as their mean adjusted Rand index.
    pub agreement: f64,
}

impl Level {
    /// `modularity + 0.04 · (agreement − 0.6) · ln(topics)`. Higher is better.
    ///
    /// Modularity is flat near its peak, and cannot see small groups. So finer distinctions earn a
    /// bonus where every start finds the same ones, and a penalty where they are left to chance.
    pub fn score(&self) -> f64 {
        self.modularity + 0.04 * (self.agreement - 0.6) * (self.topics as f64).ln()
    }

    /// The first level of the highest score.
    pub fn best(levels: &[Self]) -> Option<Self> {
        levels.iter().rev().max_by(|a, b| a.score().total_cmp(&b.score())).copied()
    }
}

/// The adjusted Rand index, or 0 where that is undefined.
pub(super) fn agreement(first: &[usize], second: &[usize]) -> f64 {
    let pairs_within = |key: &dyn Fn(usize) -> (usize, usize)| {
        let mut sizes = HashMap::<_, u64>::default();
        (0..first.len()).for_each(|id| *sizes.entry(key(id)).or_default() += 1);
        sizes.values().map(|size| size * (size - 1) / 2).sum::<u64>() as f64
    };
    let (left, right) = (pairs_within(&|id| (first[id], 0)), pairs_within(&|id| (0, second[id])));
    let by_chance = left * right / pairs_within(&|_| (0, 0)).max(1.0);
    (pairs_within(&|id| (first[id], second[id])) - by_chance)
        / ((left + right) / 2.0 - by_chance).max(1e-9)
}

#[cfg(test)]
#[test]
fn agreement_is_the_adjusted_rand_index() {
    assert_eq!(agreement(&[0, 0, 1, 1], &[5, 5, 2, 2]), 1.0);
    assert!((agreement(&[0, 0, 1, 1], &[0, 0, 1, 2]) - 4.0 / 7.0).abs() < 1e-12);
    assert_eq!(agreement(&[0, 0, 0], &[0, 0, 0]), 0.0);
}

//! The posterior of a bag of words under a mixture of multinomials.
//!
//! A logarithm per token and topic would dominate the cost, so the factors are multiplied. After
//! every few, each lane moves its binary exponent into an integer. No product can underflow, and a
//! topic that falls far behind on the first words of a long text can still win on the rest.

use crate::Rows;
use crate::simd::*;

/// Bits of exponent that a product may gain or lose before it is split; `f32` has 126 each way.
const HEADROOM: f32 = 120.0;
/// Stands for the exponent of zero: below any real one, yet safe to subtract from.
const ZERO_EXPONENT: i32 = i32::MIN / 2;
/// An `f32` holds its exponent plus this bias, above the bits of its fraction.
const EXPONENT_BIAS: i32 = 127;
const FRACTION_BITS: u32 = 23;
const FRACTION_MASK: i32 = (1 << FRACTION_BITS) - 1;
const BITS_OF_ONE: i32 = EXPONENT_BIAS << FRACTION_BITS;
/// A topic so many powers of two behind the best is flushed to zero anyway. Counting no further
/// keeps its weight a normal number.
const MOST_BEHIND: i32 = 60;

/// Computes topic posteriors from a table of counts. Holds scratch space, so make one per thread.
#[derive(Debug)]
pub struct Posterior<'a> {
    counts: &'a Rows,
    totals: &'a [f32],
    scale: f32,
    beta: f32,
    total_beta: f32,
    factors_per_split: u32,
    exponents: Vec<i32>,
}

/// The bag under evaluation.
#[derive(Clone, Copy)]
struct Words<'a> {
    ids: &'a [u32],
    counts: &'a [u32],
    length: f32,
}

impl<'a> Words<'a> {
    #[inline]
    fn new(ids: &'a [u32], counts: &'a [u32]) -> Self {
        Self { ids, counts, length: counts.iter().sum::<u32>() as f32 }
    }
}

/// The topics that are evaluated.
trait Topics: Copy {
    /// The values that `row` has for `N` blocks of them, from the one at `start`.
    fn tile<S: Simd, const N: usize>(self, simd: S, row: &[f32], start: usize) -> [f32x8<S>; N];
}

#[derive(Clone, Copy)]
struct All;

impl Topics for All {
    #[inline(always)]
    fn tile<S: Simd, const N: usize>(self, simd: S, row: &[f32], start: usize) -> [f32x8<S>; N] {
        load(simd, &row[start..])
    }
}

impl Topics for &[u32] {
    #[inline(always)]
    fn tile<S: Simd, const N: usize>(self, simd: S, row: &[f32], start: usize) -> [f32x8<S>; N] {
        let topics = &self[start..][..N * LANES];
        let mut values = [[0.0; LANES]; N];
        for (value, &topic) in values.as_flattened_mut().iter_mut().zip(topics) {
            *value = row[topic as usize];
        }
        load(simd, values.as_flattened())
    }
}

impl<'a> Posterior<'a> {
    /// The most tokens that a bag may have.
    pub const MAX_TOKENS: u32 = 1 << 23;

    /// `counts` has a row per word and a column per topic, and `totals` is the padded row of its
    /// column sums. `beta`, between 1e-9 and 1e9, is added to the count of each of
    /// `vocabulary_size` words, of which `counts` may hold only some.
    pub fn new(counts: &'a Rows, totals: &'a [f32], beta: f32, vocabulary_size: usize) -> Self {
        assert_eq!(totals.len(), counts.stride());
        let total_beta = beta * vocabulary_size.max(1) as f32;
        let largest_total = totals.iter().copied().fold(0.0, f32::max);
        let largest_factor = largest_total + total_beta + Self::MAX_TOKENS as f32;
        let bits_per_factor = largest_factor.log2().max(-beta.log2());
        let factors_per_split = ((HEADROOM / bits_per_factor) as u32).max(1);
        let exponents = vec![0; totals.len()];
        Self { counts, totals, scale: 1.0, beta, total_beta, factors_per_split, exponents }
    }

    /// Reads each word count as `scale` times what is stored; the totals stay as given. Counts can
    /// then fade without being touched.
    #[must_use]
    pub fn scaled(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Multiplies the padded row `weights` by `Π_v φ_kv ^ n_v` and scales it to sum 1, where
    /// `φ_kv = (N_kv + β) / (N_k + Vβ)`. Some weight must be positive.
    pub fn predictive(&mut self, words: &[u32], counts: &[u32], weights: &mut [f32]) {
        self.run::<false>(Level::new(), words, counts, &[], weights);
    }

    /// Like [`predictive`](Self::predictive) for a bag that is part of the counts, with the share
    /// `own` in each topic. That share is taken out, and the likelihood is the collapsed one:
    /// `Π_v Π_{i<n_v} (N_kv + β + i) / Π_{i<n} (N_k + Vβ + i)`.
    pub fn leave_one_out(
        &mut self,
        words: &[u32],
        counts: &[u32],
        own: &[f32],
        weights: &mut [f32],
    ) {
        self.run::<true>(Level::new(), words, counts, own, weights);
    }

    /// [`leave_one_out`](Self::leave_one_out) among a few `topics`, at a cost that does not grow with the others.
    /// `own` and `weights` have a value for each of those, and all three are as long as a padded row of no more than all topics.
    pub fn leave_one_out_among(
        &mut self,
        topics: &[u32],
        words: &[u32],
        counts: &[u32],
        own: &[f32],
        weights: &mut [f32],
    ) {
        assert!(topics.len() == weights.len() && topics.len().is_multiple_of(LANES));
        let words = Words::new(words, counts);
        dispatch!(Level::new(), simd => evaluate::<_, true>(simd, self, topics, words, own, weights));
    }

    #[inline]
    fn run<const COLLAPSED: bool>(
        &mut self,
        level: Level,
        ids: &[u32],
        counts: &[u32],
        own: &[f32],
        weights: &mut [f32],
    ) {
        assert_eq!(weights.len(), self.totals.len());
        let words = Words::new(ids, counts);
        dispatch!(level, simd => evaluate::<_, COLLAPSED>(simd, self, All, words, own, weights));
    }
}

#[simd]
fn evaluate<S: Simd, const COLLAPSED: bool>(
    simd: S,
    table: &mut Posterior<'_>,
    topics: impl Topics,
    words: Words<'_>,
    own: &[f32],
    weights: &mut [f32],
) {
    let mut highest = i32x8::splat(simd, ZERO_EXPONENT);
    for_each_tile!(weights.len(), [1, 2, 3] or 4, |start, N| {
        let (ratios, exponents) = likelihood::<S, N, COLLAPSED>(simd, table, topics, words, own, start);
        let mut products = load::<S, N>(simd, &weights[start..]);
        for block in 0..N {
            let absent = products[block].simd_eq(0.0);
            products[block] *= ratios[block];
            let exponent = exponents[block] + split(&mut products[block]) - EXPONENT_BIAS;
            let exponent = absent.select(i32x8::splat(simd, ZERO_EXPONENT), exponent);
            exponent.store_slice(&mut table.exponents[start + block * LANES..][..LANES]);
            highest = highest.max(exponent);
        }
        store(products, &mut weights[start..]);
    });
    normalize(simd, weights, &table.exponents, highest.reduce_max());
}

/// The likelihood for one tile of topics, as ratios near 1 and their powers of two.
#[inline(always)]
fn likelihood<S: Simd, const N: usize, const COLLAPSED: bool>(
    simd: S,
    table: &Posterior<'_>,
    topics: impl Topics,
    words: Words<'_>,
    own: &[f32],
    start: usize,
) -> ([f32x8<S>; N], [i32x8<S>; N]) {
    let (values, stride) = (table.counts.values(), table.counts.stride());
    let zeros = [f32x8::splat(simd, 0.0); N];
    let own = if COLLAPSED { load::<S, N>(simd, &own[start..]) } else { zeros };
    let totals = remaining::<S, N, COLLAPSED>(
        topics.tile(simd, table.totals, start),
        1.0,
        own,
        words.length,
    );
    let mut above = [f32x8::splat(simd, 1.0); N];
    let mut below = above;
    let mut exponents = [i32x8::splat(simd, 0); N];
    let mut tokens = 0u32;
    let mut until_split = table.factors_per_split;
    for (&word, &count) in words.ids.iter().zip(words.counts) {
        let row = topics.tile(simd, &values[word as usize * stride..], start);
        let row = remaining::<S, N, COLLAPSED>(row, table.scale, own, count as f32);
        for copy in 0..count {
            let (word_rise, total_rise) = if COLLAPSED { (copy, tokens) } else { (0, 0) };
            for block in 0..N {
                above[block] *= row[block] + (table.beta + word_rise as f32);
                below[block] *= totals[block] + (table.total_beta + total_rise as f32);
            }
            tokens += 1;
            until_split -= 1;
            if until_split == 0 {
                until_split = table.factors_per_split;
                for block in 0..N {
                    exponents[block] += split(&mut above[block]) - split(&mut below[block]);
                }
            }
        }
    }
    for block in 0..N {
        exponents[block] += split(&mut above[block]) - split(&mut below[block]);
        above[block] /= below[block];
    }
    (above, exponents)
}

/// A tile of `counts` times `scale`, less the bag's own share of `taken` tokens.
#[inline(always)]
fn remaining<S: Simd, const N: usize, const COLLAPSED: bool>(
    mut counts: [f32x8<S>; N],
    scale: f32,
    own: [f32x8<S>; N],
    taken: f32,
) -> [f32x8<S>; N] {
    for block in 0..N {
        counts[block] *= scale;
        if COLLAPSED {
            // Rounding can leave a hair less than the bag's own share.
            counts[block] = (counts[block] - own[block] * taken).max(0.0);
        }
    }
    counts
}

/// Scales non-negative `values` into `[1, 2)` and returns their former exponents, plus the bias.
#[inline(always)]
fn split<S: Simd>(values: &mut f32x8<S>) -> i32x8<S> {
    let bits: i32x8<S> = values.bitcast();
    *values = ((bits & FRACTION_MASK) | BITS_OF_ONE).bitcast();
    bits >> FRACTION_BITS
}

/// Turns mantissas and exponents into probabilities.
#[inline(always)]
fn normalize<S: Simd>(simd: S, weights: &mut [f32], exponents: &[i32], highest: i32) {
    let mut sum = f32x8::splat(simd, 0.0);
    for (weights, exponents) in weights.chunks_exact_mut(LANES).zip(exponents.chunks_exact(LANES)) {
        let lowest = highest.saturating_sub(MOST_BEHIND);
        let behind = i32x8::from_slice(simd, exponents).max(lowest) - highest;
        let scale: f32x8<S> = ((behind + EXPONENT_BIAS) << FRACTION_BITS).bitcast();
        let scaled = f32x8::from_slice(simd, weights) * scale;
        scaled.store_slice(weights);
        sum += scaled;
    }
    let scale = sum.reduce_sum().recip();
    for weights in weights.chunks_exact_mut(LANES) {
        flush(simd, f32x8::from_slice(simd, weights) * scale).store_slice(weights);
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::btree_map;
    use proptest::prelude::*;

    use super::*;
    use crate::rows::tests::noise;

    fn totals(counts: &Rows) -> Vec<f32> {
        let mut totals = counts.view().sum_axis(ndarray::Axis(0)).to_vec();
        totals.resize(counts.stride(), 0.0);
        totals
    }

    /// The documented formulas, a logarithm at a time.
    fn reference(
        table: &Posterior,
        bag: &[(u32, u32)],
        own: Option<&[f32]>,
        prior: &[f32],
    ) -> Vec<f64> {
        let length: u32 = bag.iter().map(|&(_, count)| count).sum();
        let log_product = |value: f32, share: f32, added: f32, count: u32| -> f64 {
            let base = f64::from((value - share * count as f32).max(0.0)) + f64::from(added);
            (0..count).map(|i| (base + own.map_or(0.0, |_| f64::from(i))).ln()).sum()
        };
        let score = |topic: usize| {
            let share = own.map_or(0.0, |own| own[topic]);
            let word = |&(word, count): &(u32, u32)| {
                log_product(table.counts.row(word as usize)[topic], share, table.beta, count)
            };
            f64::from(prior[topic]).ln() + bag.iter().map(word).sum::<f64>()
                - log_product(table.totals[topic], share, table.total_beta, length)
        };
        let scores: Vec<f64> = (0..prior.len()).map(score).collect();
        let best = scores.iter().copied().fold(f64::MIN, f64::max);
        let sum: f64 = scores.iter().map(|score| (score - best).exp()).sum();
        scores.iter().map(|score| (score - best).exp() / sum).collect()
    }

    proptest! {
        #[test]
        fn both_posteriors_match_log_space(
            topics in 1..70usize,
            seed: u64,
            scale in prop_oneof![Just(0.5f32), Just(30.0), Just(1e9)],
            beta in prop_oneof![Just(1e-9f32), Just(0.01), Just(1e9)],
            bag in btree_map(0..40u32, 1..5u32, 0..30),
        ) {
            let (counts, own) = (noise(40, topics, scale, seed), noise(1, topics, 1.0, !seed));
            let mut prior = noise(1, topics, 9.0, seed ^ 1).row(0).to_vec();
            prior[0] = 1.0;
            let totals = totals(&counts);
            let mut table = Posterior::new(&counts, &totals, beta, 40);
            let bag: Vec<_> = bag.into_iter().collect();
            let (ids, repeats): (Vec<u32>, Vec<u32>) = bag.iter().copied().unzip();
            for level in levels() {
                let (mut plain, mut collapsed) = (prior.clone(), prior.clone());
                table.run::<false>(level, &ids, &repeats, &[], &mut plain);
                table.run::<true>(level, &ids, &repeats, own.row(0), &mut collapsed);
                for (actual, own) in [(plain, None), (collapsed, Some(own.row(0)))] {
                    for (&actual, expected) in actual.iter().zip(reference(&table, &bag, own, &prior)) {
                        prop_assert!((f64::from(actual) - expected).abs() < 2e-5);
                        prop_assert!(expected > 0.0 || actual == 0.0);
                    }
                }
            }
        }
    }

    proptest! {
        #[test]
        fn a_few_topics_have_the_shares_that_they_have_among_all(
            blocks in 1..4usize,
            seed: u64,
            bag in btree_map(0..40u32, 1..5u32, 0..30),
        ) {
            let (counts, own) = (noise(40, 50, 30.0, seed), noise(1, 50, 1.0, !seed));
            let totals = totals(&counts);
            let mut table = Posterior::new(&counts, &totals, 0.01, 40);
            let (ids, repeats): (Vec<u32>, Vec<u32>) = bag.into_iter().unzip();
            let few = &crate::permutation(50, seed)[..blocks * LANES];
            let mut among_all = vec![0.0; counts.stride()];
            few.iter().for_each(|&topic| among_all[topic as usize] = 1.0);
            table.leave_one_out(&ids, &repeats, own.row(0), &mut among_all);

            let own: Vec<f32> = few.iter().map(|&topic| own.row(0)[topic as usize]).collect();
            let mut among_few = vec![1.0; few.len()];
            table.leave_one_out_among(few, &ids, &repeats, &own, &mut among_few);
            for (&topic, share) in few.iter().zip(among_few) {
                prop_assert!((share - among_all[topic as usize]).abs() < 1e-5);
            }
        }

        #[test]
        fn a_scale_acts_as_if_the_counts_had_faded(
            seed: u64,
            scale in 0.01..0.9f32,
            bag in btree_map(0..40u32, 1..3u32, 1..5),
        ) {
            let stored = noise(40, LANES, 3.0, seed);
            let faded = Rows::from_view((&stored.view() * scale).view());
            let totals = totals(&faded);
            let (ids, repeats): (Vec<u32>, Vec<u32>) = bag.into_iter().unzip();

            let (mut actual, mut expected) = ([1.0; LANES], [1.0; LANES]);
            let mut scaled = Posterior::new(&stored, &totals, 0.5, 40).scaled(scale);
            scaled.predictive(&ids, &repeats, &mut actual);
            Posterior::new(&faded, &totals, 0.5, 40).predictive(&ids, &repeats, &mut expected);
            for (actual, expected) in actual.into_iter().zip(expected) {
                prop_assert!((actual - expected).abs() < 1e-5);
            }
        }
    }

    #[test]
    fn a_topic_can_come_back_from_far_behind() {
        let counts = Rows::from_view(ndarray::array![[100.0, 0.0], [0.0, 100.0]].view());
        let totals = totals(&counts);
        let mut weights = [1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
        Posterior::new(&counts, &totals, 0.01, 2).predictive(&[0, 1], &[2000, 2003], &mut weights);
        assert_eq!(weights[..2], [0.0, 1.0]);
    }
}

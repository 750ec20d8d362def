//! Reductions over one or two vectors.

use std::hint::select_unpredictable;

use crate::simd::*;

/// The index of the first largest value, or 0 for an empty slice.
#[inline]
pub fn argmax(values: &[f32]) -> usize {
    /// From this length on, two passes in SIMD are faster than one without.
    const LONG: usize = 48;
    if values.len() >= LONG {
        return dispatch!(Level::new(), simd => argmax_by_blocks(simd, values));
    }
    let (mut index, mut largest) = (0, f32::NEG_INFINITY);
    for (position, &value) in values.iter().enumerate() {
        index = select_unpredictable(value > largest, position, index);
        largest = if value > largest { value } else { largest };
    }
    index
}

#[simd]
fn argmax_by_blocks<S: Simd>(simd: S, values: &[f32]) -> usize {
    let (blocks, rest) = values.as_chunks::<LANES>();
    let mut of_lanes = f32x8::splat(simd, f32::NEG_INFINITY);
    for block in blocks {
        let block = f32x8::load_array_ref(simd, block);
        of_lanes = block.simd_gt(of_lanes).select(block, of_lanes);
    }
    let largest = rest.iter().copied().fold(of_lanes.reduce_max(), f32::max);

    let mut start = 0;
    for block in blocks {
        if f32x8::load_array_ref(simd, block).simd_eq(largest).any_true() {
            break;
        }
        start += LANES;
    }
    values[start..].iter().position(|&value| value == largest).map_or(0, |offset| start + offset)
}

/// The `count` largest values with their positions, largest first; ties go to the lower position.
pub fn largest(values: impl Iterator<Item = f32>, count: usize) -> Vec<(u32, f32)> {
    let mut kept: Vec<(u32, f32)> = Vec::new();
    let mut floor = f32::NEG_INFINITY;
    let order = |a: &(u32, f32), b: &(u32, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    for (position, value) in (0..).zip(values) {
        if value > floor {
            kept.push((position, value));
            if kept.len() / 2 > count {
                (_, floor) = *kept.select_nth_unstable_by(count, order).1;
                kept.truncate(count);
            }
        }
    }
    kept.sort_unstable_by(order);
    kept.truncate(count);
    kept
}

/// `Σ a · b` over two padded rows.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    dispatch!(Level::new(), simd => sum_terms(simd, a, b, #[inline(always)] |a, b| a * b))
}

/// `Σ |a − b|` over two padded rows.
pub fn l1_distance(a: &[f32], b: &[f32]) -> f32 {
    dispatch!(Level::new(), simd => sum_terms(simd, a, b, #[inline(always)] |a, b| (a - b).abs()))
}

/// `Σ (a − b)²` over two padded rows.
pub fn squared_distance(a: &[f32], b: &[f32]) -> f32 {
    assert!(a.len() == b.len() && a.len().is_multiple_of(LANES));
    dispatch!(Level::new(), simd => sum_squared_gaps(simd, a, b))
}

#[simd]
fn sum_squared_gaps<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    /// Each addition to one sum would wait for the one before.
    const SUMS: usize = 4;
    let ((a_tiles, a_rest), (b_tiles, b_rest)) =
        (a.as_chunks::<{ SUMS * LANES }>(), b.as_chunks::<{ SUMS * LANES }>());
    let mut sums = [f32x8::splat(simd, 0.0); SUMS];
    for (a, b) in a_tiles.iter().zip(b_tiles) {
        let (a, b) = (load::<S, SUMS>(simd, a), load::<S, SUMS>(simd, b));
        for block in 0..SUMS {
            let gap = a[block] - b[block];
            sums[block] += gap * gap;
        }
    }
    let rest = sum_terms(
        simd,
        a_rest,
        b_rest,
        #[inline(always)]
        |a, b| (a - b) * (a - b),
    );
    rest + ((sums[0] + sums[1]) + (sums[2] + sums[3])).reduce_sum()
}

/// Adds `scale · values` to `sum`.
#[inline]
pub fn add_scaled(sum: &mut [f32], scale: f32, values: &[f32]) {
    assert_eq!(sum.len(), values.len());
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
}

#[inline(always)]
fn sum_terms<S: Simd>(
    simd: S,
    a: &[f32],
    b: &[f32],
    term: impl Fn(f32x8<S>, f32x8<S>) -> f32x8<S>,
) -> f32 {
    assert!(a.len() == b.len() && a.len().is_multiple_of(LANES));
    let mut sum = f32x8::splat(simd, 0.0);
    for (a, b) in a.chunks_exact(LANES).zip(b.chunks_exact(LANES)) {
        sum += term(f32x8::from_slice(simd, a), f32x8::from_slice(simd, b));
    }
    sum.reduce_sum()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rows::tests::noise;

    #[test]
    fn argmax_takes_the_first_of_equals() {
        assert_eq!(argmax(&[0.1, 0.4, 0.4, 0.1]), 1);
    }

    proptest! {
        #[test]
        fn argmax_equals_a_plain_search(values in proptest::collection::vec(-90..9i8, 1..200)) {
            let first = values.iter().position(|value| Some(value) == values.iter().max());
            prop_assert_eq!(Some(argmax(&values.into_iter().map(f32::from).collect::<Vec<_>>())), first);
        }

        #[test]
        fn largest_equals_a_stable_sort(values in proptest::collection::vec(0..9u8, 0..60), count in 0..9usize) {
            let mut sorted: Vec<(u32, f32)> = (0..).zip(values.iter().map(|&v| f32::from(v))).collect();
            sorted.sort_by(|a, b| b.1.total_cmp(&a.1));
            sorted.truncate(count);
            prop_assert_eq!(largest(values.into_iter().map(f32::from), count), sorted);
        }

        #[test]
        fn distances_match_plain_loops(width in 1..100usize, seed: u64) {
            let rows = noise(2, width, 1.0, seed);
            let (a, b) = (rows.row(0), rows.row(1));
            let plain = |term: fn(f32, f32) -> f32| a.iter().zip(b).map(|(&a, &b)| term(a, b)).sum::<f32>();
            prop_assert!((l1_distance(a, b) - plain(|a, b| (a - b).abs())).abs() < 1e-4);
            prop_assert!((squared_distance(a, b) - plain(|a, b| (a - b).powi(2))).abs() < 1e-4);
            prop_assert!((dot(a, b) - plain(|a, b| a * b)).abs() < 1e-4);
            for level in levels() {
                prop_assert_eq!(dispatch!(level, simd => sum_terms(simd, a, b, |a, b| a * b)), dot(a, b));
                prop_assert_eq!(dispatch!(level, simd => sum_squared_gaps(simd, a, b)), squared_distance(a, b));
            }
        }
    }
}

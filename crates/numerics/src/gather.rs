//! Sums of rows picked by index.

use crate::Rows;
use crate::simd::*;

/// Rows added before a partial sum is set aside, so that small terms still count in long sums.
const PARTIAL_SUM: usize = 1024;

impl Rows {
    /// Sets the padded row `out` to `Σ weights[i] · row(ids[i])`.
    pub fn weighted_sum(&self, ids: &[u32], weights: &[u32], out: &mut [f32]) {
        assert_eq!(ids.len(), weights.len());
        dispatch!(Level::new(), simd => weighted_sum(simd, self, ids, weights, out));
    }

    /// [`weighted_sum`](Self::weighted_sum) with weights that need not be whole.
    pub fn combination(&self, ids: &[u32], weights: &[f32], out: &mut [f32]) {
        assert_eq!(ids.len(), weights.len());
        dispatch!(Level::new(), simd => weighted_sum(simd, self, ids, weights, out));
    }

    /// Sets the padded row `out` to `(1 − rate) · row(own) + rate · mean of row(ids[i])`, or to
    /// `row(own)` if `ids` is empty. Rows are probabilities: negligible ones become zero.
    pub fn blend_with_mean(&self, own: usize, ids: &[u32], rate: f32, out: &mut [f32]) {
        dispatch!(Level::new(), simd => blend_with_mean(simd, self, own, ids, rate, out));
    }
}

trait Weight: Copy {
    fn as_f32(self) -> f32;
}

impl Weight for u32 {
    #[inline(always)]
    fn as_f32(self) -> f32 {
        self as f32
    }
}

impl Weight for f32 {
    #[inline(always)]
    fn as_f32(self) -> f32 {
        self
    }
}

#[simd]
fn weighted_sum<S: Simd>(
    simd: S,
    rows: &Rows,
    ids: &[u32],
    weights: &[impl Weight],
    out: &mut [f32],
) {
    let (values, stride) = (rows.values(), rows.stride());
    for_each_tile!(stride, [1, 2, 3, 4, 5, 6, 7] or 8, |start, N| {
        let mut total = [f32x8::splat(simd, 0.0); N];
        for (ids, weights) in ids.chunks(PARTIAL_SUM).zip(weights.chunks(PARTIAL_SUM)) {
            let mut sum = [f32x8::splat(simd, 0.0); N];
            for (&id, &weight) in ids.iter().zip(weights) {
                let row = load::<S, N>(simd, &values[id as usize * stride + start..]);
                for block in 0..N {
                    sum[block] = row[block].mul_add(weight.as_f32(), sum[block]);
                }
            }
            for block in 0..N {
                total[block] += sum[block];
            }
        }
        store(total, &mut out[start..]);
    });
}

#[simd]
fn blend_with_mean<S: Simd>(
    simd: S,
    rows: &Rows,
    own: usize,
    ids: &[u32],
    rate: f32,
    out: &mut [f32],
) {
    let (values, stride) = (rows.values(), rows.stride());
    let (keep, share) =
        if ids.is_empty() { (1.0, 0.0) } else { (1.0 - rate, rate / ids.len() as f32) };
    for_each_tile!(stride, [1, 2, 3, 4, 5, 6, 7] or 8, |start, N| {
        let mut sum = [f32x8::splat(simd, 0.0); N];
        for &id in ids {
            let row = load::<S, N>(simd, &values[id as usize * stride + start..]);
            for block in 0..N {
                sum[block] += row[block];
            }
        }
        let own = load::<S, N>(simd, &values[own * stride + start..]);
        for block in 0..N {
            sum[block] = flush(simd, sum[block].mul_add(share, own[block] * keep));
        }
        store(sum, &mut out[start..]);
    });
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::rows::tests::noise;

    fn plain_sum(rows: &Rows, terms: &[(u32, u32)], column: usize) -> f64 {
        let term = |&(id, weight): &(u32, u32)| {
            f64::from(rows.row(id as usize)[column]) * f64::from(weight)
        };
        terms.iter().map(term).sum()
    }

    proptest! {
        #[test]
        fn weighted_sums_match_a_plain_loop(
            width in 1..80usize, seed: u64, terms in vec((0..20u32, 1..4u32), 0..1500),
        ) {
            let rows = noise(20, width, 1.0, seed);
            let (ids, weights): (Vec<u32>, Vec<u32>) = terms.iter().copied().unzip();
            for level in levels() {
                let mut out = vec![f32::NAN; rows.stride()];
                dispatch!(level, simd => weighted_sum(simd, &rows, &ids, &weights, &mut out));
                let (mut halves, mut half) = (Vec::new(), out.clone());
                halves.extend(weights.iter().map(|&weight| weight as f32 / 2.0));
                dispatch!(level, simd => weighted_sum(simd, &rows, &ids, &halves, &mut half));
                prop_assert!(half.iter().zip(&out).all(|(half, whole)| 2.0 * half == *whole));
                for (column, &value) in out.iter().enumerate() {
                    let expected = plain_sum(&rows, &terms, column);
                    prop_assert!((f64::from(value) - expected).abs() <= 2e-5 * expected);
                }
            }
        }

        #[test]
        fn blends_match_a_plain_loop(
            width in 1..80usize, seed: u64, ids in vec(0..20u32, 0..12), rate in 0.0..=1.0f32,
        ) {
            let rows = noise(20, width, 1.0, seed);
            let terms: Vec<_> = ids.iter().map(|&id| (id, 1)).collect();
            for level in levels() {
                let mut out = vec![f32::NAN; rows.stride()];
                dispatch!(level, simd => blend_with_mean(simd, &rows, 3, &ids, rate, &mut out));
                for (column, &value) in out.iter().enumerate() {
                    let own = f64::from(rows.row(3)[column]);
                    let sum = plain_sum(&rows, &terms, column);
                    let mean = if ids.is_empty() { own } else { sum / ids.len() as f64 };
                    let expected = own + f64::from(rate) * (mean - own);
                    prop_assert!((f64::from(value) - expected).abs() < 1e-6);
                }
            }
        }
    }
}

//! Sinkhorn's iteration on a large kernel, whose rows the threads share.

use rayon::prelude::*;
use tersely_numerics::Scaling;

use crate::Real;

/// A band has about this many cells. Their number does not depend on the threads, so neither do the sums.
const BAND_CELLS: usize = 1 << 17;
const LEAST_BAND_ROWS: usize = 32;

/// The rows of a band, if each has `stride` cells.
pub(crate) fn band_rows(stride: usize) -> usize {
    (BAND_CELLS / stride).max(LEAST_BAND_ROWS)
}

/// Whether a kernel of so many `cells` is worth sharing.
#[inline]
pub(crate) fn is_large(cells: usize) -> bool {
    cells > 2 * BAND_CELLS
}

/// For each band, its copy of `v` and then its column sums.
#[derive(Debug, Clone, Default)]
pub(crate) struct Bands<T>(Vec<T>);

impl<T: Real> Bands<T> {
    /// Does what [`Real::scale`] does.
    pub(crate) fn scale(&mut self, mut scaling: Scaling<'_, T>) -> (usize, T) {
        let mut iterations = 0;
        loop {
            self.scale_rows(&mut scaling);
            iterations += 1;

            let Scaling { b, v, sums, tolerance, max_iterations, bound, .. } = &mut scaling;
            let (mut error, mut is_extreme) = (T::zero(), false);
            for ((&sum, &v), &b) in sums.iter().zip(v.iter()).zip(b.iter()) {
                error += (sum * v - b).abs();
                is_extreme |= b > T::zero() && (sum > *bound || sum < bound.recip());
            }
            let is_settled = error <= *tolerance || error.is_nan();
            if is_settled || is_extreme || iterations >= *max_iterations {
                return (iterations, error);
            }
            for ((v, &sum), &b) in v.iter_mut().zip(sums.iter()).zip(b.iter()) {
                *v = b / sum.max(T::min_positive_value());
            }
        }
    }

    /// Sets `u` so that the row sums are exact, and `sums` to the column sums of `u_i K_ij`.
    fn scale_rows(&mut self, scaling: &mut Scaling<'_, T>) {
        let Scaling { kernel, a, b, tolerance, bound, .. } = *scaling;
        let (stride, rows) = (b.len(), band_rows(b.len()));
        self.0.resize(a.len().div_ceil(rows) * 2 * stride, T::zero());

        let whole_v = &*scaling.v;
        let inputs = kernel.par_chunks(rows * stride).zip(a.par_chunks(rows));
        let outputs = scaling.u.par_chunks_mut(rows).zip(self.0.par_chunks_mut(2 * stride));
        inputs.zip(outputs).for_each(|((kernel, a), (u, own))| {
            let (v, sums) = own.split_at_mut(stride);
            v.copy_from_slice(whole_v);
            T::scale(Scaling { kernel, a, b, u, v, sums, tolerance, max_iterations: 1, bound });
        });

        scaling.sums.fill(T::zero());
        for own in self.0.chunks_exact(2 * stride) {
            T::add_scaled(scaling.sums, T::one(), &own[stride..]);
        }
    }
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config::with_cases(8))]
    #[test]
    fn bands_scale_like_one_matrix(rows in 1..150usize, seed: u64, bound in 1.5..40.0f64) {
        let width = 4096;
        let noise = |cell: usize| 0.01 + (tersely_numerics::hash(seed, cell as u64) % 100) as f64 / 50.0;
        let kernel: Vec<f64> = (0..rows * width).map(noise).collect();
        let (a, b) = (vec![1.0 / rows as f64; rows], vec![1.0 / width as f64; width]);
        let solve = |in_bands: bool| {
            let (mut u, mut v, sums) = (a.clone(), b.clone(), &mut b.clone());
            let (tolerance, max_iterations) = (1e-9, 50);
            let scaling = Scaling { kernel: &kernel, a: &a, b: &b, u: &mut u, v: &mut v, sums, tolerance, max_iterations, bound };
            let (iterations, _) = if in_bands { Bands::default().scale(scaling) } else { f64::scale(scaling) };
            (iterations, [u, v].concat())
        };
        let (whole, banded) = (solve(false), solve(true));
        proptest::prop_assert_eq!(whole.0, banded.0);
        proptest::prop_assert!(whole.1.iter().zip(banded.1).all(|(whole, banded)| (banded / whole - 1.0).abs() < 1e-12));
    }
}

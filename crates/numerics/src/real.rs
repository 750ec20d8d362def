//! The kernels that come in both `f32` and `f64`.

use ndarray::NdFloat;

use crate::simd::*;

mod sealed {
    pub trait Sealed {}
}

/// `f32` or `f64`.
pub trait Real: NdFloat + Default + sealed::Sealed {
    /// The nearest value to `value`.
    fn nearest_to(value: f64) -> Self;

    /// The same value in double precision.
    fn into_f64(self) -> f64;

    /// Replaces each value by its exponential, or by zero if it is below `floor`. The length is a
    /// multiple of 8, and the values from `floor` up must have normal, finite exponentials.
    fn exp_in_place(values: &mut [Self], floor: Self);

    /// `Σ a · b`, for slices of one length.
    fn dot(a: &[Self], b: &[Self]) -> Self;

    /// Adds `scale · values` to `sum`, of the same length.
    fn add_scaled(sum: &mut [Self], scale: Self, values: &[Self]);

    /// Runs Sinkhorn's iteration until it ends in one of the ways that [`Scaling`] lists. Gives the
    /// iterations done and the last error.
    fn scale(scaling: Scaling<'_, Self>) -> (usize, Self);

    /// `Σ_ij left[i] · a[i, j] · b[i, j] · right[j]`, for rows as long as `right`, a multiple of 8.
    fn bilinear_product(left: &[Self], a: &[Self], b: &[Self], right: &[Self]) -> Self;
}

/// The search for `u` and `v` that give `u_i K_ij v_j` the row sums `a` and the column sums `b`.
///
/// It always ends with exact row sums. Vectors over columns are padded with zeros to a multiple of 8.
#[derive(Debug)]
pub struct Scaling<'a, T> {
    /// `K`, with rows as long as `b`.
    pub kernel: &'a [T],
    /// The row sums wanted.
    pub a: &'a [T],
    /// The column sums wanted.
    pub b: &'a [T],
    /// Output.
    pub u: &'a mut [T],
    /// The start, and output.
    pub v: &'a mut [T],
    /// Scratch space as long as `b`.
    pub sums: &'a mut [T],
    /// It ends when the column sums are off by at most this in all…
    pub tolerance: T,
    /// …or after this many iterations, at least one…
    pub max_iterations: usize,
    /// …or before some `v_j / b_j` would pass this or its inverse.
    pub bound: T,
}

macro_rules! real {
    ($module:ident, $real:ty, $vector:ident, $bits:ident, $degree:literal) => {
        mod $module {
            use fearless_simd::{$bits, $vector};

            use super::*;

            const WIDTH: usize = 32 / size_of::<$real>();

            impl sealed::Sealed for $real {}

            impl Real for $real {
                #[inline]
                fn nearest_to(value: f64) -> Self {
                    value as Self
                }

                #[inline]
                fn into_f64(self) -> f64 {
                    self.into()
                }

                fn exp_in_place(values: &mut [Self], floor: Self) {
                    dispatch!(Level::new(), simd => exp_in_place(simd, values, floor));
                }

                fn dot(a: &[Self], b: &[Self]) -> Self {
                    assert_eq!(a.len(), b.len());
                    let whole = a.len() / WIDTH * WIDTH;
                    let rest: Self = a[whole..].iter().zip(&b[whole..]).map(|(a, b)| a * b).sum();
                    rest + dispatch!(Level::new(), simd => dot(simd, a, b))
                }

                fn add_scaled(sum: &mut [Self], scale: Self, values: &[Self]) {
                    assert_eq!(sum.len(), values.len());
                    dispatch!(Level::new(), _simd => for (sum, value) in sum.iter_mut().zip(values) {
                        *sum += scale * value;
                    });
                }

                fn scale(scaling: Scaling<'_, Self>) -> (usize, Self) {
                    dispatch!(Level::new(), simd => scale(simd, scaling))
                }

                fn bilinear_product(left: &[Self], a: &[Self], b: &[Self], right: &[Self]) -> Self {
                    dispatch!(Level::new(), simd => bilinear_product(simd, left, a, b, right))
                }
            }

            #[inline(always)]
            fn blocks(values: &[$real]) -> &[[$real; WIDTH]] {
                values.as_chunks().0
            }

            #[inline(always)]
            fn get<S: Simd>(simd: S, block: &[$real; WIDTH]) -> $vector<S> {
                $vector::load_array_ref(simd, block)
            }

            /// `eˣ = 2ⁿ · eʳ` with `|r| ≤ ln 2 / 2`, and `eʳ` from its Taylor series.
            #[simd]
            pub(super) fn exp_in_place<S: Simd>(simd: S, values: &mut [$real], floor: $real) {
                const FRACTION_BITS: u32 = <$real>::MANTISSA_DIGITS - 1;
                // Adding this rounds to an integer, and leaves it, biased, in the lowest bits.
                const ROUNDER: $real = (3u64 << (FRACTION_BITS - 1)) as $real + (<$real>::MAX_EXP - 1) as $real;
                // ln 2 in two parts, the first so short that its product with n is exact.
                const LN_2_HIGH: $real = 355.0 / 512.0;
                const LN_2_LOW: $real = -2.121_944_400_546_905_8e-4_f64 as $real;
                const TAYLOR: [$real; $degree + 1] = {
                    let (mut terms, mut power) = ([1.0; $degree + 1], 1);
                    while power <= $degree {
                        terms[power] = terms[power - 1] / power as $real;
                        power += 1;
                    }
                    terms
                };
                assert!(values.len().is_multiple_of(LANES));
                for block in values.as_chunks_mut::<WIDTH>().0 {
                    let given = get(simd, block);
                    let x = given.max(floor);
                    let rounded = x.mul_add(std::f64::consts::LOG2_E as $real, ROUNDER);
                    let n = rounded - ROUNDER;
                    let r = n.mul_add(-LN_2_LOW, n.mul_add(-LN_2_HIGH, x));
                    let mut series = $vector::splat(simd, TAYLOR[$degree]);
                    for power in (0..$degree).rev() {
                        series = series.mul_add(r, TAYLOR[power]);
                    }
                    let power_of_two: $vector<S> = (rounded.bitcast::<$bits<S>>() << FRACTION_BITS).bitcast();
                    given.simd_lt(floor).select($vector::splat(simd, 0.0), series * power_of_two).store_array(block);
                }
            }

            #[simd]
            pub(super) fn scale<S: Simd>(simd: S, scaling: Scaling<'_, $real>) -> (usize, $real) {
                let Scaling { kernel, a, b, u, v, sums, tolerance, max_iterations, bound } = scaling;
                let zero = $vector::splat(simd, 0.0);
                let mut iterations = 0;
                loop {
                    // Each row serves both products while it is in cache.
                    sums.fill(0.0);
                    for ((row, u), a) in kernel.chunks_exact(b.len()).zip(u.iter_mut()).zip(a) {
                        *u = a / dot(simd, row, v);
                        for (sum, row) in sums.as_chunks_mut::<WIDTH>().0.iter_mut().zip(blocks(row)) {
                            get(simd, row).mul_add(*u, get(simd, sum)).store_array(sum);
                        }
                    }
                    let (mut error, mut extreme) = (zero, zero);
                    for ((sum, v), b) in blocks(sums).iter().zip(blocks(v)).zip(blocks(b)) {
                        let (sum, b) = (get(simd, sum), get(simd, b));
                        error += (sum * get(simd, v) - b).abs();
                        let outside = sum.simd_gt(bound) | sum.simd_lt(bound.recip());
                        extreme += outside.select(b, zero);
                    }
                    iterations += 1;
                    let error = error.reduce_sum();
                    let settled = error <= tolerance || error.is_nan();
                    if settled || iterations >= max_iterations || extreme.simd_gt(0.0).any_true() {
                        return (iterations, error);
                    }
                    for ((v, sum), b) in v.as_chunks_mut::<WIDTH>().0.iter_mut().zip(blocks(sums)).zip(blocks(b)) {
                        (get(simd, b) / get(simd, sum).max(<$real>::MIN_POSITIVE)).store_array(v);
                    }
                }
            }

            #[inline(always)]
            fn dot<S: Simd>(simd: S, a: &[$real], b: &[$real]) -> $real {
                let ((a_fours, a_rest), (b_fours, b_rest)) = (blocks(a).as_chunks::<4>(), blocks(b).as_chunks::<4>());
                let mut sum = $vector::splat(simd, 0.0);
                if !a_fours.is_empty() {
                    let mut sums = [sum; 4];
                    for (a, b) in a_fours.iter().zip(b_fours) {
                        for lane in 0..4 {
                            sums[lane] = get(simd, &a[lane]).mul_add(get(simd, &b[lane]), sums[lane]);
                        }
                    }
                    sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
                }
                for (a, b) in a_rest.iter().zip(b_rest) {
                    sum = get(simd, a).mul_add(get(simd, b), sum);
                }
                sum.reduce_sum()
            }

            #[simd]
            pub(super) fn bilinear_product<S: Simd>(simd: S, left: &[$real], a: &[$real], b: &[$real], right: &[$real]) -> $real {
                let mut total = $vector::splat(simd, 0.0);
                for ((a, b), &left) in a.chunks_exact(right.len()).zip(b.chunks_exact(right.len())).zip(left) {
                    let mut sum = $vector::splat(simd, 0.0);
                    for ((a, b), right) in blocks(a).iter().zip(blocks(b)).zip(blocks(right)) {
                        sum = (get(simd, a) * get(simd, right)).mul_add(get(simd, b), sum);
                    }
                    total = sum.mul_add(left, total);
                }
                total.reduce_sum()
            }

            #[cfg(test)]
            proptest::proptest! {
                #[test]
                fn exp_matches_std(values in proptest::array::uniform8(-1.0..1.0f64)) {
                    let values = values.map(|value| value as $real * <$real>::MAX.ln() * 0.9);
                    for level in levels() {
                        let mut fast = values;
                        dispatch!(level, simd => exp_in_place(simd, &mut fast, -60.0));
                        for (fast, value) in fast.into_iter().zip(values) {
                            let expected = if value < -60.0 { 0.0 } else { value.exp() };
                            proptest::prop_assert!((fast - expected).abs() <= 4.0 * <$real>::EPSILON * expected);
                        }
                    }
                }

                #[test]
                fn dot_and_add_scaled_match_plain_loops(values in proptest::collection::vec(0..9u8, 0..90)) {
                    let values: Vec<$real> = values.into_iter().map(<$real>::from).collect();
                    let mut tripled = values.clone();
                    <$real>::add_scaled(&mut tripled, 2.0, &values);
                    let plain: $real = values.iter().map(|value| 3.0 * value * value).sum();
                    proptest::prop_assert_eq!(<$real>::dot(&tripled, &values), plain);
                }

                #[test]
                fn scaling_meets_both_sums(rows in 1..9usize, blocks in 1..7usize, seed: u64) {
                    let width = blocks * LANES;
                    let random = |cell| (1 + crate::hash(seed, cell as u64) % 9) as $real / 9.0;
                    let kernel: Vec<$real> = (0..rows * width).map(random).collect();
                    let (a, b) = (vec![1.0 / rows as $real; rows], vec![1.0 / width as $real; width]);
                    for level in levels() {
                        let (mut u, mut v, mut sums) = (a.clone(), b.clone(), b.clone());
                        let scaling = Scaling {
                            kernel: &kernel, a: &a, b: &b, u: &mut u, v: &mut v, sums: &mut sums,
                            tolerance: 1e-5, max_iterations: 999, bound: 1e9,
                        };
                        dispatch!(level, simd => scale(simd, scaling));
                        let plan = |cell: usize| u[cell / width] * kernel[cell] * v[cell % width];
                        let first_row: $real = (0..width).map(plan).sum();
                        let last_column: $real = (1..=rows).map(|row| plan(row * width - 1)).sum();
                        proptest::prop_assert!((first_row - a[0]).abs() + (last_column - b[0]).abs() < 2e-5);
                        let plain: $real = (0..kernel.len()).map(|cell| plan(cell) * kernel[cell]).sum();
                        let fast = dispatch!(level, simd => bilinear_product(simd, &u, &kernel, &kernel, &v));
                        proptest::prop_assert!((fast - plain).abs() < 1e-5);
                    }
                }
            }
        }
    };
}

real!(single, f32, f32x8, u32x8, 7);
real!(double, f64, f64x4, u64x4, 13);

//! Dot products between the rows of two matrices.

use crate::Rows;
use crate::simd::*;

impl Rows {
    /// Sets `out[i · right.len() + j]` to the dot product of this matrix's row `left[i]` and the row
    /// `right[j]` of `other`.
    ///
    /// A pair of rows gives the same bits wherever it stands in the lists, and either way round.
    pub fn products(&self, left: &[u32], other: &Self, right: &[u32], out: &mut [f32]) {
        assert!(self.stride() == other.stride() && out.len() == left.len() * right.len());
        dispatch!(Level::new(), simd => products(simd, self, left, other, right, out));
    }
}

#[simd]
fn products<S: Simd>(simd: S, a: &Rows, left: &[u32], b: &Rows, right: &[u32], out: &mut [f32]) {
    // Twelve sums and four operands fill the sixteen registers of AVX2.
    let (fours, rest) = right.as_chunks::<4>();
    for (index, &ids) in fours.iter().enumerate() {
        strip(
            simd,
            a,
            left,
            pick(b, ids),
            &mut out[(4 * index).min(left.len() * right.len())..],
            right.len(),
        );
    }
    for (index, &id) in rest.iter().enumerate() {
        let column = (4 * fours.len() + index).min(out.len());
        strip(simd, a, left, pick(b, [id]), &mut out[column..], right.len());
    }
}

type Blocks<'a> = &'a [[f32; LANES]];

#[inline(always)]
fn pick<const N: usize>(rows: &Rows, ids: [u32; N]) -> [Blocks<'_>; N] {
    let mut picked: [Blocks<'_>; N] = [&[]; N];
    for index in 0..N {
        picked[index] = rows.row(ids[index] as usize).as_chunks().0;
    }
    picked
}

/// All of `left` against `N` rows.
#[inline(always)]
fn strip<S: Simd, const N: usize>(
    simd: S,
    a: &Rows,
    left: &[u32],
    right: [Blocks<'_>; N],
    out: &mut [f32],
    width: usize,
) {
    let (threes, rest) = left.as_chunks::<3>();
    for (index, &ids) in threes.iter().enumerate() {
        tile(simd, pick(a, ids), right, &mut out[3 * index * width..], width);
    }
    for (index, &id) in rest.iter().enumerate() {
        tile(simd, pick(a, [id]), right, &mut out[(3 * threes.len() + index) * width..], width);
    }
}

#[inline(always)]
fn tile<S: Simd, const M: usize, const N: usize>(
    simd: S,
    mut left: [Blocks<'_>; M],
    mut right: [Blocks<'_>; N],
    out: &mut [f32],
    width: usize,
) {
    // Cutting every row to one length lets the loop go without bounds checks.
    let length = left[0].len();
    for row in &mut left {
        *row = &row[..length];
    }
    for row in &mut right {
        *row = &row[..length];
    }
    let mut sums = [[f32x8::splat(simd, 0.0); N]; M];
    for block in 0..length {
        let mut a = [f32x8::splat(simd, 0.0); M];
        for i in 0..M {
            a[i] = f32x8::load_array_ref(simd, &left[i][block]);
        }
        for j in 0..N {
            let b = f32x8::load_array_ref(simd, &right[j][block]);
            for i in 0..M {
                sums[i][j] = a[i].mul_add(b, sums[i][j]);
            }
        }
    }
    for i in 0..M {
        let out = &mut out[i * width..][..N];
        for j in 0..N {
            out[j] = sums[i][j].reduce_sum();
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::rows::tests::noise;

    proptest! {
        #[test]
        fn products_match_a_plain_loop_in_any_position(
            width in 1..50usize, left in vec(0..9u32, 0..11), right in vec(0..9u32, 0..11), seed: u64,
        ) {
            let rows = noise(9, width, 1.0, seed);
            for level in levels() {
                let mut out = vec![f32::NAN; left.len() * right.len()];
                dispatch!(level, simd => products(simd, &rows, &left, &rows, &right, &mut out));
                for (cell, &value) in out.iter().enumerate() {
                    let (i, j, mut alone) = (left[cell / right.len()], right[cell % right.len()], [0.0]);
                    dispatch!(level, simd => products(simd, &rows, &[j], &rows, &[i], &mut alone));
                    let plain: f32 = rows.row(i as usize).iter().zip(rows.row(j as usize)).map(|(a, b)| a * b).sum();
                    prop_assert!(value == alone[0] && (value - plain).abs() < 1e-4);
                }
            }
        }
    }
}

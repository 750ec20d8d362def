//! Matrix products in 16-bit integers, of which an instruction does twice as many as of floats.

use crate::simd::*;
use crate::{Rows, dot};

/// Each row is scaled to this length before it is rounded. Every value then fits 16 bits, and by the
/// inequality of Cauchy and Schwarz every sum of products fits 32.
const LENGTH: f32 = 32_000.0;
/// The rows of the matrix that are stored side by side, and those that two of the widest vectors cover.
const LINE: usize = 16;
const PANEL: usize = 2 * LINE;
/// The inputs that are multiplied at once. With two sums each, they leave four registers of AVX2 for the operands.
const TILE: usize = 6;

/// A pair of values from each of some rows, in one line of the cache.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
struct Line([i32; LINE]);

/// A matrix whose rows are rounded to about four digits.
///
/// Inputs are rounded row by row too, and sums of integers are exact. So a row of products does not
/// depend on the other inputs, nor on the order of any sum.
#[derive(Debug, Clone)]
pub struct Quantized {
    /// For each 16 rows, their first pairs of values, then their second, and so on.
    lines: Vec<Line>,
    /// What a step of each row stands for.
    steps: Vec<f32>,
    /// The pairs of values in a row.
    pairs: usize,
}

impl Quantized {
    /// Rounds `matrix`.
    pub fn new(matrix: &Rows) -> Self {
        let pairs = matrix.stride() / 2;
        let (packed, steps) = round_rows(matrix);
        let mut lines =
            vec![Line([0; LINE]); matrix.count().next_multiple_of(PANEL) / LINE * pairs];
        for (row, packed) in packed.chunks_exact(pairs).take(matrix.count()).enumerate() {
            for (line, &pair) in lines[row / LINE * pairs..].iter_mut().zip(packed) {
                line.0[row % LINE] = pair;
            }
        }
        Self { lines, steps, pairs }
    }

    /// A product of rows of this `width` is off by at most this, times the lengths of both.
    pub fn most_error(width: usize) -> f32 {
        // Each value is off by half a step, so each row by this share of its length. The rest is for the floats.
        let of_row = 0.5 * (width as f32).sqrt() / LENGTH;
        of_row * (2.0 + of_row) + (width + LINE) as f32 * f32::EPSILON
    }

    /// Sets row `i`, column `j` of `out` to the dot product of row `i` of `inputs` and this matrix's row `j`.
    pub fn multiply(&self, inputs: &Rows, out: &mut Rows) {
        assert!(inputs.stride() == 2 * self.pairs);
        assert!(out.count() == inputs.count() && out.width() == self.steps.len());
        dispatch!(Level::new(), simd => multiply(simd, self, inputs, out));
    }
}

/// The rounded rows, followed by zeros up to a whole tile, and the step of each.
///
/// An `i32` holds a pair of values, one from each half of its row.
#[inline(always)]
fn round_rows(rows: &Rows) -> (Vec<i32>, Vec<f32>) {
    /// Adding this rounds a float to an integer, and leaves that in its lowest bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    let pairs = rows.stride() / 2;
    let mut packed = vec![0; rows.count().next_multiple_of(TILE) * pairs];
    let mut steps = Vec::with_capacity(rows.count());
    for (index, packed) in packed.chunks_exact_mut(pairs).take(rows.count()).enumerate() {
        let row = rows.row(index);
        let step = (dot(row, row).sqrt() / LENGTH).max(f32::MIN_POSITIVE);
        let scale = step.recip();
        let (first_half, second_half) = row.split_at(pairs);
        for ((pair, low), high) in packed.iter_mut().zip(first_half).zip(second_half) {
            let low = (low * scale + ROUNDER).to_bits() & 0xffff;
            let high = (high * scale + ROUNDER).to_bits() << 16;
            *pair = (low | high).cast_signed();
        }
        steps.push(step);
    }
    (packed, steps)
}

#[simd]
fn multiply<S: Simd>(simd: S, matrix: &Quantized, inputs: &Rows, out: &mut Rows) {
    let (packed, input_steps) = round_rows(inputs);
    let panels =
        matrix.lines.chunks_exact(PANEL / LINE * matrix.pairs).zip(matrix.steps.chunks(PANEL));
    for (panel_index, (panel, steps)) in panels.enumerate() {
        let tiles = packed.chunks_exact(TILE * matrix.pairs).zip(input_steps.chunks(TILE));
        for (tile_index, (tile, input_steps)) in tiles.enumerate() {
            let sums = multiply_tile(simd, panel, tile);
            for (offset, (sums, input_step)) in sums.iter().zip(input_steps).enumerate() {
                let row = &mut out.row_mut(tile_index * TILE + offset)[panel_index * PANEL..];
                for ((value, &sum), step) in row.iter_mut().zip(sums).zip(steps) {
                    *value = sum as f32 * (input_step * step);
                }
            }
        }
    }
}

/// Each input of a tile with each row of a panel.
#[inline(always)]
fn multiply_tile<S: Simd>(simd: S, panel: &[Line], tile: &[i32]) -> [[i32; PANEL]; TILE] {
    let (lanes, pairs) = (S::i32s::LEN, tile.len() / TILE);
    // Cutting every input to one length lets the loop go without bounds checks.
    let mut inputs: [&[i32]; TILE] = [&[]; TILE];
    for (index, input) in inputs.iter_mut().enumerate() {
        *input = &tile[index * pairs..][..pairs];
    }
    let mut all_sums = [[0; PANEL]; TILE];
    for start in (0..PANEL).step_by(2 * lanes) {
        let mut sums = [[S::i32s::splat(simd, 0); 2]; TILE];
        let left_lines = &panel[start / LINE * pairs..][..pairs];
        let right_lines = &panel[(start + lanes) / LINE * pairs..][..pairs];
        for pair in 0..pairs {
            let left = &left_lines[pair].0[start % LINE..][..lanes];
            let right = &right_lines[pair].0[(start + lanes) % LINE..][..lanes];
            let left: S::i16s = S::i32s::from_slice(simd, left).bitcast();
            let right: S::i16s = S::i32s::from_slice(simd, right).bitcast();
            for index in 0..TILE {
                let input: S::i16s = S::i32s::splat(simd, inputs[index][pair]).bitcast();
                sums[index][0] += input.pairwise_dot_product(left);
                sums[index][1] += input.pairwise_dot_product(right);
            }
        }
        for index in 0..TILE {
            sums[index][0].store_slice(&mut all_sums[index][start..][..lanes]);
            sums[index][1].store_slice(&mut all_sums[index][start + lanes..][..lanes]);
        }
    }
    all_sums
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rows::tests::noise;

    #[test]
    fn the_largest_products_do_not_overflow() {
        let rows = ndarray::array![[3e9, 0.0, 0.0], [-1.0, 0.0, 0.0], [0.0, 0.0, 0.0]];
        let (rows, mut out) = (Rows::from_view(rows.view()), Rows::zeros(3, 3));
        Quantized::new(&rows).multiply(&rows, &mut out);
        for (found, exact) in out.view().iter().zip(rows.view().dot(&rows.view().t())) {
            assert!((found - exact).abs() <= 1e-6 * exact.abs(), "{found} for {exact}");
        }
    }

    proptest! {
        #[test]
        fn products_match_those_of_floats_and_keep_their_bits_alone(
            count in 0..13usize, width in 1..70usize, outputs in 1..70usize, seed: u64,
        ) {
            let signed = |count, seed| Rows::from_view((&noise(count, width, 2.0, seed).view() - 1.0).view());
            let (inputs, matrix) = (signed(count, seed), signed(outputs, !seed));
            let exact = inputs.view().dot(&matrix.view().t());
            let quantized = Quantized::new(&matrix);
            for level in levels() {
                let mut out = Rows::zeros(count, outputs);
                dispatch!(level, simd => multiply(simd, &quantized, &inputs, &mut out));
                for ((i, j), error) in (&out.view() - &exact).indexed_iter() {
                    let lengths = (dot(inputs.row(i), inputs.row(i)) * dot(matrix.row(j), matrix.row(j))).sqrt();
                    prop_assert!(error.abs() <= (lengths * Quantized::most_error(width)).min(5e-3));
                }
                for row in 0..count {
                    let input = Rows::from_view(inputs.view().slice(ndarray::s![row..=row, ..]));
                    let mut alone = Rows::zeros(1, outputs);
                    quantized.multiply(&input, &mut alone);
                    prop_assert_eq!(alone.row(0), out.row(row));
                }
            }
        }
    }

    #[test]
    fn the_bound_covers_two_rows_that_are_both_rounded_up() {
        let of_row = 0.5 * 20.0 / f64::from(LENGTH);
        let expected = (1.0 + of_row).powi(2) - 1.0 + 416.0 * f64::from(f32::EPSILON);
        assert!((f64::from(Quantized::most_error(400)) / expected - 1.0).abs() < 1e-6);
    }
}

//! Reading the rows of a matrix that is mostly zero, however it lies in memory.

use ndarray::{ArrayView2, Axis};
use rayon::prelude::*;

use crate::simd::*;

/// The columns that one thread reads at a time.
const RUN: usize = 2048;

/// The columns of a row that are not zero, with their values.
type Entries = Vec<(u32, f32)>;

/// What `map` makes of each row, given its columns that are not zero, with their values. It runs in parallel.
/// If columns lie together in memory, all those entries are held at once, at 8 bytes each.
///
/// ```
/// let matrix = ndarray::array![[0.0, 2.0], [0.0, 0.0]];
/// assert_eq!(tersely_numerics::map_nonzeros(matrix.view(), <[_]>::to_vec), [vec![(1, 2.0)], vec![]]);
/// ```
pub fn map_nonzeros<T: Send>(
    matrix: ArrayView2<'_, f32>,
    map: impl Fn(&[(u32, f32)]) -> T + Sync,
) -> Vec<T> {
    if matrix.stride_of(Axis(0)) != 1 {
        let of_row = |row: usize| {
            let entries = (0..).zip(matrix.row(row).into_iter().copied());
            map(&entries.filter(|&(_, value)| value != 0.0).collect::<Entries>())
        };
        return (0..matrix.nrows()).into_par_iter().map(of_row).collect();
    }
    // Memory is read in its own order.
    let runs: Vec<_> = matrix.axis_chunks_iter(Axis(1), RUN).enumerate().collect();
    let runs: Vec<Vec<Entries>> =
        runs.into_par_iter().map(|(run, columns)| by_columns(columns, run * RUN)).collect();
    let of_row = |entries: &mut Entries, row: usize| {
        entries.clear();
        runs.iter().for_each(|rows| entries.extend(&rows[row]));
        map(entries)
    };
    (0..matrix.nrows()).into_par_iter().map_init(Vec::new, of_row).collect()
}

/// The entries of each row among some `columns`, from the one of number `first`.
fn by_columns(columns: ArrayView2<'_, f32>, first: usize) -> Vec<Entries> {
    let mut rows = vec![Entries::new(); columns.nrows()];
    for (column, values) in (first as u32..).zip(columns.columns()) {
        let values = values.as_standard_layout();
        let values = values.as_slice().unwrap_or_default();
        nonzero_places(values).for_each(|row| rows[row].push((column, values[row])));
    }
    rows
}

/// The places of the `values` that are not zero, in order.
#[inline]
pub fn nonzero_places(values: &[f32]) -> impl Iterator<Item = usize> {
    const BITS: usize = u64::BITS as usize;
    values.chunks(BITS).enumerate().flat_map(|(chunk, values)| {
        let mut mask = dispatch!(Level::new(), simd => nonzero_mask(simd, values));
        std::iter::from_fn(move || {
            let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
            mask &= mask - 1;
            Some(chunk * BITS + lowest)
        })
    })
}

/// A bit for each of up to 64 `values`. A branch for each would often be mispredicted.
#[simd]
fn nonzero_mask<S: Simd>(simd: S, values: &[f32]) -> u64 {
    let (blocks, rest) = values.as_chunks::<LANES>();
    let mut mask = rest.iter().rfold(0, |mask, &value| mask << 1 | u64::from(value != 0.0));
    for block in blocks.iter().rev() {
        let is_nonzero = !f32x8::load_array_ref(simd, block).simd_eq(0.0);
        mask = mask << LANES | is_nonzero.to_bitmask();
    }
    mask
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn either_layout_gives_each_rows_entries(rows in 0..140usize, columns in 0..9usize, is_wide: bool, seed: u64) {
        let (rows, columns) = if is_wide { (rows % 4, RUN + columns) } else { (rows, columns) };
        let value = |(column, row): (usize, usize)| (crate::hash(seed, (row * columns + column) as u64) % 3) as f32;
        let transposed = ndarray::Array2::from_shape_fn((columns, rows), value).reversed_axes();
        let entries = |row: ndarray::ArrayView1<'_, f32>| (0..).zip(row.to_vec()).filter(|entry| entry.1 != 0.0).collect();
        let expected: Vec<Vec<(u32, f32)>> = transposed.rows().into_iter().map(entries).collect();
        proptest::prop_assert_eq!(&map_nonzeros(transposed.view(), <[_]>::to_vec), &expected);
        proptest::prop_assert_eq!(&map_nonzeros(transposed.as_standard_layout().view(), <[_]>::to_vec), &expected);
    }
}

//! Reading the rows of a matrix that is mostly zero, however it lies in memory.

use ndarray::{ArrayView2, Axis};
use rayon::prelude::*;

/// Rows that are read together. In a transposed matrix they share two cache lines.
const TOGETHER: usize = 32;

/// What `map` makes of each row, given its columns that are not zero, with their values. It runs in parallel.
///
/// ```
/// let matrix = ndarray::array![[0.0, 2.0], [0.0, 0.0]];
/// assert_eq!(tersely_numerics::map_nonzeros(matrix.view(), <[_]>::to_vec), [vec![(1, 2.0)], vec![]]);
/// ```
pub fn map_nonzeros<T: Send>(
    matrix: ArrayView2<'_, f32>,
    map: impl Fn(&[(u32, f32)]) -> T + Sync,
) -> Vec<T> {
    let map_block = |block: ArrayView2<'_, f32>| {
        let mut rows = vec![Vec::new(); block.nrows()];
        for (column, values) in (0..).zip(block.columns()) {
            let note = |(row, &value): (&mut Vec<_>, &f32)| {
                if value != 0.0 {
                    row.push((column, value));
                }
            };
            // A slice is several times faster to go through.
            match values.as_slice() {
                Some(values) => rows.iter_mut().zip(values).for_each(note),
                None => rows.iter_mut().zip(&values).for_each(note),
            }
        }
        rows.iter().map(|row| map(row)).collect::<Vec<T>>()
    };
    let blocks: Vec<_> = matrix.axis_chunks_iter(Axis(0), TOGETHER).collect();
    blocks.into_par_iter().flat_map_iter(map_block).collect()
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn either_layout_gives_each_rows_entries(rows in 0..70usize, columns in 0..9usize, seed: u64) {
        let value = |(column, row): (usize, usize)| (crate::hash(seed, (row * columns + column) as u64) % 3) as f32;
        let transposed = ndarray::Array2::from_shape_fn((columns, rows), value).reversed_axes();
        let entries = |row: ndarray::ArrayView1<'_, f32>| (0..).zip(row.to_vec()).filter(|entry| entry.1 != 0.0).collect();
        let expected: Vec<Vec<(u32, f32)>> = transposed.rows().into_iter().map(entries).collect();
        proptest::prop_assert_eq!(&map_nonzeros(transposed.view(), <[_]>::to_vec), &expected);
        proptest::prop_assert_eq!(&map_nonzeros(transposed.as_standard_layout().view(), <[_]>::to_vec), &expected);
    }
}

//! A matrix laid out for SIMD.

use ndarray::{ArrayView2, ArrayViewMut2, Axis, Slice};
use rayon::prelude::*;

use crate::simd::LANES;

/// Values in a cache line.
const LINE: usize = 16;

/// A row-major `f32` matrix whose rows are aligned and padded with zeros to whole SIMD blocks.
///
/// Rows are handed out with their padding, which callers must leave at zero.
#[derive(Debug)]
pub struct Rows {
    values: Vec<f32>,
    start: usize,
    count: usize,
    width: usize,
}

impl Rows {
    /// `count` rows of `width` zeros.
    pub fn zeros(count: usize, width: usize) -> Self {
        let values = vec![0.0; count * Self::stride_for(width) + LINE];
        let start = values.as_ptr().align_offset(LINE * size_of::<f32>()).min(LINE);
        Self { values, start, count, width }
    }

    /// A copy of `matrix`.
    pub fn from_view(matrix: ArrayView2<'_, f32>) -> Self {
        let mut rows = Self::zeros(matrix.nrows(), matrix.ncols());
        rows.view_mut().assign(&matrix);
        rows
    }

    /// The padded length of a row of `width` values.
    #[inline]
    pub fn stride_for(width: usize) -> usize {
        width.max(1).next_multiple_of(LANES)
    }

    /// The number of rows.
    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    /// The length of a row without its padding.
    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// The length of a row with its padding.
    #[inline]
    pub fn stride(&self) -> usize {
        Self::stride_for(self.width)
    }

    /// One padded row.
    #[inline]
    pub fn row(&self, index: usize) -> &[f32] {
        &self.values()[index * self.stride()..][..self.stride()]
    }

    /// One padded row, to write to.
    #[inline]
    pub fn row_mut(&mut self, index: usize) -> &mut [f32] {
        let stride = self.stride();
        &mut self.values_mut()[index * stride..][..stride]
    }

    /// Scales each row to unit length. Rows of zeros stay so.
    pub fn normalize(&mut self) {
        self.update(
            || (),
            |(), _, row| {
                let length = row.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>().sqrt();
                if length > 0.0 {
                    row.iter_mut().for_each(|value| *value = (f64::from(*value) / length) as f32);
                }
            },
        );
    }

    /// The matrix without its padding.
    pub fn view(&self) -> ArrayView2<'_, f32> {
        match ArrayView2::from_shape((self.count, self.stride()), self.values()) {
            Ok(padded) => padded.slice_axis_move(Axis(1), Slice::from(..self.width)),
            Err(_) => unreachable!("the buffer holds count × stride values"),
        }
    }

    /// The matrix without its padding, to write to.
    pub fn view_mut(&mut self) -> ArrayViewMut2<'_, f32> {
        let width = self.width;
        match ArrayViewMut2::from_shape((self.count, self.stride()), self.values_mut()) {
            Ok(padded) => padded.slice_axis_move(Axis(1), Slice::from(..width)),
            Err(_) => unreachable!("the buffer holds count × stride values"),
        }
    }

    /// Visits every padded row in parallel, with its index and a state made by `init`.
    ///
    /// One state serves a fixed run of rows, whatever the thread count, and the states come back in
    /// row order. Sums kept in them are therefore repeatable.
    pub fn update<T: Send>(
        &mut self,
        init: impl Fn() -> T + Sync,
        visit: impl Fn(&mut T, usize, &mut [f32]) + Sync,
    ) -> Vec<T> {
        const RUN: usize = 128;
        const RUNS_PER_TASK: usize = 4;
        let stride = self.stride();
        // Rows may differ much in their work, as common and rare words do, so idle threads must find some to take.
        let runs =
            self.values_mut().par_chunks_mut(RUN * stride).with_max_len(RUNS_PER_TASK).enumerate();
        runs.map(|(run, values)| {
            let mut state = init();
            for (offset, row) in values.chunks_exact_mut(stride).enumerate() {
                visit(&mut state, run * RUN + offset, row);
            }
            state
        })
        .collect()
    }

    #[inline]
    pub(crate) fn values(&self) -> &[f32] {
        &self.values[self.start..][..self.count * self.stride()]
    }

    #[inline]
    fn values_mut(&mut self) -> &mut [f32] {
        let length = self.count * self.stride();
        &mut self.values[self.start..][..length]
    }
}

impl Clone for Rows {
    // A derived clone would keep the old buffer's offset and lose the alignment.
    fn clone(&self) -> Self {
        let mut copy = Self::zeros(self.count, self.width);
        copy.values_mut().copy_from_slice(self.values());
        copy
    }
}

impl PartialEq for Rows {
    fn eq(&self, other: &Self) -> bool {
        self.width == other.width && self.values() == other.values()
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use ndarray::Array2;
    use proptest::prelude::*;

    use super::*;

    /// Rows of pseudo-random values in `0..scale`.
    pub(crate) fn noise(count: usize, width: usize, scale: f32, seed: u64) -> Rows {
        let value = |(row, column)| {
            (crate::hash(seed, (row * width + column) as u64) % 1000) as f32 / 1000.0 * scale
        };
        Rows::from_view(Array2::from_shape_fn((count, width), value).view())
    }

    proptest! {
        #[test]
        fn rows_are_aligned_and_padded_with_zeros(count in 0..600usize, width in 0..40usize) {
            let mut rows = noise(count, width, 1.0, 1).clone();
            prop_assert_eq!(&rows, &noise(count, width, 1.0, 1));
            let visited = rows.update(Vec::new, |seen, index, row| {
                assert_eq!(row.as_ptr() as usize % 32, 0);
                assert!(row[width..].iter().all(|&padding| padding == 0.0));
                seen.push(index);
            });
            prop_assert_eq!(visited.concat(), (0..count).collect::<Vec<_>>());
        }
    }
}

//! A matrix read column by column.

use crate::matrix::Matrix;

/// For each column, the row of each non-zero entry, with something known of that entry.
#[derive(Debug, Default)]
pub(crate) struct Columns<T> {
    starts: Vec<usize>,
    entries: Vec<(u32, T)>,
}

impl<T: Copy + Default> Columns<T> {
    /// Keeps what `pick` makes of each entry's place among all, row by row, and of its value.
    pub(crate) fn new(matrix: &Matrix, pick: impl Fn(usize, f64) -> T) -> Self {
        let mut starts = vec![0; matrix.width() + 1];
        matrix.rows().for_each(|row| row.for_each(|column, _| starts[column + 1] += 1));
        (0..matrix.width()).for_each(|column| starts[column + 1] += starts[column]);
        let mut entries = vec![(0, T::default()); starts[matrix.width()]];
        let (mut next, mut place) = (starts.clone(), 0);
        for (index, row) in (0..).zip(matrix.rows()) {
            row.for_each(|column, value| {
                entries[next[column]] = (index, pick(place, value));
                next[column] += 1;
                place += 1;
            });
        }
        Self { starts, entries }
    }

    #[inline]
    pub(crate) fn entries(&self, column: usize) -> impl Iterator<Item = (usize, T)> {
        let entries = &self.entries[self.starts[column]..self.starts[column + 1]];
        entries.iter().map(|&(row, known)| (row as usize, known))
    }
}

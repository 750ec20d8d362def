//! Matrices whose rows are each stored sparse or dense, whichever is faster.
//!
//! Codes and dictionaries start dense and end nine-tenths zero, though common words stay dense.

use rayon::prelude::*;
use tersely_numerics::{Real, prefetch};

use crate::columns::Columns;

/// Rows that one thread builds at a time.
const RUN: usize = 32;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Matrix {
    runs: Vec<Run>,
    height: usize,
    width: usize,
}

#[derive(Debug, Clone, PartialEq)]
struct Run {
    /// Where each row starts in `columns` and in `values`. A dense row has no columns. Held inline,
    /// it spares a wait for memory on the way to a row.
    starts: [(usize, usize); RUN + 1],
    height: usize,
    columns: Vec<u32>,
    values: Vec<f64>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Row<'a> {
    columns: &'a [u32],
    values: &'a [f64],
}

impl<'a> Row<'a> {
    #[inline]
    fn is_dense(&self) -> bool {
        self.columns.len() != self.values.len()
    }

    /// The non-zero entries.
    #[inline]
    pub(crate) fn iter(self) -> impl Iterator<Item = (usize, f64)> + Clone + 'a {
        let entry = move |(at, &value): (usize, &f64)| (column_at(self.columns, at), value);
        self.values.iter().enumerate().map(entry).filter(|&(_, value)| value != 0.0)
    }

    /// Calls `visit` with each non-zero entry, faster than [`iter`](Self::iter) does.
    #[inline]
    pub(crate) fn for_each(self, mut visit: impl FnMut(usize, f64)) {
        if self.is_dense() {
            let entries = self.values.iter().enumerate().filter(|&(_, &value)| value != 0.0);
            entries.for_each(|(column, &value)| visit(column, value));
        } else {
            self.columns
                .iter()
                .zip(self.values)
                .for_each(|(&column, &value)| visit(column as usize, value));
        }
    }

    pub(crate) fn sum(self) -> f64 {
        self.values.iter().sum()
    }

    pub(crate) fn squared_length(self) -> f64 {
        f64::dot(self.values, self.values)
    }

    #[inline]
    pub(crate) fn dot(self, dense: &[f64]) -> f64 {
        if self.is_dense() {
            return f64::dot(self.values, dense);
        }
        self.columns
            .iter()
            .zip(self.values)
            .map(|(&column, value)| value * dense[column as usize])
            .sum()
    }

    #[inline(always)]
    pub(crate) fn add_to(self, dense: &mut [f64], scale: f64) {
        if self.is_dense() {
            return f64::add_scaled(dense, scale, self.values);
        }
        for (&column, value) in self.columns.iter().zip(self.values) {
            dense[column as usize] += scale * value;
        }
    }

    #[inline]
    pub(crate) fn copy_to(self, dense: &mut [f64]) {
        dense.fill(0.0);
        self.add_to(dense, 1.0);
    }

    /// Reads both ends of the row, so that they come into the cache. The bits that it gives mean nothing.
    #[inline(always)]
    fn touch(self) -> u64 {
        let first_value = self.values.first().unwrap_or(&0.0);
        let last_value = self.values.last().unwrap_or(&0.0);
        let first_column = self.columns.first().unwrap_or(&0);
        first_value.to_bits() | last_value.to_bits() | u64::from(*first_column)
    }

    /// Writes its entries over `zeros`.
    #[inline]
    pub(crate) fn round_into(self, zeros: &mut [f32]) {
        if self.is_dense() {
            zeros.iter_mut().zip(self.values).for_each(|(zero, &value)| *zero = value as f32);
        } else {
            self.for_each(|column, value| zeros[column] = value as f32);
        }
    }
}

impl Run {
    fn new() -> Self {
        Self { starts: [(0, 0); RUN + 1], height: 0, columns: Vec::new(), values: Vec::new() }
    }

    /// Gives a copy with no room to spare, and keeps its own room for the next rows.
    fn take(&mut self) -> Self {
        let run = self.clone();
        (self.starts, self.height) = ([(0, 0); RUN + 1], 0);
        self.columns.clear();
        self.values.clear();
        run
    }

    fn end_row(&mut self) {
        self.height += 1;
        self.starts[self.height] = (self.columns.len(), self.values.len());
    }

    /// Adds a row given by its entries, in ascending columns.
    fn push(&mut self, entries: impl Iterator<Item = (usize, f64)>, width: usize) {
        let (first_column, first_value) = (self.columns.len(), self.values.len());
        for (column, value) in entries.filter(|&(_, value)| value != 0.0) {
            self.columns.push(column as u32);
            self.values.push(value);
        }
        if is_crowded(self.columns.len() - first_column, width) {
            let values = self.values.split_off(first_value);
            self.values.resize(first_value + width, 0.0);
            for (column, value) in self.columns.drain(first_column..).zip(values) {
                self.values[first_value + column as usize] = value;
            }
        }
        self.end_row();
    }

    fn push_dense(&mut self, row: &[f64]) {
        let entries = row.iter().filter(|&&value| value != 0.0).count();
        if is_crowded(entries, row.len()) {
            self.values.extend_from_slice(row);
        } else {
            // Zeros fall at random, so a branch on them would be mispredicted. Each is overwritten instead.
            let (first, mut next) = (self.columns.len(), 0);
            self.columns.resize(first + entries + 1, 0);
            let columns = &mut self.columns[first..];
            for (column, &value) in (0..).zip(row) {
                columns[next] = column;
                next += usize::from(value != 0.0);
            }
            self.values.extend(columns[..entries].iter().map(|&column| row[column as usize]));
            self.columns.pop();
        }
        self.end_row();
    }
}

/// The column of a row's value at the place `at`. A dense row lists no columns, as they are its places.
#[inline(always)]
fn column_at(columns: &[u32], at: usize) -> usize {
    columns.get(at).map_or(at, |&column| column as usize)
}

/// SIMD does about four entries in the time of one looked up by its column.
fn is_crowded(entries: usize, width: usize) -> bool {
    4 * entries > width
}

impl Matrix {
    /// Builds the rows in parallel. `fill` gets scratch space, a tally, the row's index and a row of zeros.
    ///
    /// Each tally serves a fixed run of rows, and they come back in order, so sums in them are repeatable.
    /// Scratch space is kept apart from them, as thousands of live buffers would slow the allocator.
    pub(crate) fn build<S, T: Default + Send>(
        height: usize,
        width: usize,
        new_scratch: impl Fn() -> S + Sync,
        fill: impl Fn(&mut S, &mut T, usize, &mut [f64]) + Sync,
    ) -> (Self, Vec<T>) {
        let build_run = |(rows, scratch): &mut (Run, S), run: usize| {
            let (mut tally, mut row) = (T::default(), vec![0.0; width]);
            for index in run * RUN..height.min((run + 1) * RUN) {
                row.fill(0.0);
                fill(scratch, &mut tally, index, &mut row);
                rows.push_dense(&row);
            }
            (rows.take(), tally)
        };
        let (runs, tallies) = (0..height.div_ceil(RUN))
            .into_par_iter()
            .with_max_len(8)
            .map_init(|| (Run::new(), new_scratch()), build_run)
            .unzip();
        (Self { runs, height, width }, tallies)
    }

    /// Like [`build`](Self::build), with no scratch space and no tally.
    pub(crate) fn from_fn(
        height: usize,
        width: usize,
        fill: impl Fn(usize, &mut [f64]) + Sync,
    ) -> Self {
        Self::build(height, width, || (), |(), (), index, row| fill(index, row)).0
    }

    /// Builds the rows in parallel from their entries, in ascending columns.
    pub(crate) fn from_entries<I: Iterator<Item = (usize, f64)>>(
        height: usize,
        width: usize,
        entries: impl Fn(usize) -> I + Sync,
    ) -> Self {
        let build_run = |rows: &mut Run, run: usize| {
            (run * RUN..height.min((run + 1) * RUN))
                .for_each(|index| rows.push(entries(index), width));
            rows.take()
        };
        Self {
            runs: (0..height.div_ceil(RUN)).into_par_iter().map_init(Run::new, build_run).collect(),
            height,
            width,
        }
    }

    pub(crate) fn zeros(height: usize, width: usize) -> Self {
        Self::from_entries(height, width, |_| std::iter::empty())
    }

    pub(crate) fn height(&self) -> usize {
        self.height
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    /// The values that it stores: every entry that is not zero, and the zeros of its dense rows.
    pub(crate) fn stored(&self) -> usize {
        self.runs.iter().map(|run| run.values.len()).sum()
    }

    #[inline(always)]
    pub(crate) fn row(&self, index: usize) -> Row<'_> {
        let run = &self.runs[index / RUN];
        let (start, end) = (run.starts[index % RUN], run.starts[index % RUN + 1]);
        Row { columns: &run.columns[start.0..end.0], values: &run.values[start.1..end.1] }
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.height).map(|index| self.row(index))
    }

    /// Applies `map` to the row, column and value of each non-zero entry. It should not give zero,
    /// as the rows keep their layout.
    pub(crate) fn map(&self, map: impl Fn(usize, usize, f64) -> f64 + Sync) -> Self {
        self.map_and_sum(|row, column, value| (map(row, column, value), 0.0)).0
    }

    /// The same, where `map` also gives a term of a sum.
    pub(crate) fn map_and_sum(
        &self,
        map: impl Fn(usize, usize, f64) -> (f64, f64) + Sync,
    ) -> (Self, f64) {
        let map_run = |(index, run): (usize, &Run)| {
            let mut run = run.clone();
            let mut sum = 0.0;
            for (row, span) in (index * RUN..).zip(run.starts[..=run.height].windows(2)) {
                let (first_column, first_value) = span[0];
                let (end_column, end_value) = span[1];
                let columns = &run.columns[first_column..end_column];
                let values = run.values[first_value..end_value].iter_mut().enumerate();
                for (at, value) in values.filter(|(_, value)| **value != 0.0) {
                    let (mapped, term) = map(row, column_at(columns, at), *value);
                    *value = mapped;
                    sum += term;
                }
            }
            (run, sum)
        };
        let (runs, sums): (_, Vec<f64>) = self.runs.par_iter().enumerate().map(map_run).unzip();
        (Self { runs, ..*self }, sums.into_iter().sum())
    }

    /// The sum of `term` over the non-zero entries.
    pub(crate) fn sum_by(&self, term: impl Fn(f64) -> f64 + Sync) -> f64 {
        let sum_run = |run: &Run| {
            run.values.iter().filter(|&&value| value != 0.0).map(|&value| term(value)).sum::<f64>()
        };
        self.runs.par_iter().map(sum_run).collect::<Vec<_>>().into_iter().sum()
    }

    pub(crate) fn column_sums(&self) -> Vec<f64> {
        let mut sums = vec![0.0; self.width];
        self.rows().for_each(|row| row.add_to(&mut sums, 1.0));
        sums
    }

    pub(crate) fn transpose(&self) -> Self {
        let columns = Columns::new(self, |_, value| value);
        Self::from_entries(self.width, self.height, |column| columns.entries(column))
    }

    /// Adds `Σ weight · row(index)` to `sum`.
    #[inline]
    pub(crate) fn combine(&self, weights: impl Iterator<Item = (usize, f64)>, sum: &mut [f64]) {
        self.for_each_row(weights, |row, weight| row.add_to(sum, weight));
    }

    /// Calls `visit` with the row at each index, and the weight that goes with it.
    ///
    /// Rows are short and scattered, so waiting for memory would take longer than the arithmetic.
    /// Reading from a few of them first lets their cache misses overlap.
    #[inline]
    pub(crate) fn for_each_row(
        &self,
        mut weights: impl Iterator<Item = (usize, f64)>,
        mut visit: impl FnMut(Row<'_>, f64),
    ) {
        const BATCH: usize = 16;
        // The row this far ahead is asked for in pieces, up to so many of so many values.
        const AHEAD: usize = 2;
        const PIECES: usize = 4;
        const PIECE: usize = 32;

        let mut batch = [(Row { columns: &[], values: &[] }, 0.0); BATCH];
        loop {
            let mut count = 0;
            for (slot, (index, weight)) in batch.iter_mut().zip(weights.by_ref()) {
                *slot = (self.row(index), weight);
                count += 1;
            }
            let rows = &batch[..count];
            // Without a use for the bits, the compiler would drop the reads.
            std::hint::black_box(rows.iter().fold(0, |bits, (row, _)| bits | row.touch()));
            for (at, &(row, weight)) in rows.iter().enumerate() {
                if let Some((later, _)) = rows.get(at + AHEAD) {
                    later.values.chunks(PIECE).take(PIECES).for_each(prefetch);
                }
                visit(row, weight);
            }
            if count < BATCH {
                return;
            }
        }
    }

    pub(crate) fn product(&self, right: &Self) -> Self {
        Self::from_fn(self.height, right.width, |row, sum| right.combine(self.row(row).iter(), sum))
    }

    pub(crate) fn to_dense(&self) -> ndarray::Array2<f64> {
        let mut dense = ndarray::Array2::zeros((self.height, self.width));
        for (index, row) in self.rows().enumerate() {
            row.iter().for_each(|(column, value)| dense[[index, column]] = value);
        }
        dense
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn sparse_and_dense_rows_act_like_a_plain_matrix(height in 0..80usize, width in 1..30usize, seed: u64) {
        // Rows range from full to nearly empty.
        let value = |row: usize, column| match tersely_numerics::hash(seed, (row * width + column) as u64) % (1 + row as u64 % 9) {
            0 => (row + column) as f64,
            _ => 0.0,
        };
        let plain = ndarray::Array2::from_shape_fn((height, width), |(row, column)| value(row, column));
        let matrix = Matrix::from_fn(height, width, |row, out| (0..width).for_each(|column| out[column] = value(row, column)));
        proptest::prop_assert_eq!(&matrix.transpose().transpose(), &matrix);
        proptest::prop_assert_eq!(matrix.transpose().product(&matrix).to_dense(), plain.t().dot(&plain));
        proptest::prop_assert_eq!(matrix.map(|_, _, x| x * x).sum_by(f64::sqrt), plain.sum());
        let sums = matrix.column_sums();
        proptest::prop_assert!(matrix.rows().map(|row| row.dot(&sums)).eq(plain.dot(&plain.sum_axis(ndarray::Axis(0)))));
    }
}

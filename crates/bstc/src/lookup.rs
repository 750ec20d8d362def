//! Reading the rows of a matrix many times, at random.
//!
//! Such reading mostly waits for memory and for mispredicted branches. A copy in single precision, with every
//! row at its full length, has half the bytes and no branch.

use tersely_numerics::Rows;

use crate::matrix::{Matrix, Row};

/// With this many reads the errors of rounding mostly cancel in an objective.
const LEAST_READS: usize = 100_000;
/// The copy pays if a row is read this often, and is no wider than this.
const LEAST_READS_PER_ROW: usize = 8;
const MOST_WIDTH: usize = 256;

/// A matrix, ready for its [`Reader`]s.
pub(crate) struct Lookup<'a> {
    exact: &'a Matrix,
    rounded: Option<Rows>,
}

/// One thread's way to the rows.
pub(crate) enum Reader<'a> {
    Exact(&'a Matrix),
    Rounded(RoundedReader<'a>),
}

/// The rounded copy, with scratch space.
pub(crate) struct RoundedReader<'a> {
    rows: &'a Rows,
    ids: Vec<u32>,
    values: Vec<f64>,
    weights: Vec<f32>,
    /// Room for one row.
    row: Rows,
}

impl<'a> Lookup<'a> {
    /// For so many `reads` of a row in all.
    pub(crate) fn new(matrix: &'a Matrix, reads: usize) -> Self {
        let is_read_often = reads >= LEAST_READS.max(LEAST_READS_PER_ROW * matrix.height());
        if is_read_often && matrix.width() <= MOST_WIDTH {
            Self::rounded(matrix)
        } else {
            Self::exact(matrix)
        }
    }

    pub(crate) fn exact(matrix: &'a Matrix) -> Self {
        Self { exact: matrix, rounded: None }
    }

    fn rounded(matrix: &'a Matrix) -> Self {
        let mut rows = Rows::zeros(matrix.height(), matrix.width());
        rows.update(|| (), |(), index, row| matrix.row(index).round_into(row));
        Self { exact: matrix, rounded: Some(rows) }
    }

    pub(crate) fn reader(&self) -> Reader<'_> {
        let Some(rows) = &self.rounded else { return Reader::Exact(self.exact) };
        Reader::Rounded(RoundedReader {
            rows,
            ids: Vec::new(),
            values: Vec::new(),
            weights: Vec::new(),
            row: Rows::zeros(1, rows.width()),
        })
    }
}

impl Reader<'_> {
    /// Adds `Σ weight · row(index)` to `sum`.
    #[inline]
    pub(crate) fn combine(&mut self, weights: impl Iterator<Item = (usize, f64)>, sum: &mut [f64]) {
        match self {
            Self::Exact(matrix) => matrix.combine(weights, sum),
            Self::Rounded(reader) => {
                reader.read(weights);
                reader.weights.extend(reader.values.iter().map(|&value| value as f32));
                reader.add_rows(sum);
            }
        }
    }

    /// The same, where `weigh` makes each weight from the value of its entry and its row's dot product with `own`.
    #[inline]
    pub(crate) fn combine_by_products(
        &mut self,
        entries: impl Iterator<Item = (usize, f64)>,
        own: &[f64],
        mut weigh: impl FnMut(f64, f64) -> f64,
        sum: &mut [f64],
    ) {
        match self {
            Self::Exact(matrix) => {
                let add = |row: Row<'_>, value| row.add_to(sum, weigh(value, row.dot(own)));
                matrix.for_each_row(entries, add);
            }
            Self::Rounded(reader) => {
                reader.read(entries);
                reader.multiply_rows(own);
                for (weight, &value) in reader.weights.iter_mut().zip(&reader.values) {
                    *weight = weigh(value, f64::from(*weight)) as f32;
                }
                reader.add_rows(sum);
            }
        }
    }
}

impl RoundedReader<'_> {
    #[inline]
    fn read(&mut self, entries: impl Iterator<Item = (usize, f64)>) {
        self.ids.clear();
        self.values.clear();
        self.weights.clear();
        for (index, value) in entries {
            self.ids.push(index as u32);
            self.values.push(value);
        }
    }

    /// Sets each weight to its row's dot product with `own`.
    fn multiply_rows(&mut self, own: &[f64]) {
        self.row.row_mut(0).iter_mut().zip(own).for_each(|(rounded, &own)| *rounded = own as f32);
        self.weights.resize(self.ids.len(), 0.0);
        self.row.products(&[0], self.rows, &self.ids, &mut self.weights);
    }

    fn add_rows(&mut self, sum: &mut [f64]) {
        self.rows.combination(&self.ids, &self.weights, self.row.row_mut(0));
        sum.iter_mut().zip(self.row.row(0)).for_each(|(sum, &term)| *sum += f64::from(term));
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn the_rounded_copy_gives_the_exact_sums_to_five_digits(
        width in 1..70usize, entries in proptest::collection::vec((0..20usize, 0.1..9.0), 0..40), seed: u64,
    ) {
        // Rows range from full to nearly empty.
        let matrix = Matrix::from_fn(20, width, |row, values| for (column, value) in values.iter_mut().enumerate() {
            let random = tersely_numerics::hash(seed, (row * width + column) as u64);
            *value = if random.is_multiple_of(1 + row as u64) { (random >> 40) as f64 / 7e6 } else { 0.0 };
        });
        let own: Vec<f64> = (0..width).map(|column| (column % 3) as f64 / 7.0).collect();
        let sums_of = |lookup: Lookup<'_>| {
            let (mut reader, mut plain, mut weighed) = (lookup.reader(), vec![1.0; width], vec![1.0; width]);
            reader.combine(entries.iter().copied(), &mut plain);
            reader.combine_by_products(entries.iter().copied(), &own, |value, product| value / (1.0 + product), &mut weighed);
            [plain, weighed].concat()
        };
        for (rounded, exact) in sums_of(Lookup::rounded(&matrix)).into_iter().zip(sums_of(Lookup::exact(&matrix))) {
            proptest::prop_assert!((rounded - exact).abs() < 1e-5 * exact);
        }
    }
}

//! The costs between the points that have weight.

use ndarray::ArrayView2;
use tersely_numerics::{Rows, vectorized};

use crate::side::Side;
use crate::{Error, Real};

/// A narrower matrix is faster to solve from a padded copy.
const LEAST_WIDTH_IN_PLACE: usize = 64;
/// Values that are compared side by side.
const LANES: usize = 8;

/// The range of the costs, and a copy of them unless the caller's rows can be read as they are.
#[derive(Debug, Clone, Default)]
pub(crate) struct Costs<T> {
    pub(crate) least: T,
    pub(crate) most: T,
    /// Padded rows, or nothing.
    copy: Vec<T>,
    width: usize,
}

impl<T: Real> Costs<T> {
    pub(crate) fn load(
        &mut self,
        given: ArrayView2<'_, T>,
        rows: &Side<T>,
        columns: &Side<T>,
    ) -> Result<(), Error> {
        self.width = columns.support.len();
        (self.least, self.most) = (T::infinity(), T::neg_infinity());
        let is_contiguous = given.row(0).as_slice().is_some();
        if is_contiguous && self.width == given.ncols() && self.width >= LEAST_WIDTH_IN_PLACE {
            self.copy.clear();
            self.measure_in_place(given, rows)
        } else {
            self.copy_from(given, rows, columns)
        }
    }

    /// The costs from the weighted point `index` of `rows` to each weighted column, with no padding.
    #[inline]
    pub(crate) fn row<'a>(
        &'a self,
        given: &'a ArrayView2<'_, T>,
        rows: &Side<T>,
        index: usize,
    ) -> &'a [T] {
        match self.padded() {
            Some(copy) => &copy[index * Rows::stride_for(self.width)..][..self.width],
            None => given.row(rows.support[index]).to_slice().unwrap_or_default(),
        }
    }

    /// All the rows, if they were copied.
    #[inline]
    pub(crate) fn padded(&self) -> Option<&[T]> {
        (!self.copy.is_empty()).then_some(&self.copy)
    }

    fn measure_in_place(&mut self, given: ArrayView2<'_, T>, rows: &Side<T>) -> Result<(), Error> {
        for (index, &row) in rows.support.iter().enumerate() {
            let costs = self.row(&given, rows, index);
            let Some((least, most)) = finite_range(costs) else {
                let column = costs.iter().take_while(|cost| cost.is_finite()).count();
                return Err(Error::BadCost { row, column });
            };
            (self.least, self.most) = (self.least.min(least), self.most.max(most));
        }
        Ok(())
    }

    fn copy_from(
        &mut self,
        given: ArrayView2<'_, T>,
        rows: &Side<T>,
        columns: &Side<T>,
    ) -> Result<(), Error> {
        let stride = Rows::stride_for(self.width);
        self.copy.resize(rows.support.len() * stride, T::zero());
        let (mut least, mut most) = (self.least, self.most);
        for (&row, copy) in rows.support.iter().zip(self.copy.chunks_exact_mut(stride)) {
            let given = given.row(row);
            for (&column, copy) in columns.support.iter().zip(copy.iter_mut()) {
                *copy = given[column];
                if !(least..=most).contains(copy) {
                    if !copy.is_finite() {
                        return Err(Error::BadCost { row, column });
                    }
                    (least, most) = (least.min(*copy), most.max(*copy));
                }
            }
            copy[self.width..].fill(T::zero());
        }
        (self.least, self.most) = (least, most);
        Ok(())
    }
}

/// The least and the largest of at least [`LANES`] values, if all are finite.
fn finite_range<T: Real>(values: &[T]) -> Option<(T, T)> {
    let (mut least, mut most) = ([T::infinity(); LANES], [T::neg_infinity(); LANES]);
    // Zero times anything but a finite value is not a number.
    let mut zeros = [T::zero(); LANES];
    let last = values.last_chunk::<LANES>()?;
    vectorized(
        #[inline(always)]
        || {
            for block in values.as_chunks::<LANES>().0.iter().chain([last]) {
                for (lane, &value) in block.iter().enumerate() {
                    least[lane] = if value < least[lane] { value } else { least[lane] };
                    most[lane] = if value > most[lane] { value } else { most[lane] };
                    zeros[lane] += value * T::zero();
                }
            }
        },
    );
    let range = least.into_iter().reduce(T::min).zip(most.into_iter().reduce(T::max));
    range.filter(|_| zeros == [T::zero(); LANES])
}

//! Principal components.

use ndarray::{Array2, ArrayView2, Axis};

use crate::hash;

/// Only the space of the axes matters, and what is still wrong after this many rounds has little variance.
const ROUNDS: usize = 20;
/// A row that shrinks by more than this is made of the rows before it, and of rounding.
const DEPENDENT: f32 = 1e-5;

/// Orthonormal rows that span the `count` directions of most variance, by subspace iteration on a
/// covariance matrix. If fewer directions have any, the last rows may be zeros. If there are no more
/// than `count` in all, they are those of the identity.
pub fn principal_axes(covariance: ArrayView2<'_, f32>, count: usize) -> Array2<f32> {
    let width = covariance.nrows();
    if width <= count {
        return Array2::eye(width);
    }
    let random = |(row, column)| f32::from(hash(row as u64, column as u64) as i16);
    let mut axes = Array2::from_shape_fn((count, width), random);
    for _ in 0..ROUNDS {
        axes = axes.dot(&covariance);
        orthonormalize(&mut axes);
    }
    axes
}

/// By the modified method of Gram and Schmidt.
fn orthonormalize(rows: &mut Array2<f32>) {
    for index in 0..rows.nrows() {
        let (earlier, mut rest) = rows.view_mut().split_at(Axis(0), index);
        let mut row = rest.row_mut(0);
        let before = row.dot(&row).sqrt();
        for axis in earlier.rows() {
            let overlap = row.dot(&axis);
            row.scaled_add(-overlap, &axis);
        }
        let length = row.dot(&row).sqrt();
        row *= if length > DEPENDENT * before { length.recip() } else { 0.0 };
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn the_axes_are_those_with_the_most_variance(width in 2..30usize, strong in 1..30usize, seed: u64) {
        let strong = strong.min(width - 1);
        let order = crate::permutation(width, seed);
        let variances = ndarray::Array1::from_iter(order.iter().map(|&rank| if (rank as usize) < strong { 4.0 } else { 1.0 }));
        let axes = principal_axes(Array2::from_diag(&variances).view(), strong);
        let errors = axes.dot(&axes.t()) - Array2::<f32>::eye(strong);
        proptest::prop_assert!(errors.iter().all(|error| error.abs() < 1e-3));
        for (column, variance) in axes.columns().into_iter().zip(variances) {
            let expected = if variance > 1.0 { 1.0 } else { 0.0 };
            proptest::prop_assert!((column.dot(&column) - expected).abs() < 1e-3);
        }
    }
}

//! Dense solvers: the one place that names a linear algebra library.

/// Solves `A x = b` for a symmetric, row-major `A` by Cholesky factorisation, leaving `x` in `b`.
/// False, with `b` unchanged, if `A` is not positive definite.
///
/// It runs on faer, or on the system's LAPACK with the feature `lapack`.
#[must_use]
pub fn solve_positive_definite(a: &[f64], b: &mut [f64]) -> bool {
    assert_eq!(a.len(), b.len() * b.len());
    #[cfg(feature = "lapack")]
    return b.is_empty() || with_lapack(a, b);
    #[cfg(not(feature = "lapack"))]
    return b.is_empty() || with_faer(a, b);
}

#[cfg(any(test, not(feature = "lapack")))]
fn with_faer(a: &[f64], b: &mut [f64]) -> bool {
    use faer::linalg::solvers::Solve;
    use faer::{MatMut, MatRef, Side};

    let size = b.len();
    let factor = MatRef::from_column_major_slice(a, size, size).llt(Side::Lower);
    factor
        .map(|factor| factor.solve_in_place(MatMut::from_column_major_slice_mut(b, size, 1)))
        .is_ok()
}

#[cfg(feature = "lapack")]
fn with_lapack(a: &[f64], b: &mut [f64]) -> bool {
    use ndarray::{ArrayView2, ArrayViewMut1};
    use ndarray_linalg::SolveC;

    let matrix = ArrayView2::from_shape((b.len(), b.len()), a);
    matrix.is_ok_and(|matrix| matrix.solvec_inplace(&mut ArrayViewMut1::from(b)).is_ok())
}

#[cfg(test)]
mod tests {
    use ndarray::{Array1, Array2};
    use proptest::prelude::*;

    use super::*;
    use crate::rows::tests::noise;

    #[test]
    fn an_indefinite_matrix_is_refused() {
        let mut b = [1.0, 2.0];
        assert!(!solve_positive_definite(&[1.0, 2.0, 2.0, 1.0], &mut b) && b == [1.0, 2.0]);
    }

    proptest! {
        /// With the feature `lapack`, this sets the two libraries against each other.
        #[test]
        fn the_backends_agree_on_the_solution(size in 1..40usize, seed: u64) {
            let root = noise(size, size, 1.0, seed).view().mapv(f64::from);
            let (a, x) = (root.dot(&root.t()) + Array2::<f64>::eye(size), Array1::range(0.0, size as f64, 1.0));
            let (mut chosen, mut faer) = (a.dot(&x).to_vec(), a.dot(&x).to_vec());
            let a: Vec<f64> = a.into_iter().collect();
            prop_assert!(solve_positive_definite(&a, &mut chosen) && with_faer(&a, &mut faer));
            for index in 0..size {
                prop_assert!((chosen[index] - faer[index]).abs() < 1e-10 && (chosen[index] - x[index]).abs() < 1e-9);
            }
        }
    }
}

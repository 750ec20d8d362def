//! A warm workspace allocates nothing.
#![cfg(test)]

use ndarray::{Array1, Array2, s};
use ot_sinkhorn::{Sinkhorn, Workspace};

#[test]
fn solving_again_allocates_nothing() {
    let (weights, cost) =
        (Array1::<f64>::ones(9), Array2::from_shape_fn((9, 9), |(i, j)| (i * j % 7) as f64));
    let mut workspace = Workspace::new();
    let mut solve = |size: usize, regularization| {
        let (sinkhorn, weights) =
            (Sinkhorn::builder(regularization).build().unwrap(), weights.slice(s![..size]));
        sinkhorn
            .solve(weights, weights, cost.slice(s![..size, ..size]), &mut workspace)
            .unwrap()
            .cost()
    };
    assert!(allocation_counter::measure(|| assert!(solve(9, 1.0) > 0.0)).count_total > 0);
    let warm =
        allocation_counter::measure(|| (2..=9).for_each(|size| assert!(solve(size, 0.01) >= 0.0)));
    assert_eq!(warm.count_total, 0);
}

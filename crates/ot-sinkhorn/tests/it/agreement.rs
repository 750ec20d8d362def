//! Against POT. `benches/run DATA transport` compares whole plans as well.

use approx::assert_abs_diff_eq;
use ndarray::Array1;
use ot_sinkhorn::{Sinkhorn, Workspace};

fn uniform(stream: u64, count: usize) -> Array1<f64> {
    let next = |state: &u64| {
        Some(state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407))
    };
    let states = std::iter::successors(Some(stream), next).skip(1).take(count);
    states.map(|state| (state >> 11) as f64 / (1u64 << 53) as f64).collect()
}

#[test]
fn costs_and_plans_equal_pots() {
    let problems: Vec<&str> = include_str!("../pot.txt").lines().skip(1).collect();
    assert_eq!(problems.len(), 24);
    let mut workspace = Workspace::new();
    for line in problems {
        let numbers: Vec<f64> = line.split(' ').map(|number| number.parse().unwrap()).collect();
        let (n, m) = (numbers[0] as usize, numbers[1] as usize);
        let (a, b) = (uniform(1, n) + 0.1, uniform(2, m) + 0.1);
        let cost = uniform(3, n * m).into_shape_with_order((n, m)).unwrap();
        let sinkhorn = Sinkhorn::builder(numbers[2]).max_iterations(1_000_000).build().unwrap();
        let solution = sinkhorn.solve(a.view(), b.view(), cost.view(), &mut workspace).unwrap();
        assert!(solution.report().converged, "{line}");
        assert_abs_diff_eq!(solution.cost(), numbers[3], epsilon = 1e-7);
        let plan = solution.plan();
        for (row, peak) in (0..n).step_by((n / 12).max(1)).zip(numbers[4..].chunks(2)) {
            assert_abs_diff_eq!(plan[[row, peak[0] as usize]], peak[1], epsilon = 1e-7);
        }
    }
}

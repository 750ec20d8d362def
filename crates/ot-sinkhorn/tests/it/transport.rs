//! Facts that every solution must meet.

use approx::assert_abs_diff_eq;
use ndarray::{Array1, Array2, Axis, array};
use ot_sinkhorn::{Error, Method, Real, Report, Sinkhorn, Workspace};
use proptest::collection::vec;
use proptest::prelude::*;

#[derive(Debug, Clone)]
struct Problem {
    a: Array1<f64>,
    b: Array1<f64>,
    cost: Array2<f64>,
}

fn problems() -> impl Strategy<Value = Problem> {
    let weight = || prop_oneof![1 => Just(0.0), 1 => Just(1e-25), 6 => 0.1..5.0];
    let side = || {
        (vec(weight(), 0..11), 0.1..5.0).prop_map(|(rest, last)| {
            let weights = Array1::from_iter(rest.into_iter().chain([last]));
            &weights / weights.sum()
        })
    };
    (side(), side(), vec(-1.0..2.0, 121)).prop_map(|(a, b, cells)| Problem {
        cost: Array2::from_shape_fn((a.len(), b.len()), |(i, j)| cells[i * 11 + j]),
        a,
        b,
    })
}

fn regularizations() -> impl Strategy<Value = f64> {
    prop_oneof![Just(1.0), Just(0.1), Just(0.01), Just(0.001)]
}

impl Problem {
    fn solve<T: Real>(&self, sinkhorn: Sinkhorn) -> Result<(f64, Array2<f64>, Report), Error> {
        let (a, b, cost) =
            (self.a.mapv(T::nearest_to), self.b.mapv(T::nearest_to), self.cost.mapv(T::nearest_to));
        let mut workspace = Workspace::new();
        let solution = sinkhorn.solve(a.view(), b.view(), cost.view(), &mut workspace)?;
        Ok((solution.cost().into_f64(), solution.plan().mapv(T::into_f64), solution.report()))
    }
}

fn patient(regularization: f64) -> Sinkhorn {
    Sinkhorn::builder(regularization).max_iterations(1_000_000).build().unwrap()
}

/// Weights of 1, and costs from 0 to 1.
fn even_problem(rows: usize, columns: usize) -> Problem {
    let cost = Array2::from_shape_fn((rows, columns), |(i, j)| {
        ((i * 7919 + j * j * 31 + i * j) % 101) as f64 / 100.0
    });
    Problem { a: Array1::ones(rows), b: Array1::ones(columns), cost }
}

#[test]
fn costs_that_are_read_in_place_give_what_a_copy_gives() {
    // The last is large enough for the threads.
    for (rows, columns, epsilon) in [(3, 64, 0.1), (9, 77, 0.002), (530, 531, 0.1)] {
        let mut in_place = even_problem(rows, columns);
        in_place.a[1] = 0.0;
        let by_columns = in_place.cost.t().as_standard_layout().into_owned().reversed_axes();
        let copied = Problem { cost: by_columns, ..in_place.clone() };
        let [(cost, plan, report), (copys_cost, copys_plan, _)] =
            [&in_place, &copied].map(|problem| problem.solve::<f64>(patient(epsilon)).unwrap());
        assert!(report.converged && plan == copys_plan);
        assert_abs_diff_eq!(cost, copys_cost, epsilon = 1e-12);
        assert_abs_diff_eq!(plan.sum_axis(Axis(0)), &in_place.b / columns as f64, epsilon = 1e-9);
    }
}

#[test]
fn a_bad_cost_in_a_wide_row_is_found() {
    for (column, bad) in [(0, f64::NAN), (40, f64::INFINITY), (69, f64::NEG_INFINITY)] {
        let mut problem = even_problem(3, 70);
        problem.cost[[2, column]] = bad;
        assert_eq!(
            problem.solve::<f64>(patient(0.1)).unwrap_err(),
            Error::BadCost { row: 2, column }
        );
    }
}

proptest! {
    #[test]
    fn the_marginals_hold_and_the_potentials_give_the_plan(p in problems(), epsilon in regularizations()) {
        let mut workspace = Workspace::new();
        let solution = patient(epsilon).solve(p.a.view(), p.b.view(), p.cost.view(), &mut workspace)?;
        let (plan, (f, g)) = (solution.plan(), solution.potentials());
        prop_assert!(solution.report().converged);
        assert_abs_diff_eq!(plan.sum_axis(Axis(1)), p.a, epsilon = 1e-12);
        assert_abs_diff_eq!(plan.sum_axis(Axis(0)), p.b, epsilon = 1e-9);
        assert_abs_diff_eq!(solution.cost(), (&plan * &p.cost).sum(), epsilon = 1e-12);
        let mut objective = solution.cost();
        for ((i, j), &mass) in plan.indexed_iter().filter(|&((_, j), _)| p.b[j] > 0.0) {
            let exponent = (f[i] + g[j] - p.cost[[i, j]]) / epsilon;
            assert_abs_diff_eq!(mass, p.a[i] * p.b[j] * exponent.exp(), epsilon = 1e-9);
            objective += epsilon * mass * exponent;
        }
        assert_abs_diff_eq!(solution.objective(), objective, epsilon = 1e-7);
        for (i, cost) in p.cost.rows().into_iter().enumerate() {
            let weighted = (0..p.b.len()).filter(|&j| p.b[j] > 0.0);
            let row_sum: f64 = weighted.map(|j| p.b[j] * ((f[i] + g[j] - cost[j]) / epsilon).exp()).sum();
            assert_abs_diff_eq!(row_sum, 1.0, epsilon = 1e-6);
        }
    }

    #[test]
    fn swapping_the_sides_changes_nothing(p in problems(), epsilon in regularizations()) {
        let swapped = Problem { a: p.b.clone(), b: p.a.clone(), cost: p.cost.t().to_owned() };
        let (there, back) = (p.solve::<f64>(patient(epsilon))?, swapped.solve::<f64>(patient(epsilon))?);
        assert_abs_diff_eq!(there.1, back.1.t(), epsilon = 1e-7);
    }

    #[test]
    fn the_methods_and_precisions_agree(p in problems(), epsilon in regularizations()) {
        let log = Sinkhorn::builder(epsilon).method(Method::LogDomain).max_iterations(1_000_000).build()?;
        let scaling = p.solve::<f64>(patient(epsilon))?;
        assert_abs_diff_eq!(scaling.1, p.solve::<f64>(log)?.1, epsilon = 1e-7);
        assert_abs_diff_eq!(scaling.0, p.solve::<f32>(patient(epsilon))?.0, epsilon = 1e-4);
    }

    #[test]
    fn one_to_many_equals_one_by_one(p in problems()) {
        let targets = ndarray::stack![Axis(0), p.b, Array1::ones(p.b.len())];
        let costs = patient(0.1).costs(p.a.view(), targets.view(), p.cost.view())?;
        for (cost, b) in costs.iter().zip(targets.rows()) {
            prop_assert_eq!(cost.value, Problem { b: b.to_owned(), ..p.clone() }.solve::<f64>(patient(0.1))?.0);
        }
    }

    #[test]
    fn the_divergence_of_a_shift_is_its_square(points in vec(0.0..1.0f64, 1..9), shift in 0.0..1.0f64) {
        let n = points.len();
        let cost = |shift: f64| Array2::from_shape_fn((n, n), |(i, j)| (points[i] - points[j] - shift).powi(2));
        let (weights, across, within) = (Array1::ones(n), cost(shift), cost(0.0));
        let costs = [across.view(), within.view(), within.view()];
        let divergence = patient(0.3).divergence(weights.view(), weights.view(), costs, &mut Workspace::new())?;
        assert_abs_diff_eq!(divergence.value, shift * shift, epsilon = 1e-8);
    }
}

#[test]
fn a_far_move_at_tiny_regularisation_costs_its_distance() {
    let cost = array![[0.0, 50.0], [50.0, 0.0]];
    let sinkhorn = Sinkhorn::builder(0.001).build().unwrap();
    for (a, b, expected) in [([1.0, 0.0], [0.0, 1.0], 50.0), ([0.9, 0.1], [0.1, 0.9], 40.0)] {
        let problem =
            Problem { a: a.into_iter().collect(), b: b.into_iter().collect(), cost: cost.clone() };
        for (cost, _, report) in
            [problem.solve::<f32>(sinkhorn).unwrap(), problem.solve::<f64>(sinkhorn).unwrap()]
        {
            assert!(report.converged && (cost - expected).abs() < 1e-3, "{cost} {report:?}");
        }
    }
}

#[test]
fn the_report_tells_what_happened() {
    let problem =
        Problem { a: array![0.9, 0.1], b: array![0.2, 0.8], cost: array![[0.0, 1.0], [1.0, 0.0]] };
    let hurried =
        problem.solve::<f64>(Sinkhorn::builder(0.1).max_iterations(2).build().unwrap()).unwrap().2;
    assert!(!hurried.converged && hurried.iterations == 2 && hurried.marginal_error > 0.1);
    assert!(!hurried.stabilized && problem.solve::<f64>(patient(0.001)).unwrap().2.stabilized);
    assert_eq!(problem.solve::<f32>(patient(1e-12)).unwrap_err(), Error::Breakdown);
}

#[test]
fn bad_input_names_the_cause() {
    let message = |a: Array1<f64>, cost| {
        Problem { a, b: array![1.0], cost }.solve::<f64>(patient(1.0)).unwrap_err().to_string()
    };
    let zeros = || Array2::zeros((2, 1));
    assert_eq!(
        message(array![1.0, -2.0], zeros()),
        "weight 1 of a is -2, but must be finite and not negative"
    );
    assert!(message(array![f64::NAN, 1.0], zeros()).starts_with("weight 0 of a is NaN"));
    assert!(message(array![0.0, 0.0], zeros()).starts_with("the weights of a sum to zero"));
    assert_eq!(
        message(array![1.0], zeros()),
        "the cost matrix has shape (2, 1), but the weights need (1, 1)"
    );
    assert!(message(array![1.0, 1.0], array![[0.0], [f64::NAN]]).contains("row 1, column 0"));
    assert!(
        Sinkhorn::builder(f64::NAN).build().is_err() && Sinkhorn::builder(0.0).build().is_err()
    );
}

//! Optimal transport alone: moving one histogram onto another.

use ndarray::{Array1, Array2};
use ot_sinkhorn::{Sinkhorn, Workspace};

fn main() -> Result<(), ot_sinkhorn::Error> {
    let hours = Array1::<f64>::range(0.0, 24.0, 1.0);
    let peak_at = |hour: f64| hours.mapv(|at| (-(at - hour).powi(2) / 4.0).exp());
    let (calls, staff) = (peak_at(9.0), peak_at(12.0));
    let cost = Array2::from_shape_fn((24, 24), |(from, to)| (hours[from] - hours[to]).abs());

    let mut workspace = Workspace::new();
    for regularization in [10.0, 1.0, 0.01] {
        let sinkhorn = Sinkhorn::builder(regularization).tolerance(1e-6).build()?;
        let solution = sinkhorn.solve(calls.view(), staff.view(), cost.view(), &mut workspace)?;
        println!(
            "ε = {regularization}: {:.3} hours apart, {:?}",
            solution.cost(),
            solution.report()
        );
    }
    Ok(())
}

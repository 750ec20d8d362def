//! Solves a problem with only `ot-sinkhorn`.

use ot_sinkhorn::ndarray::array;
use ot_sinkhorn::{Sinkhorn, Workspace};

fn main() -> Result<(), ot_sinkhorn::Error> {
    let (a, b, cost) = (array![1.0f64, 0.0], array![0.0, 1.0], array![[0.0, 50.0], [50.0, 0.0]]);
    let mut workspace = Workspace::new();
    let solution =
        Sinkhorn::builder(0.001).build()?.solve(a.view(), b.view(), cost.view(), &mut workspace)?;
    assert!((solution.cost() - 50.0).abs() < 1e-9);
    Ok(())
}

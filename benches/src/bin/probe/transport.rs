use std::path::PathBuf;

use anyhow::{Context, Result};
use ndarray::{ArrayView1, ArrayView2, aview1};
use serde_json::{Value, json};
use tersely::ot_sinkhorn::{Sinkhorn, Workspace};
use tersely_benches::best_time;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Little-endian `f64`: for each problem n, m, the two weights, then the costs
    problems: PathBuf,
    regularization: f64,
    tolerance: f64,
    /// Also give the last problem's plan
    #[arg(long)]
    plan: bool,
}

type Problem<'a> = (ArrayView1<'a, f64>, ArrayView1<'a, f64>, ArrayView2<'a, f64>);

pub(crate) fn run(args: &Args) -> Result<Value> {
    let bytes = std::fs::read(&args.problems)?;
    let numbers: Vec<f64> = bytes.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect();
    let problems = parse(&numbers).context("the file of problems is cut short")?;
    let sinkhorn = Sinkhorn::builder(args.regularization)
        .tolerance(args.tolerance)
        .max_iterations(1_000_000)
        .build()?;
    let (seconds, costs) = best_time(3, || {
        let mut workspace = Workspace::new();
        problems
            .iter()
            .map(|&(a, b, cost)| Ok(sinkhorn.solve(a, b, cost, &mut workspace)?.cost()))
            .collect::<Result<Vec<f64>>>()
    })?;
    let mut result = json!({ "seconds": seconds, "costs": costs });
    if let Some(&(a, b, cost)) = problems.last().filter(|_| args.plan) {
        result["plan"] =
            sinkhorn.solve(a, b, cost, &mut Workspace::new())?.plan().into_iter().collect();
    }
    Ok(result)
}

fn parse(mut numbers: &[f64]) -> Option<Vec<Problem<'_>>> {
    let mut problems = Vec::new();
    while let Some(&[n, m]) = numbers.split_off(..2) {
        let (n, m) = (n as usize, m as usize);
        let (a, b, cost) =
            (numbers.split_off(..n)?, numbers.split_off(..m)?, numbers.split_off(..n * m)?);
        problems.push((aview1(a), aview1(b), ArrayView2::from_shape((n, m), cost).ok()?));
    }
    Some(problems)
}

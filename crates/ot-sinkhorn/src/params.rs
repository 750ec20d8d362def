//! Settings, and the calls that use them.

use ndarray::{ArrayView1, ArrayView2};
use rayon::prelude::*;

use crate::{Error, Estimate, Real, Solution, Workspace};

/// How to iterate. Both ways reach the same plan.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Method {
    /// Matrix scaling, with a step in the log domain whenever it would overflow (Schmitzer, 2019).
    #[default]
    Scaling,
    /// Every step in the log domain. It costs two exponentials per cell and step, so it serves
    /// mostly as a check on the other.
    LogDomain,
}

/// Validated settings for Sinkhorn's algorithm.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sinkhorn {
    pub(crate) regularization: f64,
    pub(crate) tolerance: Option<f64>,
    pub(crate) max_iterations: usize,
    pub(crate) method: Method,
}

impl Sinkhorn {
    /// Settings for the regularisation ε, in the units of the cost. Smaller is nearer to exact
    /// transport, and slower.
    pub fn builder(regularization: f64) -> SinkhornBuilder {
        SinkhornBuilder(Self {
            regularization,
            tolerance: None,
            max_iterations: 10_000,
            method: Method::Scaling,
        })
    }

    /// Moves `a`, of length `n`, onto `b`, of length `m`, at the `n × m` `cost`. Each side is scaled
    /// to sum 1, and may hold zeros. An iteration costs `O(nm)`, and threads share it beyond about 500 × 500.
    ///
    /// # Errors
    /// If a weight is negative or not finite, a side has no mass, the shapes differ, a cost between
    /// two weighted points is not finite, or ε is below the precision of the costs.
    pub fn solve<'a, T: Real>(
        &self,
        a: ArrayView1<'_, T>,
        b: ArrayView1<'_, T>,
        cost: ArrayView2<'a, T>,
        workspace: &'a mut Workspace<T>,
    ) -> Result<Solution<'a, T>, Error> {
        workspace.load(a, b, cost)?;
        let report = workspace.solve(self, cost)?;
        Ok(Solution::new(workspace, cost, T::nearest_to(self.regularization), report))
    }

    /// The [cost](Solution::cost) of moving `a` onto each row of `targets`, in parallel.
    ///
    /// # Errors
    /// As [`solve`](Self::solve), for the first row that fails.
    pub fn costs<T: Real>(
        &self,
        a: ArrayView1<'_, T>,
        targets: ArrayView2<'_, T>,
        cost: ArrayView2<'_, T>,
    ) -> Result<Vec<Estimate<T>>, Error> {
        let solve = |workspace: &mut Workspace<T>, row| {
            let solution = self.solve(a, targets.row(row), cost.view(), workspace)?;
            Ok(Estimate { value: solution.cost(), converged: solution.report().converged })
        };
        let costs: Vec<_> =
            (0..targets.nrows()).into_par_iter().map_init(Workspace::new, solve).collect();
        costs.into_iter().collect()
    }

    /// The debiased Sinkhorn divergence `OT(a, b) − OT(a, a) / 2 − OT(b, b) / 2`, where `OT` is the
    /// regularised [objective](Solution::objective) (Feydy et al., 2019). Unlike the cost, it is zero
    /// between equal sides. `costs` are those from `a` to `b`, within `a`, and within `b`.
    ///
    /// # Errors
    /// As [`solve`](Self::solve).
    pub fn divergence<T: Real>(
        &self,
        a: ArrayView1<'_, T>,
        b: ArrayView1<'_, T>,
        costs: [ArrayView2<'_, T>; 3],
        workspace: &mut Workspace<T>,
    ) -> Result<Estimate<T>, Error> {
        let mut sum = Estimate { value: T::zero(), converged: true };
        let (a, b) = (a.view(), b.view());
        for ((from, to, share), cost) in
            [(a, b, 1.0), (a, a, -0.5), (b, b, -0.5)].into_iter().zip(costs)
        {
            let solution = self.solve(from, to, cost.view(), workspace)?;
            sum.value += T::nearest_to(share) * solution.objective();
            sum.converged &= solution.report().converged;
        }
        Ok(sum)
    }
}

/// Settings for a [`Sinkhorn`], not yet checked.
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct SinkhornBuilder(pub(crate) Sinkhorn);

impl SinkhornBuilder {
    /// Stops once the [marginal error](crate::Report::marginal_error) is at most this, from 0 to 1.
    /// Default: 1e-9 in `f64` and 1e-5 in `f32`.
    pub fn tolerance(mut self, tolerance: f64) -> Self {
        self.0.tolerance = Some(tolerance);
        self
    }

    /// The most iterations, at least 1. Default: 10,000.
    pub fn max_iterations(mut self, iterations: usize) -> Self {
        self.0.max_iterations = iterations;
        self
    }

    /// How to iterate.
    pub fn method(mut self, method: Method) -> Self {
        self.0.method = method;
        self
    }

    /// Checks the settings.
    ///
    /// # Errors
    /// Names the first that is out of range.
    pub fn build(self) -> Result<Sinkhorn, Error> {
        let Sinkhorn { regularization, tolerance, max_iterations, .. } = self.0;
        let checks = [
            ("regularization", regularization, 1e-30..=1e30, "from 1e-30 to 1e30"),
            ("tolerance", tolerance.unwrap_or(0.0), 0.0..=1.0, "from 0 to 1"),
            ("max_iterations", max_iterations as f64, 1.0..=f64::MAX, "at least 1"),
        ];
        match checks.into_iter().find(|(_, value, range, _)| !range.contains(value)) {
            Some((name, value, _, allowed)) => Err(Error::Parameter { name, value, allowed }),
            None => Ok(self.0),
        }
    }
}

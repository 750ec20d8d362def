//! The pull of neighbours (Eq 5 and 9).

use tersely_numerics::Rows;

use crate::error::require;
use crate::solver::ahead;
use crate::{DocId, Error, Neighbors};

/// Validated settings for LapDMM's inner iteration (Eq 9), which repeats
/// `γ_d ← (1 − ρ) γ_d + ρ · mean of its neighbours' γ`. A document without neighbours keeps its γ.
///
/// The default, two steps at ρ = 0.5, scores about like [the paper's](Self::paper) for a fifth of
/// the work.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Smoothing {
    pub(crate) rho: f64,
    pub(crate) steps: usize,
    pub(crate) lambda: Option<f64>,
}

impl Default for Smoothing {
    fn default() -> Self {
        Self { rho: 0.5, steps: 2, lambda: None }
    }
}

impl Smoothing {
    /// ρ = 0.1, λ = 0.1 and up to 10 steps. The paper's text says 5 steps, but its authors' program
    /// takes 10, and so does reproducing its results.
    pub fn paper() -> Self {
        Self { rho: 0.1, steps: 10, lambda: Some(0.1) }
    }

    /// Settings that start from the default.
    pub fn builder() -> SmoothingBuilder {
        Self::default().to_builder()
    }

    /// Settings that start from these.
    pub fn to_builder(self) -> SmoothingBuilder {
        SmoothingBuilder(self)
    }

    /// All the steps, with no check of λ. `spare` is scratch space of the same shape as `gamma`.
    pub(crate) fn run(&self, graph: &dyn Neighbors, gamma: &mut Rows, spare: &mut Rows) {
        for _ in 0..self.steps {
            self.step(graph, gamma, spare);
            std::mem::swap(gamma, spare);
        }
    }

    /// One step, from `gamma` into `smoothed`.
    pub(crate) fn step(&self, graph: &dyn Neighbors, gamma: &Rows, smoothed: &mut Rows) {
        smoothed.update(
            || (),
            |(), id, row| {
                gamma.prefetch(graph.neighbors(ahead(id, gamma.count())));
                gamma.blend_with_mean(id, graph.neighbors(id as DocId), self.rho as f32, row);
            },
        );
    }
}

/// Settings for a [`Smoothing`], not yet checked.
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct SmoothingBuilder(Smoothing);

impl SmoothingBuilder {
    /// ρ, the neighbours' share in each step, from 0 to 1. Zero gives plain DMM.
    pub fn rho(mut self, rho: f64) -> Self {
        self.0.rho = rho;
        self
    }

    /// The steps in each outer iteration, at most 1,000.
    pub fn steps(mut self, steps: usize) -> Self {
        self.0.steps = steps;
        self
    }

    /// With λ, from 0 to 1, the steps end early when one would lower `L / D − λR` (Eq 6). That check
    /// nearly always passes, and then costs less than the step.
    pub fn lambda(mut self, lambda: Option<f64>) -> Self {
        self.0.lambda = lambda;
        self
    }

    /// Checks the settings.
    ///
    /// # Errors
    /// Names the first that is out of range.
    pub fn build(self) -> Result<Smoothing, Error> {
        let Smoothing { rho, steps, lambda } = self.0;
        require((0.0..=1.0).contains(&rho), "rho", rho, "from 0 to 1")?;
        require(steps <= 1000, "smoothing_steps", steps as f64, "at most 1000")?;
        let lambda = lambda.unwrap_or(0.0);
        require((0.0..=1.0).contains(&lambda), "lambda", lambda, "from 0 to 1")?;
        Ok(self.0)
    }
}

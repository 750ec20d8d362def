//! The iterations of a sparse fit.

use std::mem::swap;
use std::ops::ControlFlow;

use super::mixer::Live;
use super::passes::{average, measure, smooth};
use super::state::State;
use crate::counts::Counts;
use crate::settling::FLIPPING;
use crate::solver::Solver;
use crate::{Dmm, Error, Fit, Progress, Report};

/// A document of which less than this has just moved keeps its choice, but for one iteration in so many.
const SETTLED: f32 = 0.02;
const WAKING: usize = 3;
/// While the change falls to less than this share of the one before, γ cannot be flipping.
const FALLING: f64 = 0.5;

/// Iterates from the topics of `start` until γ settles, on top of any `earlier` counts.
pub(crate) fn run(
    solver: &Solver<'_>,
    dmm: &Dmm,
    start: &[usize],
    earlier: Option<&Counts>,
    on_progress: &mut dyn FnMut(Progress) -> ControlFlow<()>,
) -> Result<Fit, Error> {
    let Dmm { topics, max_iterations, tolerance, .. } = *dmm;
    let mut state = State::new(solver, dmm, start, earlier);
    // What Eq 8 last gave each document, before smoothing.
    let mut chosen = state.gamma.clone();
    let (mut next, mut spare) = (chosen.clone(), chosen.clone());
    let mut movement = Movement::new(&state.gamma);
    let mut report = Report { iterations: 0, change: 1.0, converged: false };

    while report.iterations < max_iterations && !report.converged {
        // Only an iteration in which none rests can show that γ has settled.
        let may_rest = !report.iterations.is_multiple_of(WAKING) && report.change > tolerance;
        state.cvb0(&mut chosen, |id| may_rest && movement.of_documents[id] < SETTLED);
        next.copy_from_slice(&chosen);
        if let Some((graph, smoothing)) = solver.graph {
            for _ in 0..smoothing.steps {
                smooth(graph, smoothing.rho as f32, topics, &next, &mut spare);
                swap(&mut next, &mut spare);
            }
        }
        movement.watch(&state.gamma, &next);
        if movement.is_flipping {
            average(topics, &state.gamma, &next, &mut spare);
            swap(&mut next, &mut spare);
        }
        swap(&mut state.gamma, &mut next);
        state.recount();

        report.iterations += 1;
        report.change = movement.mean;
        report.converged = !may_rest && report.change <= tolerance;
        if on_progress(Progress { done: report.iterations, total: max_iterations }).is_break() {
            return Err(Error::Cancelled);
        }
    }
    Ok(state.into_fit(report))
}

/// How far γ moves, and whether it has begun to go back and forth, as [`crate::settling`] explains.
struct Movement {
    /// The share of each document that the last iteration moved, and the mean of those.
    of_documents: Vec<f32>,
    mean: f64,
    /// The γ that the last iteration began with.
    before: Vec<Live>,
    is_flipping: bool,
}

impl Movement {
    fn new(gamma: &[Live]) -> Self {
        Self {
            of_documents: vec![1.0; gamma.len()],
            mean: 1.0,
            before: gamma.to_vec(),
            is_flipping: false,
        }
    }

    fn watch(&mut self, old: &[Live], new: &[Live]) {
        let last_mean = self.mean;
        self.mean = measure(old, new, &mut self.of_documents);
        if !self.is_flipping && self.mean > FALLING * last_mean {
            let in_two = measure(&self.before, new, &mut vec![0.0; new.len()]);
            self.is_flipping = in_two < FLIPPING * self.mean;
        }
        self.before.copy_from_slice(old);
    }
}

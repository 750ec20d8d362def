//! What a fit gives back.

use crate::{Codes, Model};

/// A fitted model, with the codes and keywords of its training documents.
#[derive(Debug, Clone, PartialEq)]
pub struct Fit {
    pub(crate) model: Model,
    pub(crate) codes: Codes,
    pub(crate) report: Report,
}

impl Fit {
    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The model, freeing the rest.
    pub fn into_model(self) -> Model {
        self.model
    }

    /// The codes that training ended with. To treat old and new documents alike, use
    /// [`Model::encode`] for both.
    pub fn codes(&self) -> &Codes {
        &self.codes
    }

    /// How the fit ended.
    pub fn report(&self) -> Report {
        self.report
    }
}

/// How a fit ended.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The keyword rounds that ran.
    pub rounds: usize,
    /// The iterations of all of them.
    pub iterations: usize,
    /// The last value of the objective.
    pub objective: f64,
    /// Whether the last round reached the tolerance before its iterations ran out.
    pub converged: bool,
}

/// How far a fit has come.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The keyword round, from 1; or 0 while the start is made.
    pub round: usize,
    /// The iterations done in this round.
    pub done: usize,
    /// The most that there can be in it.
    pub total: usize,
    /// The objective, once the start is made.
    pub objective: Option<f64>,
}

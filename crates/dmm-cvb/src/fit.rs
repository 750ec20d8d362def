//! What a fit gives back.

use ndarray::ArrayView2;
use tersely_numerics::Rows;

use crate::Model;

/// A fitted model, with what training knew about its documents.
#[derive(Debug, Clone, PartialEq)]
pub struct Fit {
    pub(crate) model: Model,
    pub(crate) gamma: Rows,
    report: Report,
}

impl Fit {
    pub(crate) fn new(model: Model, gamma: Rows, report: Report) -> Self {
        Self { model, gamma, report }
    }

    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The model, freeing the rest.
    pub fn into_model(self) -> Model {
        self.model
    }

    /// γ, documents × topics: each training document's distribution over topics, after smoothing.
    pub fn gamma(&self) -> ArrayView2<'_, f32> {
        self.gamma.view()
    }

    /// How the fit ended.
    pub fn report(&self) -> Report {
        self.report
    }
}

/// A model that was fitted online. Unlike a [`Fit`], it never held all of γ.
#[derive(Debug, Clone, PartialEq)]
pub struct OnlineFit {
    pub(crate) model: Model,
    pub(crate) report: Report,
}

impl OnlineFit {
    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The model, freeing the rest.
    pub fn into_model(self) -> Model {
        self.model
    }

    /// How the fit ended. Batches count as iterations, and the change is that of the last pass.
    pub fn report(&self) -> Report {
        self.report
    }
}

/// How a fit ended.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The outer iterations that ran.
    pub iterations: usize,
    /// The mean share of a document's γ that moved in the last of them, from 0 to 1.
    pub change: f64,
    /// Whether that fell to the tolerance before the iterations ran out. Either way the model is usable.
    /// An online fit has no tolerance, and always runs all its passes.
    pub converged: bool,
}

/// How far a fit has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The iterations done.
    pub done: usize,
    /// The most that there can be.
    pub total: usize,
}

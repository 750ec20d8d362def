//! What a fit gives back.

use std::sync::OnceLock;

use ndarray::ArrayView2;
use tersely_numerics::{Rows, argmax};

use crate::Model;
use crate::sparse::Live;

/// A fitted model, with what training knew about its documents.
#[derive(Debug, Clone)]
pub struct Fit {
    pub(crate) model: Model,
    /// A sparse fit spells it out only when it is asked for.
    gamma: OnceLock<Rows>,
    live: Vec<Live>,
    report: Report,
}

impl PartialEq for Fit {
    fn eq(&self, other: &Self) -> bool {
        self.model == other.model && self.report == other.report && self.rows() == other.rows()
    }
}

impl Fit {
    pub(crate) fn new(model: Model, gamma: Rows, report: Report) -> Self {
        Self { model, gamma: gamma.into(), live: Vec::new(), report }
    }

    pub(crate) fn sparse(model: Model, live: Vec<Live>, report: Report) -> Self {
        Self { model, gamma: OnceLock::new(), live, report }
    }

    /// γ in padded rows.
    pub(crate) fn rows(&self) -> &Rows {
        self.gamma.get_or_init(|| {
            let mut rows = Rows::zeros(self.live.len(), self.model.topic_count());
            rows.update(|| (), |(), id, row| self.live[id].add_to(row, 1.0));
            rows
        })
    }

    /// The topic with the largest share of each document's γ.
    pub(crate) fn largest_shares(&self) -> Vec<usize> {
        match self.gamma.get() {
            Some(rows) => (0..rows.count()).map(|id| argmax(rows.row(id))).collect(),
            None => self.live.iter().map(Live::first).collect(),
        }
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
    /// After a [sparse](crate::Trainer::sparse) fit, the first call allocates the whole matrix.
    pub fn gamma(&self) -> ArrayView2<'_, f32> {
        self.rows().view()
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

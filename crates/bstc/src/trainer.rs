//! The inputs of one fit.

use std::ops::ControlFlow;

use crate::{Bstc, Documents, Error, Fit, Progress};

impl Bstc {
    /// Fits the model. An empty document gets a code of zeros.
    ///
    /// # Errors
    /// As [`Trainer::fit`].
    pub fn fit(&self, documents: &dyn Documents) -> Result<Fit, Error> {
        self.trainer(documents).fit()
    }

    /// Prepares a fit that can take a callback.
    pub fn trainer<'a>(&self, documents: &'a dyn Documents) -> Trainer<'a> {
        Trainer { bstc: *self, documents, on_progress: Box::new(|_| ControlFlow::Continue(())) }
    }
}

/// One fit of a [`Bstc`], ready to run.
#[must_use]
pub struct Trainer<'a> {
    bstc: Bstc,
    documents: &'a dyn Documents,
    on_progress: Box<dyn FnMut(Progress) -> ControlFlow<()> + 'a>,
}

impl<'a> Trainer<'a> {
    /// Calls `callback` on this thread after each iteration. Breaking cancels the fit.
    pub fn on_progress(self, callback: impl FnMut(Progress) -> ControlFlow<()> + 'a) -> Self {
        Self { on_progress: Box::new(callback), ..self }
    }

    /// Runs the fit.
    ///
    /// # Errors
    /// If the documents hold no word or break their contract, the penalties are so strong that the
    /// objective breaks down, or the fit is cancelled.
    pub fn fit(mut self) -> Result<Fit, Error> {
        self.bstc.run(self.documents, &mut self.on_progress)
    }
}

impl std::fmt::Debug for Trainer<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Trainer").field("bstc", &self.bstc).finish_non_exhaustive()
    }
}

//! One fit or update, taking its rows batch by batch.

use std::ops::ControlFlow;

use crate::intake::Intake;
use crate::progress::Monitor;
use crate::{Batch, Builder, Error, Fit, Model, Progress, Stage, pipeline, update};

/// What a fit goes on from.
#[derive(Clone, Copy)]
pub(crate) enum Start<'a> {
    Settings(&'a Builder),
    Model(&'a Model),
}

/// One fit or [update](Model::updater), taking its rows batch by batch. Only their word counts and
/// embeddings are kept.
#[must_use]
pub struct Trainer<'a> {
    start: Start<'a>,
    intake: Intake,
    monitor: Monitor<'a>,
}

impl<'a> Trainer<'a> {
    pub(crate) fn new(start: Start<'a>) -> Self {
        let intake = match start {
            Start::Settings(settings) => Intake::new(settings.memory_limit(), None),
            Start::Model(model) => Intake::new(crate::memory::available(), Some(&model.embeddings)),
        };
        Self { start, intake, monitor: Monitor::new() }
    }

    /// Calls `callback` as the fit goes on, on the thread that runs it. Breaking cancels it.
    pub fn on_progress(
        mut self,
        callback: impl FnMut(Progress) -> ControlFlow<()> + Send + 'a,
    ) -> Self {
        self.monitor.on_progress = Box::new(callback);
        self
    }

    /// Adds rows. Either all batches have embeddings, of one kind, or none has.
    ///
    /// # Errors
    /// If a text is longer than 16 MiB, the embeddings are wrong, or the rows so far are too many
    /// for the memory.
    pub fn add(&mut self, batch: &Batch<'_>) -> Result<(), Error> {
        if let (Start::Settings(settings), 0) = (self.start, self.intake.row_count()) {
            // A setting that does not suit the rows should show before they are all read.
            settings.given_embeddings(batch.vectors.is_some()).map(drop)?;
        }
        self.monitor.stage(Stage::Words, |_| self.intake.add(batch))
    }

    /// Finds the topics of the rows, and labels them.
    ///
    /// The model learns from one copy of each bag of words, so that a message sent a thousand times
    /// cannot crowd out the rest. Every copy is labelled, and counts towards its topic's size.
    ///
    /// # Errors
    /// If no row has a word, there are fewer distinct texts than topics, the fit would need
    /// too much memory, or it is cancelled.
    pub fn fit(self) -> Result<Fit, Error> {
        let Self { start, intake, monitor } = self;
        match start {
            _ if intake.row_count() == 0 => Err(Error::NoRows),
            Start::Model(model) => update::run(model, intake, monitor),
            Start::Settings(settings) => pipeline::run(settings, intake, monitor),
        }
    }
}

impl std::fmt::Debug for Trainer<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Trainer").field("rows", &self.intake.row_count()).finish_non_exhaustive()
    }
}

//! One fit or update, taking its rows batch by batch.

use std::ops::ControlFlow;

use super::fit::Fit;
use super::stages::Dataset;
use super::start::Start;
use crate::base::{Error, Monitor, Progress, Stage, available_memory};
use crate::dataset::{Batch, Intake};
use crate::text::Splitter;

/// One fit or [update](crate::Model::updater), taking its rows batch by batch. Only their word counts and
/// embeddings are kept. Until a first fit has seen all its texts and knows their boilerplate, it holds them too,
/// beyond 16 MiB in a temporary file.
#[must_use]
pub struct Trainer<'a> {
    start: Start<'a>,
    intake: Intake,
    monitor: Monitor<'a>,
}

impl<'a> Trainer<'a> {
    pub(super) fn new(start: Start<'a>) -> Self {
        let intake = match start {
            Start::Settings(config) => {
                Intake::for_fit(config.memory_limit(), Splitter::of_settings(&config.words))
            }
            Start::Model(model) => model.intake(available_memory()),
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

    /// Adds rows. Either all batches have embeddings, of one kind, or none has. All texts have one analyzer.
    ///
    /// # Errors
    /// If a text is longer than 16 MiB, the embeddings or the analyzer are wrong, or the rows so far are too many
    /// for the memory.
    pub fn add(&mut self, batch: &Batch<'_>) -> Result<(), Error> {
        if let Start::Settings(config) = self.start
            && self.intake.row_count() == 0
        {
            // A setting that does not suit the rows should show before they are all read.
            config.chosen.validate_embeddings(batch.has_embeddings())?;
        }
        if let Start::Settings(config) = self.start
            && batch.has_own_tokens()
        {
            config.chosen.validate_own_tokens()?;
        }
        self.monitor.enter(Stage::Words);
        let outcome = self.intake.add(batch);
        self.monitor.pause();
        outcome
    }

    /// Settles the vocabulary and stops, so that you can look at the bags of words or bring a graph.
    ///
    /// # Errors
    /// If there are no rows, or stemming was asked for in a language that has none.
    pub fn dataset(self) -> Result<Dataset<'a>, Error> {
        Dataset::new(self.start, self.intake, self.monitor)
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
        self.dataset()?.fit()
    }
}

impl std::fmt::Debug for Trainer<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Trainer").field("rows", &self.intake.row_count()).finish_non_exhaustive()
    }
}

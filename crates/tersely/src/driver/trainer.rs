//! One fit or update, taking its rows batch by batch.

use std::ops::ControlFlow;

use super::fit::Fit;
use super::stages::Dataset;
use super::start::{Start, Task};
use crate::base::{Error, Monitor, Progress, Stage, available_memory};
use crate::dataset::{Batch, Intake};
use crate::embed::{Embedder, Maker};
use crate::text::Splitter;

/// One fit, [update](crate::Model::updater), [lesson](crate::Model::teacher) or [recount](crate::Model::recounter), taking its rows batch by batch. Only their word counts and
/// embeddings are kept. Until a first fit has seen all its texts and knows their boilerplate, until an encoder has read
/// them, and while they have several clauses to label, it holds them too, beyond 16 MiB in a temporary file.
#[must_use]
pub struct Trainer<'a> {
    start: Start<'a>,
    intake: Intake,
    embedder: Option<&'a dyn Embedder>,
    is_embedder_late: bool,
    monitor: Monitor<'a>,
}

impl<'a> Trainer<'a> {
    pub(super) fn new(start: Start<'a>) -> Self {
        let intake = match start {
            Start::Settings(config) => {
                Intake::for_fit(config.memory_limit(), Splitter::of_settings(&config.words))
            }
            Start::Model(model, _) => model.intake(available_memory()),
        };
        Self { start, intake, embedder: None, is_embedder_late: false, monitor: Monitor::new() }
    }

    /// Calls `callback` as the fit goes on, on the thread that runs it. Breaking cancels it.
    pub fn on_progress(
        mut self,
        callback: impl FnMut(Progress) -> ControlFlow<()> + Send + 'a,
    ) -> Self {
        self.monitor.on_progress = Box::new(callback);
        self
    }

    /// Calls `callback` while an encoder's weights are downloaded, with its name, the bytes so far and their
    /// total if that is known. The first call comes before any byte. Breaking cancels the fit.
    pub fn on_download(
        mut self,
        callback: impl FnMut(&str, u64, Option<u64>) -> ControlFlow<()> + Send + 'a,
    ) -> Self {
        self.monitor.on_download = Box::new(callback);
        self
    }

    /// Has `embedder` read the cleaned texts, as a pretrained [encoder](crate::Builder::encoder) would.
    /// Give it before the first rows.
    pub fn embedder(self, embedder: &'a dyn Embedder) -> Self {
        Self { embedder: Some(embedder), is_embedder_late: self.intake.row_count() > 0, ..self }
    }

    /// Adds rows. Either all batches have embeddings, of one kind, or none has. All texts have one analyzer.
    ///
    /// # Errors
    /// If a text is longer than 16 MiB, the embeddings or the analyzer are wrong, or the rows so far are too many
    /// for the memory.
    pub fn add(&mut self, batch: &Batch<'_>) -> Result<(), Error> {
        let fingerprint_of =
            |embedder: Option<&dyn Embedder>| embedder.map(|own| own.fingerprint().to_owned());
        if batch.own_embedder().is_some()
            && fingerprint_of(batch.own_embedder()) != fingerprint_of(self.embedder)
        {
            let context = "the trainer itself, as it reads the texts only once it has all".into();
            return Err(Error::Missing { name: "embedder", context });
        }
        if batch.known.is_some() {
            self.require_use_for_known()?;
        }
        if self.intake.row_count() == 0 {
            self.plan(batch)?;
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

    /// Adds the only rows, with the embedder that they may bring.
    pub(super) fn with_batch<'b: 'a>(mut self, batch: &Batch<'b>) -> Result<Self, Error> {
        self.embedder = batch.own_embedder();
        self.add(batch)?;
        Ok(self)
    }

    fn require_use_for_known(&self) -> Result<(), Error> {
        let context = match self.start {
            Start::Settings(config) => match config.method.filter(|method| method.is_sparse()) {
                Some(method) => format!("the method {method}"),
                None => return Ok(()),
            },
            Start::Model(_, Task::Teach) => return Ok(()),
            Start::Model(..) => "anything but a fit or a lesson".to_owned(),
        };
        Err(Error::Inapplicable { name: "known", context })
    }

    /// Settles where the embeddings come from. What does not suit the rows should show before they are all read.
    fn plan(&mut self, first: &Batch<'_>) -> Result<(), Error> {
        let has_reader = match self.start {
            Start::Settings(config) => {
                config
                    .chosen
                    .validate_embeddings(first.has_embeddings(), self.embedder.is_some())?;
                config.encoder.is_some() || self.embedder.is_some()
            }
            Start::Model(model, _) => {
                let (needs, maker) = model.plan_for(first, self.embedder)?;
                self.intake.require(needs);
                matches!(maker, Some(Maker::Embedder(_)))
            }
        };
        if has_reader && first.has_embeddings() {
            return Err(Error::Inapplicable {
                name: "embeddings",
                context: "a fit with an embedder".into(),
            });
        }
        if has_reader {
            self.intake.keep_texts();
        }
        Ok(())
    }

    /// Settles the vocabulary and stops, so that you can look at the bags of words or bring a graph.
    ///
    /// # Errors
    /// If there are no rows, stemming was asked for in a language that has none, or the encoder fails.
    pub fn dataset(self) -> Result<Dataset<'a>, Error> {
        if self.is_embedder_late {
            return Err(Error::Inapplicable {
                name: "embedder",
                context: "rows that came before it".into(),
            });
        }
        Dataset::new(self.start, self.intake, self.embedder, self.monitor)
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

//! Progress, cancellation and timing.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use crate::Error;

/// A part of a fit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Splitting texts into words and counting them.
    Words,
    /// Finding each text's nearest neighbours.
    Graph,
    /// Choosing the number of topics.
    Levels,
    /// Fitting a sample, for the fit of everything to start from.
    Start,
    /// Fitting the model.
    Fit,
    /// Labelling the texts and describing the topics.
    Label,
}

impl std::fmt::Display for Stage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Words => "words",
            Self::Graph => "graph",
            Self::Levels => "levels",
            Self::Start => "start",
            Self::Fit => "fit",
            Self::Label => "label",
        })
    }
}

/// How far a fit has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What it is doing.
    pub stage: Stage,
    /// The steps done in this stage.
    pub done: usize,
    /// The most steps that the stage can take.
    pub total: usize,
}

pub(crate) type OnProgress<'a> = Box<dyn FnMut(Progress) -> ControlFlow<()> + Send + 'a>;

/// Passes progress to the caller, and times each stage.
pub(crate) struct Monitor<'a> {
    pub(crate) on_progress: OnProgress<'a>,
    pub(crate) durations: Vec<(Stage, Duration)>,
}

/// Takes the steps done and the total, and says whether to go on.
pub(crate) type Tick<'a> = &'a mut dyn FnMut(usize, usize) -> ControlFlow<()>;

impl Monitor<'_> {
    pub(crate) fn new() -> Self {
        Self { on_progress: Box::new(|_| ControlFlow::Continue(())), durations: Vec::new() }
    }

    /// Runs `work` as (a part of) `stage`.
    pub(crate) fn stage<T>(
        &mut self,
        stage: Stage,
        work: impl FnOnce(Tick<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let began = Instant::now();
        let result = work(&mut |done, total| (self.on_progress)(Progress { stage, done, total }));
        match self.durations.iter_mut().find(|(timed, _)| *timed == stage) {
            Some((_, duration)) => *duration += began.elapsed(),
            None => self.durations.push((stage, began.elapsed())),
        }
        result
    }
}

/// Turns a callback's wish to stop into an error.
pub(crate) fn proceed(flow: ControlFlow<()>) -> Result<(), Error> {
    flow.continue_value().ok_or(Error::Cancelled)
}

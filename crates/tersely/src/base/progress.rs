//! Progress, cancellation and timing.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::error::Error;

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
    /// Making embeddings.
    Encode,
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
            Self::Encode => "encode",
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

/// Gets the name of an encoder, the bytes of its weights so far, and their total if that is known.
pub(crate) type OnDownload<'a> = dyn FnMut(&str, u64, Option<u64>) -> ControlFlow<()> + Send + 'a;

/// Passes progress to the caller, and times each stage.
pub(crate) struct Monitor<'a> {
    pub(crate) on_progress: Box<dyn FnMut(Progress) -> ControlFlow<()> + Send + 'a>,
    pub(crate) on_download: Box<OnDownload<'a>>,
    durations: Vec<(Stage, Duration)>,
    /// The stage under way, and when it began.
    current: Option<(Stage, Instant)>,
}

impl Monitor<'_> {
    pub(crate) fn new() -> Self {
        let on_progress = Box::new(|_| ControlFlow::Continue(()));
        let on_download = Box::new(|_: &str, _, _| ControlFlow::Continue(()));
        Self { on_progress, on_download, durations: Vec::new(), current: None }
    }

    /// Counts the time from now on towards `stage`.
    pub(crate) fn enter(&mut self, stage: Stage) {
        self.pause();
        self.current = Some((stage, Instant::now()));
    }

    /// Stops the clock, as when the caller has its turn.
    pub(crate) fn pause(&mut self) {
        let Some((stage, began)) = self.current.take() else { return };
        match self.durations.iter_mut().find(|(timed, _)| *timed == stage) {
            Some((_, duration)) => *duration += began.elapsed(),
            None => self.durations.push((stage, began.elapsed())),
        }
    }

    /// Tells the caller how far `stage` has come, and hears whether to go on.
    pub(crate) fn report(&mut self, stage: Stage, done: usize, total: usize) -> ControlFlow<()> {
        (self.on_progress)(Progress { stage, done, total })
    }

    /// The same, with a wish to stop as an error.
    pub(crate) fn proceed(&mut self, stage: Stage, done: usize, total: usize) -> Result<(), Error> {
        self.report(stage, done, total).continue_value().ok_or(Error::Cancelled)
    }

    /// The time spent in each stage.
    pub(crate) fn into_durations(mut self) -> Vec<(Stage, Duration)> {
        self.pause();
        self.durations
    }
}

//! The inputs of one fit.

use std::ops::ControlFlow;

use crate::error::{require_length, require_topic};
use crate::solver::{Solver, one_hot, random_start};
use crate::{Dmm, Documents, Embeddings, Error, Fit, Neighbors, Progress, Smoothing};

pub(crate) type OnProgress<'a> = Box<dyn FnMut(Progress) -> ControlFlow<()> + 'a>;

/// Reports each call as one more step of `total`.
pub(crate) fn counting(
    mut on_progress: OnProgress<'_>,
    total: usize,
) -> impl FnMut() -> ControlFlow<()> {
    let mut done = 0;
    move || {
        done += 1;
        on_progress(Progress { done, total })
    }
}

/// One fit of a [`Dmm`], ready to run.
///
/// An iteration costs `O(K · tokens)`, plus `O(K · edges)` for each smoothing step. Memory is
/// `4K · (3D + V)` bytes and a transposed copy of the corpus.
#[must_use]
pub struct Trainer<'a> {
    dmm: Dmm,
    documents: &'a dyn Documents,
    graph: Option<(&'a dyn Neighbors, Smoothing)>,
    embeddings: Option<&'a Embeddings>,
    start: Option<&'a [usize]>,
    on_progress: OnProgress<'a>,
}

impl<'a> Trainer<'a> {
    pub(crate) fn new(dmm: Dmm, documents: &'a dyn Documents) -> Self {
        let on_progress = Box::new(|_| ControlFlow::Continue(()));
        Self { dmm, documents, graph: None, embeddings: None, start: None, on_progress }
    }

    /// Smooths γ over `graph`, which has a node for each document. This makes the fit LapDMM.
    ///
    /// The paper's text uses the symmetric graph; its results come from the directed one.
    pub fn graph(self, graph: &'a dyn Neighbors, smoothing: Smoothing) -> Self {
        Self { graph: Some((graph, smoothing)), ..self }
    }

    /// Fits the joint model of words and `embeddings`.
    pub fn embeddings(self, embeddings: &'a Embeddings) -> Self {
        Self { embeddings: Some(embeddings), ..self }
    }

    /// Starts each document in the given topic, instead of a random one.
    pub fn start(self, topics: &'a [usize]) -> Self {
        Self { start: Some(topics), ..self }
    }

    /// Calls `callback` on this thread after each iteration. Breaking cancels the fit.
    pub fn on_progress(self, callback: impl FnMut(Progress) -> ControlFlow<()> + 'a) -> Self {
        Self { on_progress: Box::new(callback), ..self }
    }

    /// Runs the fit.
    ///
    /// # Errors
    /// If the documents hold no word; if they, the graph or the start break their contracts or
    /// differ in length; or if the fit is cancelled.
    pub fn fit(mut self) -> Result<Fit, Error> {
        let solver = Solver::new(self.documents, self.graph)?.with_embeddings(self.embeddings)?;
        let (count, topics) = (self.documents.document_count(), self.dmm.topics);
        let gamma = match self.start {
            None => random_start(count, topics, self.dmm.seed),
            Some(start) => {
                require_length("the start", start.len(), count)?;
                start.iter().try_for_each(|&topic| require_topic(topic, topics))?;
                one_hot(count, topics, |id| start[id])
            }
        };
        solver.run(&self.dmm, gamma, None, &mut self.on_progress)
    }
}

impl std::fmt::Debug for Trainer<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Trainer").field("dmm", &self.dmm).finish_non_exhaustive()
    }
}

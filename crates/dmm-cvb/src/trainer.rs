//! The inputs of one fit.

use std::ops::ControlFlow;

use crate::error::{require, require_length, require_topic};
use crate::solver::{Solver, random_topic};
use crate::{Dmm, Documents, Embeddings, Error, Fit, Neighbors, Progress, Smoothing};

pub(crate) type OnProgress<'a> = Box<dyn FnMut(Progress) -> ControlFlow<()> + 'a>;

/// Called after each iteration.
pub(crate) type Tick<'a> = &'a mut dyn FnMut() -> ControlFlow<()>;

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
    is_sparse: bool,
    on_progress: OnProgress<'a>,
}

impl<'a> Trainer<'a> {
    pub(crate) fn new(dmm: Dmm, documents: &'a dyn Documents) -> Self {
        let on_progress = Box::new(|_| ControlFlow::Continue(()));
        Self {
            dmm,
            documents,
            graph: None,
            embeddings: None,
            start: None,
            is_sparse: false,
            on_progress,
        }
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

    /// Keeps only the eight largest shares of each document, and weighs only those topics and up to eight that its words suggest.
    /// Neighbours lend their four largest, a share below 2% of the largest is dropped, and a document that has settled is weighed
    /// in one iteration of three.
    ///
    /// An iteration then costs `O(tokens + edges + KV)`, and memory is `4KV + 164D` bytes. That is faster from about 120 topics, or from
    /// 40 with embeddings. It does best from a good [start](Self::start), and takes no λ.
    pub fn sparse(self, is_sparse: bool) -> Self {
        Self { is_sparse, ..self }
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
        let start = match self.start {
            None => (0..count).map(|id| random_topic(id, topics, self.dmm.seed)).collect(),
            Some(start) => start.to_vec(),
        };
        require_length("the start", start.len(), count)?;
        start.iter().try_for_each(|&topic| require_topic(topic, topics))?;
        if let Some(lambda) = self.graph.and_then(|(_, smoothing)| smoothing.lambda) {
            require(!self.is_sparse, "lambda", lambda, "unset in a sparse fit")?;
        }
        solver.run_from(&self.dmm, &start, None, self.is_sparse, &mut self.on_progress)
    }
}

impl std::fmt::Debug for Trainer<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Trainer").field("dmm", &self.dmm).finish_non_exhaustive()
    }
}

use std::ops::ControlFlow;

use docgraph::GrowingGraph;
use rayon::prelude::*;
use tersely_numerics::{hash, permutation};

use super::Online;
use super::learner::{Learner, Shares};
use crate::error::{require, require_length};
use crate::solver::{random_topic, require_words};
use crate::trainer::OnProgress;
use crate::{DocId, Documents, Error, Model, Neighbors, OnlineFit, Progress, Report, Smoothing};

/// One fit of an [`Online`], ready to run.
///
/// A batch costs `O(K · tokens in it)`, whatever the vocabulary. Memory is `20D + 8KV` bytes.
#[must_use]
pub struct OnlineTrainer<'a> {
    online: Online,
    documents: &'a dyn Documents,
    graph: Option<(&'a mut dyn GrowingGraph, Smoothing)>,
    start: Option<&'a Model>,
    /// The documents that a pass visits, if not all.
    visited: Option<Vec<DocId>>,
    on_progress: OnProgress<'a>,
}

impl<'a> OnlineTrainer<'a> {
    pub(super) fn new(online: Online, documents: &'a dyn Documents) -> Self {
        Self {
            online,
            documents,
            graph: None,
            start: None,
            visited: None,
            on_progress: Box::new(|_| ControlFlow::Continue(())),
        }
    }

    /// Visits `graph` with each batch, and smooths over it. This makes the fit OLapDMM.
    ///
    /// The γ that neighbours lend is already smoothed, so one step reaches about as far as two of a
    /// batch fit. There is no objective to check, so `smoothing` must have no λ.
    pub fn graph(self, graph: &'a mut dyn GrowingGraph, smoothing: Smoothing) -> Self {
        Self { graph: Some((graph, smoothing)), ..self }
    }

    /// Starts each document at its posterior under `model`, instead of in a random topic. A batch
    /// fit on a sample makes a start from which one pass is enough.
    pub fn start(self, model: &'a Model) -> Self {
        Self { start: Some(model), ..self }
    }

    /// Visits only these documents, of which there must be one. The others keep the shares that they start with.
    pub(crate) fn visiting(self, ids: Vec<DocId>) -> Self {
        Self { visited: Some(ids), ..self }
    }

    /// Calls `callback` on this thread after each batch. Breaking cancels the fit.
    pub fn on_progress(self, callback: impl FnMut(Progress) -> ControlFlow<()> + 'a) -> Self {
        Self { on_progress: Box::new(callback), ..self }
    }

    /// Runs the fit.
    ///
    /// # Errors
    /// If the documents hold no word; if they, the graph or the start break their contracts or
    /// differ in size; or if the fit is cancelled.
    pub fn fit(mut self) -> Result<OnlineFit, Error> {
        let (Online { batch_size, passes, seed, .. }, count) =
            (self.online, self.documents.document_count());
        tersely_corpus::validate(self.documents)?;
        require_words(self.documents)?;
        if let Some((graph, smoothing)) = &self.graph {
            require_length("the graph", graph.node_count(), count)?;
            require(
                smoothing.lambda.is_none(),
                "lambda",
                smoothing.lambda.unwrap_or(0.0),
                "unset in an online fit",
            )?;
        }
        let mut learner = Learner::new(self.online, self.documents, self.first_shares()?);
        let count = self.visited.as_ref().map_or(count, Vec::len);
        let batches = count.div_ceil(batch_size);
        let mut change = 0.0;
        for pass in 0..passes {
            let mut order = permutation(count, hash(seed, pass as u64));
            if let Some(ids) = &self.visited {
                order.iter_mut().for_each(|place| *place = ids[*place as usize]);
            }
            change = 0.0;
            // Batches are of even size: scaled up to the corpus, a short last one would be all noise.
            for batch in (0..batches)
                .map(|batch| &order[batch * count / batches..(batch + 1) * count / batches])
            {
                if let Some((graph, _)) = &mut self.graph {
                    graph.visit(batch)?;
                }
                let graph = self
                    .graph
                    .as_ref()
                    .map(|(graph, smoothing)| (&**graph as &dyn Neighbors, *smoothing));
                change += learner.learn(batch, graph)? / batches as f64;
                if (self.on_progress)(Progress { done: learner.batches, total: passes * batches })
                    .is_break()
                {
                    return Err(Error::Cancelled);
                }
            }
        }
        let report = Report { iterations: learner.batches, change, converged: false };
        Ok(OnlineFit { model: learner.into_model(), report })
    }

    fn first_shares(&self) -> Result<Vec<Shares>, Error> {
        let (Online { topics, seed, .. }, documents) = (self.online, self.documents);
        let ids = (0..documents.document_count()).into_par_iter();
        let Some(model) = self.start else {
            return Ok(ids.map(|id| Shares::all_in(random_topic(id, topics, seed))).collect());
        };
        require_length("the start's list of topics", model.topic_count(), topics)?;
        let scratch = || (model.posterior(), vec![0.0; model.counts.words.stride()]);
        let shares = ids.map_init(scratch, |(posterior, row), id| {
            model.infer(posterior, documents.document(id as DocId), row);
            Shares::of(row)
        });
        Ok(shares.collect())
    }
}

impl std::fmt::Debug for OnlineTrainer<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("OnlineTrainer").field("online", &self.online).finish_non_exhaustive()
    }
}

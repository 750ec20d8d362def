//! Algorithm 1: CVB0, smoothing and recounting, repeated.

use std::mem::swap;
use std::ops::ControlFlow;

use tersely_numerics::Rows;

use crate::checking::Check;
use crate::counts::{Counts, column_sums};
use crate::embeddings::Centroids;
use crate::error::require_length;
use crate::params::Priors;
use crate::settling::Settling;
use crate::{
    Corpus, Dmm, DocId, Documents, Embeddings, Error, Fit, Model, Neighbors, Progress, Report,
    Smoothing, sparse,
};

/// Checked input, on which any number of fits can run.
pub(crate) struct Solver<'a> {
    pub(crate) documents: &'a dyn Documents,
    pub(crate) postings: Corpus,
    pub(crate) graph: Option<(&'a dyn Neighbors, Smoothing)>,
    pub(crate) embeddings: Option<&'a Embeddings>,
}

impl<'a> Solver<'a> {
    pub(crate) fn new(
        documents: &'a dyn Documents,
        graph: Option<(&'a dyn Neighbors, Smoothing)>,
    ) -> Result<Self, Error> {
        let postings = Corpus::transpose(documents)?;
        require_words(documents)?;
        if let Some((graph, _)) = graph {
            require_graph(graph, documents)?;
        }
        Ok(Self { documents, postings, graph, embeddings: None })
    }

    pub(crate) fn with_embeddings(self, embeddings: Option<&'a Embeddings>) -> Result<Self, Error> {
        let count = self.documents.document_count();
        require_length(
            "the list of embeddings",
            embeddings.map_or(count, |given| given.unit.count()),
            count,
        )?;
        Ok(Self { embeddings, ..self })
    }

    /// A fit from the topics of `start`, on top of any `earlier` counts.
    pub(crate) fn run_from(
        &self,
        dmm: &Dmm,
        start: &[usize],
        earlier: Option<&Model>,
        is_sparse: bool,
        on_progress: &mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Fit, Error> {
        if is_sparse {
            return sparse::run(self, dmm, start, earlier.map(|model| &model.counts), on_progress);
        }
        self.run(dmm, one_hot(start.len(), dmm.topics, |id| start[id]), earlier, on_progress)
    }

    /// Whether a fit of so many `topics` does better on live topics alone. A check of λ needs all of γ.
    pub(crate) fn suits_sparse(&self, topics: usize) -> bool {
        let may_be_sparse = self.graph.is_some_and(|(_, smoothing)| smoothing.lambda.is_none());
        may_be_sparse
            && sparse::pays(self.documents.document_count(), topics, self.embeddings.is_some())
    }

    /// Iterates from `gamma` until it settles, on top of any `earlier` counts and centroids.
    pub(crate) fn run(
        &self,
        dmm: &Dmm,
        gamma: Rows,
        earlier: Option<&Model>,
        on_progress: &mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Fit, Error> {
        self.run_pinned(dmm, gamma, earlier, &[], on_progress)
    }

    /// The same, while each document of `pins` stays in the topic given.
    pub(crate) fn run_pinned(
        &self,
        dmm: &Dmm,
        mut gamma: Rows,
        earlier: Option<&Model>,
        pins: &[(DocId, usize)],
        on_progress: &mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Fit, Error> {
        let Dmm { priors, max_iterations, tolerance, .. } = *dmm;
        let centroids = |gamma: &Rows| {
            let earlier = earlier.and_then(|model| model.centroids.as_ref());
            self.embeddings.map(|embeddings| embeddings.centroids(gamma, earlier))
        };
        let earlier = earlier.map(|model| &model.counts);
        let mut counts = Counts::zeros(self.documents.vocabulary_size(), gamma.width());
        counts.recount(&self.postings, &gamma, earlier);
        let mut next = Rows::zeros(gamma.count(), gamma.width());
        let mut spare = Rows::zeros(self.graph.map_or(0, |_| gamma.count()), gamma.width());
        let check =
            self.graph.and_then(|(graph, smoothing)| Check::new(self.documents, graph, smoothing));
        let mut settling = Settling::new(gamma.stride());
        let mut report = Report { iterations: 0, change: 1.0, converged: false };

        while report.iterations < max_iterations && !report.converged {
            let centroids = centroids(&gamma);
            self.cvb0(&counts, centroids.as_ref(), priors, &gamma, &mut next);
            if let Some(check) = &check {
                let is_smoothed = check.smooth_if_sure(&counts, priors, &mut next, &mut spare);
                if !is_smoothed {
                    // The attempt has overwritten `next`.
                    self.cvb0(&counts, centroids.as_ref(), priors, &gamma, &mut next);
                    check.smooth(
                        &self.postings,
                        &mut counts,
                        earlier,
                        priors,
                        &mut next,
                        &mut spare,
                    );
                }
            } else {
                self.smooth(&mut next, &mut spare);
            }
            pin(&mut next, pins.iter().copied());
            report.change = settling.settle(&gamma, &mut next);
            swap(&mut gamma, &mut next);
            counts.recount(&self.postings, &gamma, earlier);

            report.iterations += 1;
            report.converged = report.change <= tolerance;
            if on_progress(Progress { done: report.iterations, total: max_iterations }).is_break() {
                return Err(Error::Cancelled);
            }
        }
        if earlier.is_some() {
            // A model rebuilt from its entries must have the same bits.
            counts.tokens = column_sums(&counts.words);
        }
        Ok(Fit::new(Model { counts, priors, centroids: centroids(&gamma) }, gamma, report))
    }

    /// Eq 8 for every document, all from the same counts.
    fn cvb0(
        &self,
        counts: &Counts,
        centroids: Option<&Centroids>,
        priors: Priors,
        gamma: &Rows,
        next: &mut Rows,
    ) {
        let topics = gamma.width();
        let scratch = || {
            let embedded = centroids.zip(self.embeddings);
            let pull = embedded.map(|(centroids, embeddings)| centroids.pull(embeddings));
            (counts.posterior(priors.beta), pull)
        };
        next.update(scratch, |(posterior, pull), id, row| {
            let coming = self.documents.document(ahead(id, gamma.count()));
            counts.words.prefetch(coming.words);

            let bag = self.documents.document(id as DocId);
            let own = gamma.row(id);
            let sizes_without_own = counts.sizes.iter().zip(own).map(|(size, own)| size - own);
            priors.weigh(sizes_without_own, &mut row[..topics]);
            if let Some(pull) = pull {
                pull.apply(id, Some(own), row);
            }
            posterior.leave_one_out(bag.words, bag.counts, own, row);
        });
    }

    /// The inner iteration, with no check.
    fn smooth(&self, gamma: &mut Rows, spare: &mut Rows) {
        if let Some((graph, smoothing)) = self.graph {
            smoothing.run(graph, gamma, spare);
        }
    }
}

/// The row whose scattered inputs to ask for while working on row `id` of `count`.
#[inline]
pub(crate) fn ahead(id: usize, count: usize) -> u32 {
    (id + 3).min(count - 1) as u32
}

/// γ with all of each document in one topic.
pub(crate) fn one_hot(
    documents: usize,
    topics: usize,
    topic_of: impl Fn(usize) -> usize + Sync,
) -> Rows {
    let mut gamma = Rows::zeros(documents, topics);
    gamma.update(|| (), |(), id, row| row[topic_of(id)] = 1.0);
    gamma
}

/// Puts all of each document in the topic given.
pub(crate) fn pin(gamma: &mut Rows, documents: impl Iterator<Item = (DocId, usize)>) {
    for (id, topic) in documents {
        gamma.row_mut(id as usize).fill(0.0);
        gamma.row_mut(id as usize)[topic] = 1.0;
    }
}

pub(crate) fn random_start(documents: usize, topics: usize, seed: u64) -> Rows {
    one_hot(documents, topics, |id| random_topic(id, topics, seed))
}

pub(crate) fn random_topic(document: usize, topics: usize, seed: u64) -> usize {
    (tersely_numerics::hash(seed, document as u64) % topics as u64) as usize
}

pub(crate) fn require_words(documents: &dyn Documents) -> Result<(), Error> {
    let mut bags = (0..documents.document_count() as DocId).map(|id| documents.document(id));
    if bags.all(|bag| bag.is_empty()) { Err(Error::NoWords) } else { Ok(()) }
}

pub(crate) fn require_graph(graph: &dyn Neighbors, documents: &dyn Documents) -> Result<(), Error> {
    require_length("the graph", graph.node_count(), documents.document_count())?;
    Ok(docgraph::validate(graph)?)
}

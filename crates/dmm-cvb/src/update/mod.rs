//! Teaching a fitted model more documents, and more topics.

mod novelty;

use std::ops::ControlFlow;

use ndarray::{ArrayView2, s};
use tersely_numerics::Rows;

use crate::error::{require, require_length};
use crate::solver::{Solver, pin};
use crate::trainer::OnProgress;
use crate::{
    Dmm, DocId, Documents, Error, Fit, MAX_TOPICS, Model, Neighbors, Prediction, Progress,
    Smoothing,
};

const ITERATIONS: usize = 15;
const TOLERANCE: f64 = 2e-3;

impl Model {
    /// Prepares to learn from more documents. Word ids must mean what they meant; new ones extend the
    /// vocabulary.
    pub fn updater<'a>(&'a self, documents: &'a dyn Documents) -> Updater<'a> {
        let on_progress = Box::new(|_| ControlFlow::Continue(()));
        Updater { model: self, documents, graph: None, vectors: None, weights: None, on_progress }
    }
}

/// One update of a [`Model`], ready to run.
///
/// The documents are fitted on top of the model's counts, and added to them. Topics keep their numbers.
/// A group of at least ten documents opens a new topic after them if it shares a word that is five
/// times commoner here than the old topics could explain.
///
/// ```
/// use dmm_cvb::{Corpus, Dmm};
/// use ndarray::Array2;
///
/// let old = Corpus::from_dense(Array2::from_elem((200, 2), 1).view())?;
/// let new = Corpus::from_dense(Array2::from_shape_fn((30, 4), |(_, word)| u32::from(word > 1)).view())?;
/// let model = Dmm::builder(1).build()?.fit(&old)?.into_model();
/// assert_eq!(model.updater(&old).fit()?.model().topic_count(), 1);
/// assert_eq!(model.updater(&new).fit()?.model().topic_count(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Updater<'a> {
    model: &'a Model,
    documents: &'a dyn Documents,
    graph: Option<(&'a dyn Neighbors, Smoothing)>,
    vectors: Option<ArrayView2<'a, f32>>,
    weights: Option<&'a [f32]>,
    on_progress: OnProgress<'a>,
}

impl<'a> Updater<'a> {
    /// Smooths over `graph`, which has a node for each of the new documents.
    pub fn graph(self, graph: &'a dyn Neighbors, smoothing: Smoothing) -> Self {
        Self { graph: Some((graph, smoothing)), ..self }
    }

    /// The embedding of each document, not yet centred. A model with centroids needs them.
    pub fn raw_embeddings(self, vectors: ArrayView2<'a, f32>) -> Self {
        Self { vectors: Some(vectors), ..self }
    }

    /// How much each document adds to the old topics, from 0 to 1. Towards a new topic it always counts in full. So one that
    /// fits no topic can be kept out of them, and the model can be made to change more slowly.
    pub fn weights(self, weights: &'a [f32]) -> Self {
        Self { weights: Some(weights), ..self }
    }

    /// Calls `callback` on this thread after each iteration. Breaking cancels the update.
    pub fn on_progress(self, callback: impl FnMut(Progress) -> ControlFlow<()> + 'a) -> Self {
        Self { on_progress: Box::new(callback), ..self }
    }

    /// Runs the update. The model that it began with is unchanged.
    ///
    /// # Errors
    /// If the documents hold no word; if they, the graph or the embeddings break their contracts or do
    /// not suit the model; or if it is cancelled.
    pub fn fit(mut self) -> Result<Fit, Error> {
        let Self { model, documents, .. } = self;
        model.require_vocabulary(documents)?;
        let embeddings = model.place_if_needed(documents, self.vectors)?;
        self.require_valid_weights()?;
        let solver = Solver::new(documents, self.graph)?.with_embeddings(embeddings.as_ref())?;

        let known = model.responsibilities(documents, embeddings.as_ref());
        let graph = self.graph.map(|(graph, _)| graph);
        let mut novel = novelty::groups(model, documents, &solver.postings, &known, graph);
        novel.truncate(MAX_TOPICS - model.topic_count());
        let mut groups: Vec<Group> =
            novel.into_iter().map(|ids| Group { ids, is_pinned: false }).collect();

        loop {
            let fit = self.fit_with_groups(&solver, &known, &groups)?;
            let labels = fit.model().labels(documents, embeddings.as_ref());
            let mut all_stand = true;
            let mut remaining = Vec::new();
            for (group, topic) in groups.into_iter().zip(model.topic_count()..) {
                if group.stands(&labels, topic) {
                    remaining.push(group);
                    continue;
                }
                all_stand = false;
                // A small group can drain into a large old topic and take its words along, so it
                // gets a second try with its members held in place.
                if !group.is_pinned {
                    remaining.push(Group { is_pinned: true, ..group });
                }
            }
            groups = remaining;
            if all_stand {
                return Ok(fit);
            }
        }
    }

    fn require_valid_weights(&self) -> Result<(), Error> {
        let Some(weights) = self.weights else { return Ok(()) };
        require_length("the list of weights", weights.len(), self.documents.document_count())?;
        for &weight in weights {
            require((0.0..=1.0).contains(&weight), "a weight", weight.into(), "from 0 to 1")?;
        }
        Ok(())
    }

    /// A fit in which each of the `groups` starts in a new topic, and every other document at its `known` posterior.
    fn fit_with_groups(
        &mut self,
        solver: &Solver<'_>,
        known: &Rows,
        groups: &[Group],
    ) -> Result<Fit, Error> {
        let priors = self.model.priors;
        let old_topics = self.model.topic_count();
        let topics = old_topics + groups.len();

        let mut start = Rows::zeros(known.count(), topics);
        start.view_mut().slice_mut(s![.., ..old_topics]).assign(&known.view());
        let mut pins = Vec::new();
        for (group, topic) in groups.iter().zip(old_topics..) {
            let members = group.ids.iter().map(|&id| (id, topic));
            pin(&mut start, members.clone());
            if group.is_pinned {
                pins.extend(members);
            }
        }

        let dmm = Dmm { topics, priors, max_iterations: ITERATIONS, tolerance: TOLERANCE, seed: 0 };
        let earlier = self.model.widened(self.documents.vocabulary_size(), topics);
        let mut fit =
            solver.run_pinned(&dmm, start, Some(&earlier), &pins, &mut self.on_progress)?;
        if let Some(weights) = self.weights {
            let gamma = weighted(fit.rows(), weights, old_topics);
            fit.model = Model::of_shares(
                &solver.postings,
                solver.embeddings,
                &gamma,
                Some(&earlier),
                priors,
            );
        }
        Ok(fit)
    }
}

/// `gamma`, with each document's shares of the `old_topics` multiplied by its weight.
fn weighted(gamma: &Rows, weights: &[f32], old_topics: usize) -> Rows {
    let mut gamma = gamma.clone();
    gamma.update(
        || (),
        |(), id, row| {
            for share in &mut row[..old_topics] {
                *share *= weights[id];
            }
        },
    );
    gamma
}

/// Documents that may open a topic.
struct Group {
    ids: Vec<DocId>,
    is_pinned: bool,
}

impl Group {
    /// Whether the model keeps most of the group in its own `topic`.
    fn stands(&self, labels: &[Prediction], topic: usize) -> bool {
        let kept = self.ids.iter().filter(|&&id| labels[id as usize].topic == topic).count();
        2 * kept > self.ids.len()
    }
}

impl std::fmt::Debug for Updater<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Updater")
            .field("documents", &self.documents.document_count())
            .finish_non_exhaustive()
    }
}

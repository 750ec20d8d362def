//! Teaching a fitted model more documents, and more topics.

mod novelty;

use std::ops::ControlFlow;

use ndarray::{ArrayView2, s};
use tersely_numerics::Rows;

use crate::counts::Counts;
use crate::error::require;
use crate::solver::{Solver, pin};
use crate::trainer::OnProgress;
use crate::{
    Centroids, Dmm, DocId, Documents, Error, Fit, MAX_TOPICS, Model, Neighbors, Prediction,
    Progress, Smoothing,
};

const ITERATIONS: usize = 15;

impl Model {
    /// Prepares to learn from more documents. Word ids must mean what they meant; new ones extend the
    /// vocabulary.
    pub fn updater<'a>(&'a self, documents: &'a dyn Documents) -> Updater<'a> {
        let on_progress = Box::new(|_| ControlFlow::Continue(()));
        Updater { model: self, documents, graph: None, vectors: None, on_progress }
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
        let (words, topics) = (documents.vocabulary_size(), model.topic_count());
        require(
            words >= model.vocabulary_size(),
            "the size of the vocabulary",
            words as f64,
            "at least the model's",
        )?;
        if model.centroids.is_some() && self.vectors.is_none() {
            return Err(Error::NoEmbeddings);
        }
        let embeddings = self.vectors.map(|vectors| model.place(documents, vectors)).transpose()?;
        let solver = Solver::new(documents, self.graph)?.with_embeddings(embeddings.as_ref())?;
        let known = model.responsibilities(documents, embeddings.as_ref());
        let mut groups = novelty::groups(
            model,
            documents,
            &solver.postings,
            &known,
            self.graph.map(|(graph, _)| graph),
        );
        groups.truncate(MAX_TOPICS - topics);
        let mut groups: Vec<Group> =
            groups.into_iter().map(|ids| Group { ids, is_pinned: false }).collect();
        loop {
            let mut start = Rows::zeros(known.count(), topics + groups.len());
            start.view_mut().slice_mut(s![.., ..topics]).assign(&known.view());
            let placed = || groups.iter().zip(topics..);
            pin(&mut start, placed().flat_map(Group::members));
            let pins: Vec<(DocId, usize)> =
                placed().filter(|(group, _)| group.is_pinned).flat_map(Group::members).collect();
            let dmm = Dmm {
                topics: start.width(),
                priors: model.priors,
                max_iterations: ITERATIONS,
                tolerance: 2e-3,
                seed: 0,
            };
            let earlier = model.widened(words, dmm.topics);
            let fit =
                solver.run_pinned(&dmm, start, Some(&earlier), &pins, &mut self.on_progress)?;

            let labels = fit.model().labels(documents, embeddings.as_ref());
            let mut all_stand = true;
            let mut remaining = Vec::new();
            for (group, topic) in groups.into_iter().zip(topics..) {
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

    fn members((group, topic): (&Self, usize)) -> impl Iterator<Item = (DocId, usize)> {
        group.ids.iter().map(move |&id| (id, topic))
    }
}

impl Model {
    /// The same counts, with room for more words and topics.
    fn widened(&self, words: usize, topics: usize) -> Self {
        let (mut counts, old) = (Counts::zeros(words, topics), self.topic_count());
        counts
            .words
            .view_mut()
            .slice_mut(s![..self.vocabulary_size(), ..old])
            .assign(&self.counts.words.view());
        counts.tokens[..old].copy_from_slice(&self.counts.tokens[..old]);
        counts.sizes[..old].copy_from_slice(&self.counts.sizes[..old]);
        let centroids = self.centroids.as_ref().map(|centroids| {
            let mut sums = Rows::zeros(topics, centroids.sums.width());
            sums.view_mut().slice_mut(s![..old, ..]).assign(&centroids.sums.view());
            Centroids { space: centroids.space.clone(), sums }
        });
        Self { counts, priors: self.priors, centroids }
    }
}

impl std::fmt::Debug for Updater<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Updater")
            .field("documents", &self.documents.document_count())
            .finish_non_exhaustive()
    }
}

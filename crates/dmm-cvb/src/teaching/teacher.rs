//! Teaching a fitted model the topics of some documents.

use std::ops::ControlFlow;

use ndarray::ArrayView2;
use tersely_numerics::{Rows, add_scaled, argmax};

use super::Pin;
use super::anchor::{Anchor, less};
use super::correction::Correction;
use super::coverage::Coverage;
use super::lesson::{Lesson, weigh_pins};
use crate::error::require_topic;
use crate::params::require_topic_count;
use crate::solver::require_graph;
use crate::trainer::{OnProgress, counting};
use crate::{
    Corpus, CorpusError, DocId, Documents, Embeddings, Error, Guidance, Model, Neighbors, Progress,
};

/// Pins are corrections, and no fair sample, if the model had more than this share of them in another topic.
const MOST_CORRECTED: f64 = 2.0 / 3.0;
/// Pins bring a scheme of their own if they open at least so many topics, name no old one, and cover this share of the model.
const LEAST_SCHEME_TOPICS: usize = 3;
const LEAST_SCHEME_SHARE: f32 = 0.75;
/// A classifier is fitted anew only if this share of the documents that it learned from is at hand.
const LEAST_AT_HAND: f64 = 0.9;

/// A model that has learned from known documents.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Taught {
    /// Its topics have the numbers of the pins.
    pub model: Model,
    /// What improves and calibrates its posteriors, if there were about twenty known documents that are a fair sample.
    pub correction: Option<Correction>,
    /// The known documents that seem to belong to another topic, each with that one. The likeliest slips come first.
    pub disputed: Vec<(DocId, usize)>,
}

impl Model {
    /// Prepares to learn that `documents` are in the topics that `guidance` pins them to. A topic beyond the model's is opened.
    /// Word ids must mean what they meant; new ones extend the vocabulary.
    pub fn teacher<'a>(&'a self, documents: &'a dyn Documents, guidance: &Guidance) -> Teacher<'a> {
        Teacher {
            model: self,
            documents,
            guidance: guidance.clone(),
            earlier_pins: Vec::new(),
            correction: None,
            graph: None,
            vectors: None,
            on_progress: Box::new(|_| ControlFlow::Continue(())),
        }
    }
}

/// One lesson for a fitted [`Model`], ready to run.
///
/// The documents are taken out of the counts and fitted briefly, with the new pins and without. The counts then change by the
/// difference. So they may be all that the model has learned from, or only a few. It holds about three numbers for each
/// document and topic, and five copies of the model.
///
/// ```
/// use dmm_cvb::{Corpus, Dmm, Guidance};
///
/// let corpus = Corpus::from_dense(ndarray::array![[2, 1, 0], [1, 2, 0], [0, 0, 3], [0, 0, 2]].view())?;
/// let model = Dmm::builder(1).build()?.fit(&corpus)?.into_model();
///
/// let taught = model.teacher(&corpus, &Guidance::new().pin(3, 1)).fit()?;
/// let labels = taught.model.predict(&corpus)?;
/// assert_eq!(labels.iter().map(|label| label.topic).collect::<Vec<_>>(), [0, 0, 1, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Teacher<'a> {
    model: &'a Model,
    documents: &'a dyn Documents,
    guidance: Guidance,
    earlier_pins: Vec<Pin>,
    correction: Option<&'a Correction>,
    graph: Option<&'a dyn Neighbors>,
    vectors: Option<ArrayView2<'a, f32>>,
    on_progress: OnProgress<'a>,
}

impl<'a> Teacher<'a> {
    /// Spreads what is known over `graph`, which has a node for each document.
    pub fn graph(self, graph: &'a dyn Neighbors) -> Self {
        Self { graph: Some(graph), ..self }
    }

    /// The embedding of each document, not yet centred. A model with centroids needs them.
    pub fn raw_embeddings(self, vectors: ArrayView2<'a, f32>) -> Self {
        Self { vectors: Some(vectors), ..self }
    }

    /// What earlier lessons left: the documents that they pinned, which stay so unless they are pinned anew, and their correction.
    pub fn earlier(self, pins: &Guidance, correction: Option<&'a Correction>) -> Self {
        Self { earlier_pins: pins.pin_list(), correction, ..self }
    }

    /// Calls `callback` on this thread after each iteration. Breaking cancels the lesson.
    pub fn on_progress(self, callback: impl FnMut(Progress) -> ControlFlow<()> + 'a) -> Self {
        Self { on_progress: Box::new(callback), ..self }
    }

    /// Runs the lesson. The model that it began with is unchanged.
    ///
    /// # Errors
    /// If there are seed words; if the documents, the pins, the graph or the embeddings break their contracts or do not
    /// suit the model; or if it is cancelled.
    pub fn fit(self) -> Result<Taught, Error> {
        self.validate()?;
        let Self { model, documents, graph, .. } = self;
        let topics = model.topic_count().max(self.guidance.topic_count());
        let postings = Corpus::transpose(documents)?;
        let embeddings = model.place_if_needed(documents, self.vectors)?;
        let wide = model.widened(documents.vocabulary_size(), topics);

        let (labels, mut gamma) = labels_and_shares(model, documents, embeddings.as_ref(), topics);
        weigh_pins(&mut gamma, &self.earlier_pins);
        let own = Model::of_shares(&postings, embeddings.as_ref(), &gamma, None, model.priors);
        let mut rest = less(wide.clone(), &own);

        let (pins, fresh) = self.all_and_fresh_pins();
        let replaced = self.replaced_topics(&labels, &fresh);
        replaced.iter().for_each(|&topic| rest.clear(topic));
        let start = labels
            .iter()
            .map(|label| Some(*label).filter(|label| !replaced.contains(label)))
            .collect();
        let embeddings = embeddings.as_ref();
        let priors = model.priors;
        let mut lesson = Lesson {
            documents,
            postings,
            graph,
            embeddings,
            priors,
            topics,
            start,
            rest: Some(rest),
            anchor: None,
        };

        let testable = if self.are_fair(&fresh, &labels, pins.len()) { &fresh[..] } else { &[] };
        let lasting = self
            .correction
            .filter(|old| (self.earlier_pins.len() as f64) < LEAST_AT_HAND * old.known as f64);
        let tick = &mut counting(self.on_progress, Lesson::ITERATIONS + Lesson::STEPS);
        if replaced.is_empty() {
            let drifted = lesson.shares(&self.earlier_pins, tick)?;
            gamma.update(|| (), |(), id, row| add_scaled(row, -1.0, drifted.row(id)));
            lesson.anchor = Some(Anchor { before: wide, own, undoing: gamma });
        }
        match lasting {
            Some(correction) => lesson.learn_keeping(&pins, correction, tick),
            None => lesson.learn(&pins, testable, self.correction, tick),
        }
    }

    fn validate(&self) -> Result<(), Error> {
        if !self.guidance.words.is_empty() {
            return Err(Error::Unsupported { what: "a seed word", needs: "a first fit" });
        }
        self.model.require_vocabulary(self.documents)?;
        let count = self.documents.document_count();
        require_topic_count(self.model.topic_count().max(self.guidance.topic_count()))?;
        for (document, _) in self.all_and_fresh_pins().0 {
            if document as usize >= count {
                return Err(CorpusError::DocumentOutOfRange { document, count }.into());
            }
        }
        for &(_, topic) in &self.earlier_pins {
            require_topic(topic, self.model.topic_count())?;
        }
        self.correction.map_or(Ok(()), |correction| correction.validate(self.model))?;
        self.graph.map_or(Ok(()), |graph| require_graph(graph, self.documents))
    }

    /// The pins that hold now, and those of them whose documents were never pinned before.
    fn all_and_fresh_pins(&self) -> (Vec<Pin>, Vec<Pin>) {
        let mut fresh = self.guidance.pins.clone();
        let mut all = self.guidance.pins.clone();
        for &(id, topic) in &self.earlier_pins {
            fresh.remove(&id);
            all.entry(id).or_insert(topic);
        }
        (all.into_iter().collect(), fresh.into_iter().collect())
    }

    /// Whether the `fresh` pins can calibrate the model, which gave the `labels` and has so many pins in `all`.
    fn are_fair(&self, fresh: &[Pin], labels: &[usize], all: usize) -> bool {
        let is_corrected =
            |&&(id, topic): &&Pin| topic < self.model.topic_count() && labels[id as usize] != topic;
        let corrected = fresh.iter().filter(is_corrected).count();
        let are_enough = self.correction.is_none() || 2 * fresh.len() >= all;
        are_enough && corrected as f64 <= MOST_CORRECTED * fresh.len() as f64
    }

    /// The old topics whose place the `fresh` pins take, if those bring a scheme of their own.
    fn replaced_topics(&self, labels: &[usize], fresh: &[Pin]) -> Vec<usize> {
        let old = self.model.topic_count();
        let opens_many = self.guidance.topic_count() >= old + LEAST_SCHEME_TOPICS;
        if fresh.is_empty() || !opens_many || fresh.iter().any(|&(_, topic)| topic < old) {
            return Vec::new();
        }
        let coverage = Coverage::new(labels, old, fresh);
        let is_taught = |topic: usize| self.earlier_pins.iter().any(|&(_, own)| own == topic);
        let covered: Vec<usize> =
            (0..old).filter(|&topic| coverage.covers(topic) && !is_taught(topic)).collect();
        let sizes = self.model.document_counts();
        let documents: f32 = covered.iter().map(|&topic| sizes[topic]).sum();
        if documents >= LEAST_SCHEME_SHARE * sizes.sum() { covered } else { Vec::new() }
    }
}

/// The topic that `model` gives each document, and its posteriors with room for so many `topics`.
fn labels_and_shares(
    model: &Model,
    documents: &dyn Documents,
    embeddings: Option<&Embeddings>,
    topics: usize,
) -> (Vec<usize>, Rows) {
    let posteriors = model.responsibilities(documents, embeddings);
    let labels = (0..posteriors.count()).map(|id| argmax(posteriors.row(id))).collect();
    let mut shares = Rows::zeros(posteriors.count(), topics);
    let old_width = posteriors.stride();
    shares.update(|| (), |(), id, row| row[..old_width].copy_from_slice(posteriors.row(id)));
    (labels, shares)
}

impl std::fmt::Debug for Teacher<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Teacher").field("guidance", &self.guidance).finish_non_exhaustive()
    }
}

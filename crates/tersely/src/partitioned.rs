//! The steps of a fit that another engine, such as Spark, spreads over many machines.
//! They are for the Python package, and no part of the public API.
//!
//! Fit a sample, and teach that model the corpus's other words. Cut the corpus into shuffled [`Part`]s.
//! In each pass, [count](Part::count) every part under the current model, add the [`Counts`] in a fixed
//! order, and [`advance`]. No step keeps state, so any can run again after a failure. Models,
//! parts and counts travel through serde.
//!
//! ```
//! use tersely::partitioned::{Part, add_words, advance, finish, unknown_words};
//! use tersely::{Batch, Tersely};
//!
//! let sample = ["paper jam", "paper tray", "login failed", "login expired"];
//! let shards = [["paper toner", "login locked"], ["toner jam", "locked failed"]];
//! let shards = shards.each_ref().map(|texts| Batch::texts(texts));
//!
//! let start = Tersely::builder().topics(2).build()?.fit(&sample)?.into_model();
//! let words = unknown_words(&start, &shards[0])?;
//! let mut model = add_words(&start, words.iter().map(|(word, _)| word))?;
//! let parts = [Part::new(&model, &shards[0])?, Part::new(&model, &shards[1])?];
//! for _ in 0..3 {
//!     let counts = parts[0].count(&model)?.plus(&parts[1].count(&model)?)?;
//!     model = advance(&model, &counts)?;
//! }
//! let model = finish(&model, |_| 2, &Batch::texts(&sample))?;
//! assert_eq!(model.predict(&["toner"])?[0].topic(), model.predict(&["paper"])?[0].topic());
//! # Ok::<(), tersely::Error>(())
//! ```

use std::cmp::Reverse;
use std::ops::ControlFlow;

use docgraph::{Graph, Neighbors};
use serde::{Deserialize, Serialize};

use crate::corpus::{Corpus, DocId, Documents, Subset, WordId, document_frequencies};
use crate::describe::{Profile, describe};
use crate::engine::{Engine, Mixture};
use crate::graph::Metric;
use crate::intake::Intake;
use crate::settings::tuned_beta;
use crate::training::{Trimmed, grouped};
use crate::{Batch, Error, Model, TopicId};

/// Smoothing leaves a trace of most words in most topics. Such traces would be nearly all of what
/// travels, and move few labels.
const NEGLIGIBLE: f32 = 0.05;

/// The distinct bags of words of some rows, with a graph of their own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Part {
    corpus: Corpus,
    graph: Option<Graph>,
}

/// The expected counts of one part or more.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    documents: Vec<f32>,
    /// Ordered by word and topic.
    entries: Vec<(WordId, usize, f32)>,
}

impl Part {
    /// Reads `batch` into the model's words. The part suits every model that is advanced from this one.
    ///
    /// # Errors
    /// As [`Model::predict_batch`], or if the model is sparse or has embeddings.
    pub fn new(model: &Model, batch: &Batch<'_>) -> Result<Self, Error> {
        mixture(model)?;
        let bags = model.read(batch)?;
        let distinct = Subset::distinct(&bags.corpus);
        let all = (0..distinct.document_count() as DocId).collect();
        let (_, corpus) = grouped(&Trimmed::new(&distinct, usize::MAX), all)?;
        let graph = model.update.graph.as_ref().map(|config| {
            let search = config.search(corpus.document_count());
            Metric::Words.graph(config, &corpus, None, search, &mut |_, _| ControlFlow::Continue(()))
        });
        Ok(Self { graph: graph.transpose()?, corpus })
    }

    /// One [step of EM](dmm_cvb::Model::expected_counts) under `model`.
    ///
    /// # Errors
    /// If the model is sparse, has embeddings, or has other words than the part.
    pub fn count(&self, model: &Model) -> Result<Counts, Error> {
        let (own, smoothing) = (&mixture(model)?.model, model.update.online_smoothing);
        let counted = own.expected_counts(
            &self.corpus,
            self.graph.as_ref().map(|graph| (graph as &dyn Neighbors, smoothing)),
        )?;
        let entries = counted.entries().filter(|&(.., count)| count >= NEGLIGIBLE).collect();
        Ok(Counts { documents: counted.document_counts().to_vec(), entries })
    }
}

impl Counts {
    /// The counts of both. Sums of floats depend on their order, so keep that fixed.
    ///
    /// # Errors
    /// If they are of different numbers of topics.
    pub fn plus(mut self, other: &Self) -> Result<Self, Error> {
        require_topics(other, self.documents.len())?;
        self.documents.iter_mut().zip(&other.documents).for_each(|(sum, count)| *sum += count);
        self.entries.extend(&other.entries);
        // A stable sort merges two sorted runs in one go.
        self.entries.sort_by_key(|&(word, topic, _)| (word, topic));
        self.entries.dedup_by(|next, kept| {
            let is_same = (next.0, next.1) == (kept.0, kept.1);
            kept.2 += if is_same { next.2 } else { 0.0 };
            is_same
        });
        Ok(self)
    }
}

/// The words of `batch` that the model neither knows nor leaves out, each with the rows that hold it.
///
/// # Errors
/// If a text is longer than 16 MiB.
pub fn unknown_words(model: &Model, batch: &Batch<'_>) -> Result<Vec<(String, u32)>, Error> {
    let mut intake = Intake::new(u64::MAX, None);
    intake.add(batch)?;
    let words =
        intake.counted.vocabulary().iter().zip(document_frequencies(intake.counted.corpus())?);
    Ok(words
        .filter(|(word, _)| model.lexicon.is_new(word))
        .map(|(word, rows)| (word.to_owned(), rows))
        .collect())
}

/// The model with more words, which no topic uses yet, and a β that suits them. Of the forms of one stem, the first is shown.
///
/// # Errors
/// If the model is sparse or has embeddings.
pub fn add_words(
    model: &Model,
    words: impl IntoIterator<Item = impl AsRef<str>>,
) -> Result<Model, Error> {
    let (mixture, mut wider) = (mixture(model)?, model.clone());
    let own = &mixture.model;
    words.into_iter().try_for_each(|word| wider.lexicon.add(word.as_ref()))?;
    let (sizes, words) = (own.document_counts().to_vec(), wider.vocabulary().len());
    let (tokens, texts) = (own.word_counts().sum().into(), sizes.iter().sum::<f32>() as usize);
    let beta =
        if model.update.tunes_beta { tuned_beta(sizes.len(), tokens, words, texts) } else { own.beta() };
    let next = dmm_cvb::Model::from_counts(own.prior(), beta, &sizes, words, own.entries())?;
    Ok(Model { engine: Engine::Mixture(mixture.continued(next)), ..wider })
}

/// The model with `counts` in place of its own.
///
/// # Errors
/// If the model is sparse or has embeddings, or the counts are another model's.
pub fn advance(model: &Model, counts: &Counts) -> Result<Model, Error> {
    let mixture = mixture(model)?;
    let own = &mixture.model;
    require_topics(counts, own.topic_count())?;
    let (words, entries) = (model.vocabulary().len(), counts.entries.iter().copied());
    let next =
        dmm_cvb::Model::from_counts(own.prior(), own.beta(), &counts.documents, words, entries)?;
    Ok(Model { engine: Engine::Mixture(mixture.continued(next)), ..model.clone() })
}

/// Numbers the topics anew by the `size` of each, and describes them. Coherence is measured on `sample`.
///
/// # Errors
/// As [`Part::new`].
pub fn finish(
    model: &Model,
    size: impl Fn(TopicId) -> u64,
    sample: &Batch<'_>,
) -> Result<Model, Error> {
    let Mixture { model: own, owners, .. } = mixture(model)?;
    let mut order: Vec<(usize, u64)> =
        model.topics.iter().map(|topic| size(topic.id)).enumerate().collect();
    order.sort_by_key(|&(_, size)| Reverse(size));
    let components =
        |&(topic, _): &(usize, u64)| (0..owners.len()).filter(|&at| owners[at] == topic).collect();
    let engine =
        Engine::mixture(own.regroup(&order.iter().map(components).collect::<Vec<Vec<usize>>>())?);

    let (corpus, sizes) =
        (model.read(sample)?.corpus, order.iter().map(|&(_, size)| size).collect::<Vec<_>>());
    let profiles = Profile::all(engine.word_weights().view());
    let mut topics = describe(&profiles, &sizes, &Subset::distinct(&corpus), model.vocabulary())?;
    let pairs = topics.iter_mut().zip(order.iter().map(|&(topic, _)| &model.topics[topic]));
    pairs.filter(|(_, old)| old.is_named).for_each(|(topic, old)| topic.rename(&old.name));
    Ok(Model { engine, next_id: topics.len() as u32, topics, ..model.clone() })
}

fn mixture(model: &Model) -> Result<&Mixture, Error> {
    Batch::texts(&[""; 0]).check(model.embeddings.as_ref(), 0)?;
    model.engine.as_mixture(model.method, "be fitted in parts")
}

fn require_topics(counts: &Counts, topics: usize) -> Result<(), Error> {
    let value = counts.documents.len();
    let allowed = "the same for all counts and their model";
    (value == topics).then_some(()).ok_or(Error::Parameter {
        name: "topics",
        value: value as f64,
        allowed,
    })
}

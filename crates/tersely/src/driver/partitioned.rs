//! The steps of a fit that another engine, such as Spark, spreads over many machines.
//!
//! Fit a sample, and teach that model the corpus's other words. Cut the corpus into shuffled [`Part`]s.
//! In each pass, [count](Part::count) every part under the current model, add the [`Counts`] in a fixed
//! order, and [`advance`]. No step keeps state, so any can run again after a failure. Models,
//! parts and counts travel through serde. Parts and counts are only for the version that made them.
//!
//! A model may have [stored vectors](crate::Encode::Sample), but no other embeddings. One with known rows takes no passes, as those
//! would forget them, and only has to be [finished](finish).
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
use std::collections::BTreeMap;

use dmm_cvb::{Centroids, Recipe};
use docgraph::{Graph, GraphSource, Knn, Neighbors};
use ndarray::{ArrayView2, Axis};
use serde::{Deserialize, Serialize};
use tersely_corpus::{Corpus, DocId, Documents, Subset, Trimmed, WordId, document_frequencies};

use super::describing::labelled;
use crate::base::{Error, TopicId};
use crate::dataset::{Batch, Intake};
use crate::graph::{BuiltInGraph, Nearness};
use crate::learn::{Engine, Mixture};
use crate::model::{Carried, Model, assign};
use crate::settings::Groups;
use crate::topics::{Origin, Profile, Slot, Taxonomy, describe};

/// Smoothing leaves a trace of most words in most topics. Such traces would be nearly all of what
/// travels, and move few labels.
const NEGLIGIBLE: f32 = 0.05;

/// The distinct bags of words of some rows, with a graph of their own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Part {
    corpus: Corpus,
    graph: Option<Graph>,
    /// The bags' embeddings, row after row, if the model has stored vectors.
    vectors: Vec<f32>,
}

/// The expected counts of one part or more.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    documents: Vec<f32>,
    /// Ordered by word and topic.
    entries: Vec<(WordId, usize, f32)>,
    /// Those of the topics' embeddings, row after row.
    sums: Vec<f32>,
}

impl Part {
    /// Reads `batch` into the model's words. The part suits every model that is advanced from this one.
    ///
    /// # Errors
    /// As [`Model::predict_batch`], or if the model is sparse or needs an encoder.
    pub fn new(model: &Model, batch: &Batch<'_>) -> Result<Self, Error> {
        mixture(model)?;
        let bags = model.read(batch)?;
        let distinct = Subset::distinct(&bags.corpus);
        let trimmed = Trimmed::new(&distinct, None)?;
        let all = (0..distinct.document_count() as DocId).collect();
        let grouped = Subset::new(&trimmed, all)?.grouped()?;
        let corpus = grouped.to_corpus()?;

        let bag_rows: Vec<usize> =
            grouped.ids().iter().map(|&id| distinct.ids()[id as usize] as usize).collect();
        let vectors =
            bags.vectors().into_iter().flat_map(|all| all.select(Axis(0), &bag_rows)).collect();

        let Some(config) = &model.update.graph else {
            return Ok(Self { corpus, graph: None, vectors });
        };
        let rows: Vec<DocId> = bag_rows.iter().map(|&row| row as DocId).collect();
        let source = BuiltInGraph { config, nearness: Nearness::of_fit(None, bags.vectors()) };
        let graph = source.graph(&corpus, &rows, Knn::new(config.neighbors))?;
        Ok(Self { corpus, graph: Some(graph), vectors })
    }

    /// One [step of EM](dmm_cvb::Model::expected_counts) under `model`.
    ///
    /// # Errors
    /// If the model is sparse, needs an encoder, or has other words than the part.
    pub fn count(&self, model: &Model) -> Result<Counts, Error> {
        let smoothing = model.update.online_smoothing;
        let graph = self.graph.as_ref().map(|graph| (graph as &dyn Neighbors, smoothing));
        let own = &mixture(model)?.model;
        let counted = match own.centroids() {
            None => own.expected_counts(&self.corpus, graph)?,
            Some(centroids) => {
                let vectors = matrix(&self.vectors, self.corpus.document_count(), centroids)?;
                own.expected_counts_embedded(&self.corpus, vectors, graph)?
            }
        };
        let sums = counted
            .centroids()
            .into_iter()
            .flat_map(|centroids| centroids.sums())
            .copied()
            .collect();
        let entries = counted.entries().filter(|&(.., count)| count >= NEGLIGIBLE).collect();
        Ok(Counts { documents: counted.document_counts().to_vec(), entries, sums })
    }
}

impl Counts {
    /// The counts of both. Sums of floats depend on their order, so keep that fixed.
    ///
    /// # Errors
    /// If they are of different numbers of topics.
    pub fn plus(mut self, other: &Self) -> Result<Self, Error> {
        require_topics(other, self.documents.len())?;
        let documents = self.documents.iter_mut().zip(&other.documents);
        for (sum, count) in documents.chain(self.sums.iter_mut().zip(&other.sums)) {
            *sum += count;
        }
        self.entries.extend(&other.entries);
        // A stable sort merges two sorted runs in one go.
        self.entries.sort_by_key(|&(word, topic, _)| (word, topic));
        self.entries.dedup_by(|(word, topic, count), (kept_word, kept_topic, sum)| {
            let is_same = word == kept_word && topic == kept_topic;
            if is_same {
                *sum += *count;
            }
            is_same
        });
        Ok(self)
    }
}

/// The words of `batch` that the model neither knows nor leaves out, each with the rows that hold it.
///
/// # Errors
/// As [`Model::predict_batch`].
pub fn unknown_words(model: &Model, batch: &Batch<'_>) -> Result<Vec<(String, u32)>, Error> {
    rows_with_words(model, batch, |word| model.lexicon.is_new(word))
}

/// The forms of the model's words that `batch` holds, such as `parcels` for `parcel`, each with the rows that hold it.
///
/// # Errors
/// As [`Model::predict_batch`].
pub fn known_forms(model: &Model, batch: &Batch<'_>) -> Result<Vec<(String, u32)>, Error> {
    rows_with_words(model, batch, |word| model.lexicon.id(word).is_some())
}

fn rows_with_words(
    model: &Model,
    batch: &Batch<'_>,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Vec<(String, u32)>, Error> {
    let intake = intake_of(model, batch)?;
    let frequencies = document_frequencies(intake.counted.corpus())?;
    let words = intake.counted.vocabulary().iter().zip(frequencies);
    let wanted = words.filter(|(word, _)| is_wanted(word));
    Ok(wanted.map(|(word, rows)| (word.to_owned(), rows)).collect())
}

/// The model with each word in the commonest of its `forms`, as a fit of all the rows would show it. They come with
/// the rows that hold them in the whole corpus. No label changes, and the topics show the new forms once they are [finished](finish).
///
/// # Errors
/// If the model is sparse or needs an encoder.
pub fn respell(model: &Model, forms: &[(String, u64)]) -> Result<Model, Error> {
    mixture(model)?;
    let mut respelt = model.clone();
    respelt.lexicon.respell(forms.iter().map(|(form, rows)| (form.as_str(), *rows)))?;
    Ok(respelt)
}

/// The model with more words, which no topic uses yet, and a β that suits them. Of the forms of one stem, the first is shown.
///
/// # Errors
/// If the model is sparse or needs an encoder.
pub fn add_words(
    model: &Model,
    words: impl IntoIterator<Item = impl AsRef<str>>,
) -> Result<Model, Error> {
    let mixture = mixture(model)?;
    let mut wider = model.clone();
    for word in words {
        wider.lexicon.add(word.as_ref())?;
    }
    let own = &mixture.model;
    let words = wider.vocabulary().len();
    let sizes = own.document_counts().to_vec();
    let beta = if model.update.tunes_beta {
        let tokens = f64::from(own.word_counts().sum());
        let texts = sizes.iter().sum::<f32>() as usize;
        Recipe::tuned_beta(sizes.len(), tokens, words, texts)
    } else {
        own.beta()
    };
    let mut next = dmm_cvb::Model::from_counts(own.prior(), beta, &sizes, words, own.entries())?;
    if let Some(centroids) = own.centroids() {
        next = next.with_centroids(centroids.clone())?;
    }
    Ok(Model { engine: Engine::Mixture(mixture.continued(next)?), ..wider })
}

/// The model with `counts` in place of its own.
///
/// # Errors
/// If the model is sparse or needs an encoder, or the counts are another model's.
pub fn advance(model: &Model, counts: &Counts) -> Result<Model, Error> {
    let mixture = mixture(model)?;
    let own = &mixture.model;
    require_topics(counts, own.topic_count())?;
    let (words, entries) = (model.vocabulary().len(), counts.entries.iter().copied());
    let mut next =
        dmm_cvb::Model::from_counts(own.prior(), own.beta(), &counts.documents, words, entries)?;
    if let Some(old) = own.centroids() {
        let sums = matrix(&counts.sums, own.topic_count(), old)?;
        next = next.with_centroids(Centroids::new(old.mean(), sums, old.kappa())?)?;
    }
    Ok(Model { engine: Engine::Mixture(mixture.continued(next)?), ..model.clone() })
}

/// Numbers the topics anew by the `size` of each, and describes and groups them. Coherence and names come from `sample`.
///
/// # Errors
/// As [`Part::new`].
pub fn finish(
    model: &Model,
    size: impl Fn(TopicId) -> u64,
    sample: &Batch<'_>,
) -> Result<Model, Error> {
    let mixture = unsplit_mixture(model)?;
    let mut by_size = Vec::new();
    for (topic, components) in model.topics().iter().zip(mixture.components()) {
        by_size.push((topic, size(topic.id()), components));
    }
    by_size.sort_by_key(|&(_, size, _)| Reverse(size));

    let mut slots = Vec::new();
    let mut groups = Vec::new();
    let mut new_ids = BTreeMap::new();
    for (id, (topic, size, components)) in (0..).zip(by_size) {
        let origin = Origin::found(topic.given_name());
        slots.push(Slot { id: TopicId(id), size, distinct: None, copies: None, origin });
        groups.push(components);
        new_ids.insert(topic.id(), TopicId(id));
    }
    let engine = if mixture.is_plain() {
        Engine::Mixture(mixture.clone().reordered(&groups.concat())?)
    } else {
        Engine::mixture(mixture.model.regroup(&groups)?)
    };

    let bags = model.read(sample)?;
    let distinct = Subset::distinct(&bags.corpus).shuffled_by_content(None);
    let profiles = Profile::all(engine.word_weights().view());
    let topics = describe(&slots, &profiles, &distinct, &model.lexicon)?;
    // What a later version wrote about topics goes by their ids, which have all changed.
    let carried = Carried::default();
    let mut finished =
        Model { engine, taxonomy: Taxonomy::new(topics, 0), carried, ..model.clone() };
    finished.taught.values_mut().for_each(|id| *id = new_ids[id]);

    let groups = model.taxonomy.groups().len();
    let wanted = (groups > 0).then_some(Groups::Count(groups));
    finished.taxonomy.find_groups(&finished.engine.likeness()?, wanted)?;
    let labels = assign(&finished.engine, &bags, &finished.taught_rows(&bags), |index| {
        TopicId(index as u32)
    })?;
    if let Some(share) = model.off_topic() {
        finished.measure_matches(&bags, &labels, distinct.ids(), share);
    }
    let quotes = intake_of(model, sample)?.quotes;
    let texts = labelled(&quotes, &labels.assignments);
    finished.taxonomy.name_new(&texts, &model.lexicon, &model.update.words.ignore);
    Ok(finished)
}

fn intake_of(model: &Model, batch: &Batch<'_>) -> Result<Intake, Error> {
    let mut intake = model.intake(u64::MAX);
    intake.require(model.plan_for(batch, batch.own_embedder())?.0);
    intake.add(batch)?;
    Ok(intake)
}

fn mixture(model: &Model) -> Result<&Mixture, Error> {
    if model.taught_texts() > 0 {
        let action = "take passes in parts once it has been taught";
        return Err(Error::Unsupported { method: model.method, action });
    }
    unsplit_mixture(model)
}

fn unsplit_mixture(model: &Model) -> Result<&Mixture, Error> {
    model.require_no_encoder()?;
    let mixture = model.engine.as_mixture(model.method, "be fitted in parts")?;
    if !mixture.splits.is_empty() {
        let action = "be fitted in parts once it has been split";
        return Err(Error::Unsupported { method: model.method, action });
    }
    Ok(mixture)
}

/// `values` as so many `rows`, each as wide as the `centroids`.
fn matrix<'a>(
    values: &'a [f32],
    rows: usize,
    centroids: &Centroids,
) -> Result<ArrayView2<'a, f32>, Error> {
    let (value, allowed) = (values.len() as f64, "what the model's embeddings make");
    ArrayView2::from_shape((rows, centroids.mean().len()), values).map_err(|_| Error::Parameter {
        name: "the numbers in the vectors",
        value,
        allowed,
    })
}

fn require_topics(counts: &Counts, topics: usize) -> Result<(), Error> {
    if counts.documents.len() == topics {
        return Ok(());
    }
    let allowed = "the same for all counts and their model";
    Err(Error::Parameter { name: "topics", value: counts.documents.len() as f64, allowed })
}

//! What a pass counts, and the model that follows from it.

use dmm_cvb::Centroids;
use serde::{Deserialize, Serialize};
use tersely_corpus::WordId;

use super::checks::{matrix, untaught_mixture};
use crate::base::Error;
use crate::learn::Engine;
use crate::model::Model;

/// Smoothing leaves a trace of most words in most topics. Such traces would be nearly all of what
/// travels, and move few labels.
const NEGLIGIBLE: f32 = 0.05;

/// The expected counts of one part or more.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    documents: Vec<f32>,
    /// Ordered by word and topic.
    entries: Vec<(WordId, usize, f32)>,
    /// Those of the topics' embeddings, row after row.
    sums: Vec<f32>,
}

impl Counts {
    pub(super) fn of(counted: &dmm_cvb::Model) -> Self {
        let mut sums = Vec::new();
        if let Some(centroids) = counted.centroids() {
            sums.extend(centroids.sums().iter().copied());
        }
        let entries = counted.entries().filter(|&(.., count)| count >= NEGLIGIBLE).collect();
        Self { documents: counted.document_counts().to_vec(), entries, sums }
    }

    /// The counts of both. Sums of floats depend on their order, so keep that fixed.
    ///
    /// # Errors
    /// If they are of different numbers of topics.
    pub fn plus(mut self, other: &Self) -> Result<Self, Error> {
        require_topics(other, self.documents.len())?;
        add_to(&mut self.documents, &other.documents);
        add_to(&mut self.sums, &other.sums);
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

/// The model with `counts` in place of its own.
///
/// # Errors
/// If the model is sparse or needs an encoder, or the counts are another model's.
pub fn advance(model: &Model, counts: &Counts) -> Result<Model, Error> {
    let mixture = untaught_mixture(model)?;
    let own = &mixture.model;
    require_topics(counts, own.topic_count())?;
    let words = model.vocabulary().len();
    let entries = counts.entries.iter().copied();
    let mut next =
        dmm_cvb::Model::from_counts(own.prior(), own.beta(), &counts.documents, words, entries)?;
    if let Some(old) = own.centroids() {
        let sums = matrix(&counts.sums, own.topic_count(), old)?;
        next = next.with_centroids(Centroids::new(old.mean(), sums, old.kappa())?)?;
    }
    Ok(Model { engine: Engine::Mixture(mixture.continued(next)?), ..model.clone() })
}

fn add_to(sums: &mut [f32], values: &[f32]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value;
    }
}

fn require_topics(counts: &Counts, topics: usize) -> Result<(), Error> {
    if counts.documents.len() == topics {
        return Ok(());
    }
    let allowed = "the same for all counts and their model";
    Err(Error::Parameter { name: "topics", value: counts.documents.len() as f64, allowed })
}

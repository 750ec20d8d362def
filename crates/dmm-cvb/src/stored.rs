//! Serde. What is read goes through the same checks as what is built.

use ndarray::ArrayView2;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::params::Priors;
use crate::{
    Centroids, Dmm, DmmBuilder, Model, Online, OnlineBuilder, Schedule, Smoothing, WordId,
};

/// Implements both traits through a list of the fields, and a check of what was read.
macro_rules! settings {
    ($type:ident as $name:literal { $($field:ident: $kind:ty),+ }, $check:expr) => {
        const _: () = {
            #[derive(Serialize, Deserialize)]
            #[serde(remote = $name, rename = $name, deny_unknown_fields)]
            struct Fields { $($field: $kind),+ }

            impl Serialize for $type {
                fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    Fields::serialize(self, serializer)
                }
            }

            impl<'de> Deserialize<'de> for $type {
                fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    Fields::deserialize(deserializer).and_then(|read| $check(read).build().map_err(D::Error::custom))
                }
            }
        };
    };
}

settings!(Dmm as "Dmm" { topics: usize, priors: Priors, max_iterations: usize, tolerance: f64, seed: u64 }, DmmBuilder);
settings!(Smoothing as "Smoothing" { rho: f64, steps: usize, lambda: Option<f64> }, Smoothing::to_builder);
settings!(
    Online as "Online" {
        topics: usize, priors: Priors, batch_size: usize, passes: usize, schedule: Schedule,
        update_neighbors: bool, seed: u64
    },
    OnlineBuilder
);

#[derive(Serialize, Deserialize)]
struct Parts {
    priors: Priors,
    documents: Vec<f32>,
    /// For each word, its topics with their counts.
    words: Vec<Vec<(usize, f32)>>,
    /// The mean, the sums row by row, and κ.
    centroids: Option<(Vec<f32>, Vec<f32>, f64)>,
}

impl Serialize for Model {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut words = vec![Vec::new(); self.vocabulary_size()];
        self.entries().for_each(|(word, topic, count)| words[word as usize].push((topic, count)));
        let centroids = self
            .centroids()
            .map(|own| (own.mean().to_vec(), own.sums().iter().copied().collect(), own.kappa()));
        Parts { priors: self.priors, documents: self.document_counts().to_vec(), words, centroids }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Model {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Parts { priors, documents, words, centroids } = Parts::deserialize(deserializer)?;
        let entries = words.iter().zip(0..).flat_map(|(counts, word): (_, WordId)| {
            counts.iter().map(move |&(topic, count)| (word, topic, count))
        });
        let model = Self::from_counts(priors.topic, priors.beta, &documents, words.len(), entries)
            .map_err(D::Error::custom)?;
        let Some((mean, sums, kappa)) = centroids else { return Ok(model) };
        let sums = ArrayView2::from_shape((documents.len(), mean.len()), &sums)
            .map_err(D::Error::custom)?;
        Centroids::new(&mean, sums, kappa)
            .and_then(|centroids| model.with_centroids(centroids))
            .map_err(D::Error::custom)
    }
}

#[cfg(test)]
#[test]
fn all_come_back_equal_and_checked() {
    type All = (Dmm, Smoothing, Online, Model);
    let corpus = crate::Corpus::from_dense(ndarray::array![[2, 1], [0, 3]].view()).unwrap();
    let embeddings = crate::Embeddings::new(ndarray::Array2::eye(2).view(), 3.0).unwrap();
    let dmm = Dmm::builder(2).max_iterations(7777).build().unwrap();
    let model = dmm.trainer(&corpus).embeddings(&embeddings).fit().unwrap().into_model();
    let all: All = (dmm, Smoothing::paper(), Online::builder(3).build().unwrap(), model);
    let json = serde_json::to_string(&all).unwrap();
    assert_eq!(serde_json::from_str::<All>(&json).unwrap(), all);
    assert!(serde_json::from_str::<All>(&json.replace(":7777", ":0")).is_err());
}

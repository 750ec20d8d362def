//! Serde. What is read goes through the same checks as what is built.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Bstc, Model, Start, Variant, WordId};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Bstc", deny_unknown_fields)]
struct Settings {
    variant: Variant,
    topics: usize,
    start: Start,
    seed: u64,
    max_iterations: usize,
    tolerance: f64,
    keywords: usize,
    keyword_weight: f64,
    code_scale: f64,
    dictionary_scale: f64,
    code_penalty: f64,
    coupling: f64,
    word_penalty: f64,
}

impl Serialize for Bstc {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Settings::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Bstc {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Settings::deserialize(deserializer)?.checked().map_err(D::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
struct Parts {
    settings: Bstc,
    idf: Vec<f64>,
    scales: Vec<f64>,
    entries: Vec<(WordId, usize, f64)>,
}

impl Serialize for Model {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (idf, scales) = (self.idf().to_vec(), self.scales().to_vec());
        Parts { settings: self.settings(), idf, scales, entries: self.entries().collect() }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Model {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Parts { settings, idf, scales, entries } = Parts::deserialize(deserializer)?;
        Self::from_parts(settings, idf, scales, entries).map_err(D::Error::custom)
    }
}

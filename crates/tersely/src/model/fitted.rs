//! What a model holds.

use std::collections::BTreeMap;

use serde_json::Value;
use tersely_corpus::Vocabulary;
use tersely_corpus::clean::Cleaner;

use super::carried::Carried;
use super::threshold::Routing;
use crate::base::{Method, TopicId};
use crate::dataset::Lexicon;
use crate::embed::Meaning;
use crate::learn::Engine;
use crate::settings::UpdateConfig;
use crate::topics::{Taxonomy, Topic};

/// Fitted topics, with everything needed to label new texts. It holds no input text but the phrases that
/// name its topics, each of which several rows share, up to ten words of a text whose copies fill much of a topic,
/// and a hash of each text that it was taught.
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    pub(crate) method: Method,
    /// The settings that the user chose, only to show them.
    pub(crate) chosen: BTreeMap<String, Value>,
    pub(crate) text_columns: Vec<String>,
    pub(crate) update: UpdateConfig,
    pub(crate) lexicon: Lexicon,
    pub(crate) meaning: Option<Meaning>,
    pub(crate) engine: Engine,
    pub(crate) taxonomy: Taxonomy,
    /// The topic of each taught text, under its digest.
    pub(crate) taught: BTreeMap<u64, TopicId>,
    pub(crate) routing: Option<Routing>,
    pub(crate) is_edited: bool,
    pub(crate) carried: Carried,
}

impl Model {
    /// The method that fitted it.
    pub fn method(&self) -> Method {
        self.method
    }

    /// Its topics and groups, as one value.
    pub fn taxonomy(&self) -> &Taxonomy {
        &self.taxonomy
    }

    /// The topics, in the order of their ids.
    pub fn topics(&self) -> &[Topic] {
        self.taxonomy.topics()
    }

    /// The topic with this id.
    pub fn topic(&self, id: TopicId) -> Option<&Topic> {
        self.taxonomy.topic(id)
    }

    /// Whether it holds work that a new fit would lose: an edit, a lesson or an update.
    pub fn is_edited(&self) -> bool {
        self.is_edited
    }

    /// The distinct texts whose topics it was [given](crate::Batch::known). Each keeps its topic, in any case and spacing.
    pub fn taught_texts(&self) -> usize {
        self.taught.len()
    }

    /// Whether its [confidence](crate::Assignment::confidence) has been fitted to the chance of being right. That takes
    /// twenty known rows or more that were not picked for being wrong.
    pub fn is_calibrated(&self) -> bool {
        matches!(&self.engine, Engine::Mixture(mixture) if mixture.correction.is_some())
    }

    /// The words that it knows.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.lexicon.vocabulary
    }

    /// The code of the main language whose stop words it picked, unless it was given a list.
    pub fn language(&self) -> Option<&str> {
        self.languages().first().map(String::as_str)
    }

    /// That language, and then the others whose stop words it picked.
    pub fn languages(&self) -> &[String] {
        &self.lexicon.rules.saved().languages
    }

    /// The columns of a table that its texts came from, if its fit [was told](crate::Fit::set_text_columns).
    pub fn text_columns(&self) -> &[String] {
        &self.text_columns
    }

    /// What cleans each text before it is split into words, as in the fit.
    pub fn cleaner(&self) -> &Cleaner {
        &self.lexicon.rules.splitter.cleaner
    }
}

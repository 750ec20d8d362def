//! What a model holds.

use std::collections::BTreeMap;

use serde_json::Value;
use tersely_corpus::Vocabulary;
use tersely_corpus::clean::Cleaner;

use super::carried::Carried;
use crate::base::{Error, Method, TopicId};
use crate::dataset::Lexicon;
use crate::embed::Meaning;
use crate::learn::Engine;
use crate::settings::UpdateConfig;
use crate::topics::{Taxonomy, Topic, Tree};

/// Fitted topics, with everything needed to label new texts. It holds no input text but the phrases that
/// name its topics, each of which several rows share.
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

    /// The topics of each of `groups` groups, the largest group first, whatever [groups](Taxonomy::groups) the fit made. There
    /// is at least one, and at most one for each topic. Each lies within one group of any coarser cut.
    ///
    /// # Errors
    /// If the model was saved without its tree, and its counts are too large to grow one.
    pub fn cut(&self, groups: usize) -> Result<Vec<Vec<TopicId>>, Error> {
        let Taxonomy { topics, tree, .. } = &self.taxonomy;
        if tree.is_empty() {
            return Ok(Tree::grow(topics, &self.engine.likeness()?)?.cut(topics, groups));
        }
        Ok(tree.cut(topics, groups))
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

//! The JSON part of a model's file, as format 2 has it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tersely_corpus::Vocabulary;
use tersely_corpus::clean::Step;

use super::arrays::{Arrays, Place};
use super::counts::Extent;
use super::engine::Layout;
use super::meaning::{Embedding, KINDS};
use super::teaching::take_taught;
use super::text::Text;
use crate::base::{FormatError, GroupId, Method};
use crate::learn::Engine;
use crate::model::{Carried, Model, Routing};
use crate::settings::UpdateConfig;
use crate::text::RULES;
use crate::topics::{Former, Group, Taxonomy, Topic, Tree};

/// Ids stay below this, so that an update cannot run out of them.
const ID_LIMIT: u32 = 1 << 31;

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    /// The features that a reader must know. This version writes none.
    pub(super) needs: Vec<String>,
    pub(super) method: Method,
    pub(super) text: Text,
    pub(super) words: Vocabulary,
    pub(super) engine: Layout,
    pub(super) embedder: Option<Embedding>,
    pub(super) taxonomy: Topics,
    pub(super) update: UpdateConfig,
    pub(super) chosen: BTreeMap<String, Value>,
    #[serde(default)]
    pub(super) text_columns: Vec<String>,
    #[serde(default)]
    pub(super) taught_texts: usize,
    #[serde(default)]
    pub(super) routing: Option<Routing>,
    #[serde(default)]
    pub(super) is_edited: bool,
    pub(super) arrays: Vec<Place>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Topics {
    pub(super) next_id: u32,
    pub(super) topics: Vec<StoredTopic>,
    #[serde(default)]
    pub(super) groups: Vec<Group>,
    #[serde(default)]
    pub(super) next_group: u32,
    #[serde(default)]
    pub(super) tree: Tree,
    #[serde(default)]
    pub(super) former: Vec<Former>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredTopic {
    #[serde(flatten)]
    pub(super) topic: Topic,
    pub(super) components: Vec<usize>,
}

/// The first thing in a header that only a later version knows. Such a thing may change what the
/// other keys hold, so look for it before reading them.
pub(super) fn later_feature(header: &Value) -> Option<String> {
    let shown = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    if let Some(feature) = header["needs"].get(0) {
        return Some(shown(feature));
    }
    if let Some(rules) = header["text"]["rules"].as_u64().filter(|&rules| rules > RULES.into()) {
        return Some(format!("text rules {rules}"));
    }
    let mut steps = header["text"]["cleaning"].as_array().into_iter().flatten();
    if let Some(step) = steps.find(|step| step.as_str().and_then(Step::named).is_none()) {
        return Some(format!("the cleaning step {}", shown(step)));
    }
    let kind = header["embedder"]["kind"].as_str().filter(|kind| !KINDS.contains(kind));
    kind.map(|kind| format!("{kind} embeddings"))
}

impl Header {
    pub(super) fn of(model: &Model, arrays: &Arrays<'_>) -> Self {
        let stored = |(topic, components): (&Topic, Vec<usize>)| StoredTopic {
            topic: topic.clone(),
            components,
        };
        let topics = model.topics().iter().zip(model.engine.components()).map(stored).collect();
        Self {
            needs: Vec::new(),
            method: model.method,
            text: Text::of(&model.lexicon),
            words: model.lexicon.vocabulary.clone(),
            engine: Layout::of(&model.engine),
            embedder: model.meaning.as_ref().map(Embedding::of),
            taxonomy: Topics {
                next_id: model.taxonomy.next_id,
                topics,
                groups: model.taxonomy.groups.clone(),
                next_group: model.taxonomy.next_group,
                tree: model.taxonomy.tree.clone(),
                former: model.taxonomy.former.clone(),
            },
            update: model.update.clone(),
            chosen: model.chosen.clone(),
            text_columns: model.text_columns.clone(),
            taught_texts: model.taught.len(),
            routing: model.routing.clone(),
            is_edited: model.is_edited,
            arrays: arrays.places(),
        }
    }

    /// Checks that the parts belong together. The arrays that it does not know are carried along.
    pub(super) fn into_model(self, mut arrays: Arrays<'_>) -> Result<Model, FormatError> {
        self.update.validate().map_err(FormatError::invalid)?;
        let lexicon = self.text.into_lexicon(self.words)?;
        let meaning = self.embedder.map(|embedding| embedding.read(&mut arrays)).transpose()?;
        let (taxonomy, components) = self.taxonomy.into_parts()?;

        let extent = Extent {
            words: lexicon.vocabulary.len(),
            components,
            width: meaning.as_ref().map(|meaning| meaning.kind.width),
        };
        let engine = self.engine.read(&extent, &mut arrays)?;
        let suits_method = self.method.is_sparse() == matches!(engine, Engine::Sparse { .. });
        FormatError::require(suits_method, "the method does not match the counts")?;

        let taught = take_taught(&mut arrays, self.taught_texts, &taxonomy)?;
        FormatError::require(
            self.routing.iter().all(Routing::is_valid),
            "the routing is out of range",
        )?;

        let unknown_arrays = arrays.0.into_iter().map(|array| array.into_owned()).collect();
        Ok(Model {
            method: self.method,
            chosen: self.chosen,
            text_columns: self.text_columns,
            update: self.update,
            lexicon,
            meaning,
            engine,
            taxonomy,
            taught,
            routing: self.routing,
            is_edited: self.is_edited,
            carried: Carried { arrays: unknown_arrays, ..Carried::default() },
        })
    }
}

impl Topics {
    /// The taxonomy, and the components of each topic.
    fn into_parts(self) -> Result<(Taxonomy, Vec<Vec<usize>>), FormatError> {
        let mut topics = Vec::new();
        let mut components = Vec::new();
        for stored in self.topics {
            topics.push(stored.topic);
            components.push(stored.components);
        }
        let is_ordered = topics.is_sorted_by(|first, second| first.id < second.id);
        FormatError::require(is_ordered, "the topics are out of order")?;
        let is_next = topics.last().is_some_and(|last| last.id.0 < self.next_id);
        FormatError::require(is_next && self.next_id < ID_LIMIT, "the ids are out of range")?;
        let Self { next_id, groups, tree, former, .. } = self;
        FormatError::require(
            tree.is_empty() || tree.spans(&topics),
            "the tree does not join the topics",
        )?;
        FormatError::require(
            are_groups_of(&groups, &topics),
            "the groups do not match the topics",
        )?;
        let after_last_group = groups.last().map_or(0, |last| last.id.0.saturating_add(1));
        let next_group = self.next_group.max(after_last_group);
        FormatError::require(next_group < ID_LIMIT, "the ids are out of range")?;
        Ok((Taxonomy { topics, next_id, groups, next_group, tree, former }, components))
    }
}

/// Whether `groups` are those that the topics name, in order; or there are none, and no topic names any.
fn are_groups_of(groups: &[Group], topics: &[Topic]) -> bool {
    let named: BTreeSet<Option<GroupId>> = topics.iter().map(Topic::group).collect();
    if groups.is_empty() {
        return named == BTreeSet::from([None]);
    }
    groups.iter().map(|group| Some(group.id)).eq(named)
}

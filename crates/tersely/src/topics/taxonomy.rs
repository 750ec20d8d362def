//! All the topics of a model.

use super::profile::Profile;
use super::topic::Topic;
use crate::base::{Error, TopicId};
use crate::dataset::Lexicon;

const MAX_NAME_CHARACTERS: usize = 200;

/// The topics of a [`Model`](crate::Model), apart from the counts that label texts.
#[derive(Debug, Clone, PartialEq)]
pub struct Taxonomy {
    /// In the order of their ids, which is also the engine's.
    pub(crate) topics: Vec<Topic>,
    /// One more than the highest id that a topic ever had.
    pub(crate) next_id: u32,
}

impl Taxonomy {
    /// `topics` in the order of their ids. The ids below `used_ids` are never given out again.
    pub(crate) fn new(topics: Vec<Topic>, used_ids: u32) -> Self {
        let after_last = topics.last().map_or(0, |last| last.id.0 + 1);
        Self { topics, next_id: after_last.max(used_ids) }
    }

    /// The topics, in the order of their ids.
    pub fn topics(&self) -> &[Topic] {
        &self.topics
    }

    /// The topic with this id.
    pub fn topic(&self, id: TopicId) -> Option<&Topic> {
        self.index_of(id).map(|index| &self.topics[index])
    }

    pub(crate) fn index_of(&self, id: TopicId) -> Option<usize> {
        self.topics.binary_search_by_key(&id, Topic::id).ok()
    }

    /// The index of a topic that a caller has named.
    pub(crate) fn require(&self, id: TopicId) -> Result<usize, Error> {
        self.index_of(id).ok_or(Error::UnknownTopic { id })
    }

    pub(crate) fn rename(&mut self, id: TopicId, name: &str) -> Result<(), Error> {
        let index = self.require(id)?;
        let name = name.trim();
        if !(1..=MAX_NAME_CHARACTERS).contains(&name.chars().count()) {
            return Err(Error::BadName);
        }
        self.topics[index].rename(name);
        Ok(())
    }

    /// The index of each topic that a merge names, once each.
    pub(crate) fn parts_of_merge(&self, ids: &[TopicId]) -> Result<Vec<usize>, Error> {
        let mut parts = Vec::new();
        for &id in ids {
            let index = self.require(id)?;
            if !parts.contains(&index) {
                parts.push(index);
            }
        }
        if parts.len() < 2 { Err(Error::NothingToMerge) } else { Ok(parts) }
    }

    /// Puts one topic in place of `parts`. `profiles` are those of the topics that are left.
    pub(crate) fn merge(&mut self, parts: &[usize], profiles: &[Profile], lexicon: &Lexicon) {
        let parts: Vec<Topic> = parts.iter().map(|&index| self.topics[index].clone()).collect();
        let (kept, gone) = (&parts[0], &parts[1..]);
        self.topics.retain(|topic| gone.iter().all(|other| other.id != topic.id));

        let index = self.topics.partition_point(|topic| topic.id < kept.id);
        let mut merged = profiles[index].topic(kept.id, &lexicon.vocabulary);
        parts.iter().for_each(|part| merged.add_rows_of(part));
        merged.name_after_keywords(lexicon);
        merged.parent = kept.parent;
        if let Some(name) = parts.iter().find_map(Topic::given_name) {
            merged.rename(name);
        }
        self.topics[index] = merged;
    }
}

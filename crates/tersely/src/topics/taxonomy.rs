//! All the topics of a model.

use std::cmp::Reverse;

use super::group::Group;
use super::profile::Profile;
use super::topic::{Former, KEYWORDS, Topic};
use super::tree::{Tree, rows_of};
use crate::base::{Error, GroupId, TopicId};
use crate::dataset::Lexicon;

const MAX_NAME_CHARACTERS: usize = 200;

/// The topics and groups of a [`Model`](crate::Model), apart from the counts that label texts.
#[derive(Debug, Clone, PartialEq)]
pub struct Taxonomy {
    /// In the order of their ids, which is also the engine's.
    pub(crate) topics: Vec<Topic>,
    /// One more than the highest id that a topic ever had.
    pub(crate) next_id: u32,
    /// In the order of their ids. Either every topic has a group, or there are none.
    pub(crate) groups: Vec<Group>,
    /// One more than the highest id that a group ever had.
    pub(crate) next_group: u32,
    pub(crate) tree: Tree,
    pub(crate) former: Vec<Former>,
}

impl Taxonomy {
    /// `topics` in the order of their ids. The ids below `used_ids` are never given out again.
    pub(crate) fn new(topics: Vec<Topic>, used_ids: u32) -> Self {
        let after_last = topics.last().map_or(0, |last| last.id.0 + 1);
        Self {
            topics,
            next_id: after_last.max(used_ids),
            groups: Vec::new(),
            next_group: 0,
            tree: Tree::default(),
            former: Vec::new(),
        }
    }

    /// The topics, in the order of their ids.
    pub fn topics(&self) -> &[Topic] {
        &self.topics
    }

    /// The topic with this id.
    pub fn topic(&self, id: TopicId) -> Option<&Topic> {
        self.index_of(id).map(|index| &self.topics[index])
    }

    /// The groups, in the order of their ids. A model of few topics may have none.
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// The group with this id.
    pub fn group(&self, id: GroupId) -> Option<&Group> {
        self.index_of_group(id).map(|index| &self.groups[index])
    }

    /// The topics of a group, the largest first.
    pub fn topics_in(&self, group: GroupId) -> Vec<&Topic> {
        let mut members: Vec<&Topic> =
            self.topics.iter().filter(|topic| topic.group == Some(group)).collect();
        members.sort_by_key(|topic| Reverse(topic.size));
        members
    }

    /// The rows of a group, without those of its [dropped](Topic::is_dropped) topics.
    pub fn size_of(&self, group: GroupId) -> u64 {
        rows_of(self.topics_in(group).into_iter().filter(|topic| !topic.is_dropped))
    }

    /// The first keyword of each topic in a group, then the second, and so on.
    pub(crate) fn keywords_of(&self, group: GroupId) -> Vec<String> {
        let members = self.topics_in(group);
        let mut keywords = Vec::new();
        for rank in 0..KEYWORDS {
            for word in members.iter().filter_map(|topic| topic.keywords.get(rank)) {
                if keywords.len() < KEYWORDS && !keywords.contains(word) {
                    keywords.push(word.clone());
                }
            }
        }
        keywords
    }

    /// The names of the topics, and then of the groups.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.topics.iter().map(Topic::name).chain(self.groups.iter().map(Group::name))
    }

    /// Those of the names that a user gave.
    pub(crate) fn given_names(&self) -> impl Iterator<Item = &str> {
        let of_groups = self.groups.iter().filter(|group| group.is_named).map(Group::name);
        self.topics.iter().filter_map(Topic::given_name).chain(of_groups)
    }

    pub(crate) fn index_of_group(&self, id: GroupId) -> Option<usize> {
        self.groups.binary_search_by_key(&id, Group::id).ok()
    }

    pub(crate) fn index_of(&self, id: TopicId) -> Option<usize> {
        // Until a topic goes, ids are indices.
        let is_index = self.topics.get(id.0 as usize).is_some_and(|topic| topic.id == id);
        if is_index {
            Some(id.0 as usize)
        } else {
            self.topics.binary_search_by_key(&id, Topic::id).ok()
        }
    }

    /// The index of a topic that a caller has named.
    pub(crate) fn require(&self, id: TopicId) -> Result<usize, Error> {
        self.index_of(id).ok_or(Error::UnknownTopic { id })
    }

    pub(crate) fn rename(&mut self, id: TopicId, name: &str) -> Result<(), Error> {
        let index = self.require(id)?;
        let name = checked_name(name)?;
        self.remember(index, Some(id));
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
        let heir = self.topics[parts[0]].id;
        for &index in parts {
            self.remember(index, Some(heir));
        }
        let parts: Vec<Topic> = parts.iter().map(|&index| self.topics[index].clone()).collect();
        let kept = &parts[0];
        let gone = &parts[1..];
        self.topics.retain(|topic| gone.iter().all(|other| other.id != topic.id));

        let index = self.topics.partition_point(|topic| topic.id < kept.id);
        let mut merged = profiles[index].topic(kept.id, &lexicon.vocabulary);
        for part in &parts {
            merged.add_rows_of(part);
        }
        merged.order_keywords(lexicon);
        merged.group = kept.group;
        merged.is_dropped = kept.is_dropped;
        // Of equally large parts this takes the first, where `max_by_key` would take the last.
        let largest = parts.iter().min_by_key(|part| Reverse(part.size)).unwrap_or(kept);
        merged.name.clone_from(&largest.name);
        if let Some(name) = parts.iter().find_map(Topic::given_name) {
            merged.rename(name);
        }
        self.topics[index] = merged;

        for topic in gone {
            self.tree.remove(topic.id);
        }
        self.drop_empty_groups();
    }

    /// Puts `parts`, whose ids are the next ones, in place of the topic at `index`.
    pub(crate) fn split(&mut self, index: usize, parts: Vec<Topic>) {
        self.remember(index, None);
        let has_tree = self.tree.spans(&self.topics);
        let whole = self.topics.remove(index);
        for part in parts {
            if has_tree {
                self.tree.add(part.id, whole.id);
            }
            self.next_id = part.id.0 + 1;
            self.topics.push(Topic { group: whole.group, is_dropped: whole.is_dropped, ..part });
        }
        self.tree.remove(whole.id);
    }
}

/// A name without the spaces around it, if it is neither blank nor too long.
pub(crate) fn checked_name(name: &str) -> Result<&str, Error> {
    let name = name.trim();
    let has_length = (1..=MAX_NAME_CHARACTERS).contains(&name.chars().count());
    if has_length { Ok(name) } else { Err(Error::BadName) }
}

//! The order in which a model's topics join into ever broader groups.

use std::collections::{BTreeMap, BTreeSet};

use dmm_cvb::{Likeness, TopicTree};
use serde::{Deserialize, Serialize};

use super::topic::Topic;
use crate::base::{Error, TopicId};

/// Each step puts the group of its second topic into that of its first, which then stands for both.
/// A model that was saved without a tree has no steps.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Tree {
    steps: Vec<(TopicId, TopicId)>,
}

impl Tree {
    /// `likeness` knows the topics by their positions.
    pub(crate) fn grow(topics: &[Topic], likeness: &Likeness) -> Result<Self, Error> {
        let sizes: Vec<u64> = topics.iter().map(Topic::size).collect();
        let tree = TopicTree::of_likeness(likeness, &sizes)?;
        let steps = tree.steps().iter().map(|&(kept, gone)| (topics[kept].id, topics[gone].id));
        Ok(Self { steps: steps.collect() })
    }

    pub(crate) fn steps(&self) -> &[(TopicId, TopicId)] {
        &self.steps
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// Whether it joins `topics`, and no others, into one group.
    pub(crate) fn spans(&self, topics: &[Topic]) -> bool {
        let mut left: BTreeSet<TopicId> = topics.iter().map(Topic::id).collect();
        let joins_two =
            |(kept, gone): &(TopicId, TopicId)| left.remove(gone) && left.contains(kept);
        self.steps.iter().all(joins_two) && left.len() == 1
    }

    /// The `topics` of each group once only `groups` are left. The groups go by their rows, the largest first.
    pub(crate) fn cut(&self, topics: &[Topic], groups: usize) -> Vec<Vec<TopicId>> {
        let mut members: BTreeMap<TopicId, Vec<&Topic>> =
            topics.iter().map(|topic| (topic.id, vec![topic])).collect();
        for (kept, gone) in self.steps.iter().take(topics.len().saturating_sub(groups)) {
            let moved = members.remove(gone).unwrap_or_default();
            members.entry(*kept).or_default().extend(moved);
        }
        let mut members: Vec<Vec<&Topic>> = members.into_values().collect();
        members.iter_mut().for_each(|group| group.sort_by_key(|topic| topic.id));
        members.sort_by_cached_key(|group| {
            (std::cmp::Reverse(rows_of(group.iter().copied())), group[0].id)
        });
        members.iter().map(|group| group.iter().map(|topic| topic.id).collect()).collect()
    }

    /// Adds a topic that is in one group with `sibling` at every cut but the finest.
    pub(super) fn add(&mut self, topic: TopicId, sibling: TopicId) {
        self.steps.insert(0, (sibling, topic));
    }

    /// Takes a topic out. The others join as they did.
    pub(super) fn remove(&mut self, topic: TopicId) {
        let is_first = |&(kept, gone): &(TopicId, TopicId)| kept == topic || gone == topic;
        let Some(first) = self.steps.iter().position(is_first) else { return };
        // If it stood for a group, the topic that joined it first takes its place.
        let (_, heir) = self.steps.remove(first);
        for (kept, gone) in &mut self.steps {
            for id in [kept, gone].into_iter().filter(|id| **id == topic) {
                *id = heir;
            }
        }
    }
}

/// The rows of all these topics.
pub(super) fn rows_of<'a>(topics: impl Iterator<Item = &'a Topic>) -> u64 {
    topics.map(Topic::size).fold(0, u64::saturating_add)
}

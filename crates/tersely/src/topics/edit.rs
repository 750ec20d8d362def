//! The changes that a user can make to topics.

use super::group::{Destination, Group, GroupId};
use super::taxonomy::Taxonomy;
use super::topic::Topic;
use crate::base::TopicId;

/// A change to a model's topics, for [`Model::apply`](crate::Model::apply).
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edit {
    /// As [`Model::rename`](crate::Model::rename).
    Rename {
        /// The topic.
        id: TopicId,
        /// Its new name.
        name: String,
    },
    /// As [`Model::merge`](crate::Model::merge).
    Merge {
        /// The topics. The first keeps its id.
        ids: Vec<TopicId>,
    },
    /// As [`Model::move_topic`](crate::Model::move_topic).
    Move {
        /// The topic.
        id: TopicId,
        /// Its new group.
        to: Destination,
    },
    /// As [`Model::drop_topic`](crate::Model::drop_topic).
    Drop {
        /// The topic.
        id: TopicId,
    },
    /// As [`Model::restore_topic`](crate::Model::restore_topic).
    Restore {
        /// The topic.
        id: TopicId,
    },
    /// As [`Model::revise`](crate::Model::revise).
    Revise {
        /// A line for each topic that is to change.
        topics: Vec<Revision>,
    },
}

/// What an edited table of topics says about one of them, for [`Model::revise`](crate::Model::revise).
#[derive(Debug, Clone, PartialEq, Eq)]
#[must_use]
pub struct Revision {
    pub(crate) id: TopicId,
    pub(crate) name: Option<String>,
    pub(crate) group: Option<Destination>,
}

impl Revision {
    /// One that changes nothing yet.
    pub fn of(id: TopicId) -> Self {
        Self { id, name: None, group: None }
    }

    /// The topic's name.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// The topic's group.
    pub fn group(self, group: impl Into<Option<Destination>>) -> Self {
        Self { group: group.into(), ..self }
    }

    /// The topic's group, from a table that has both its `id` and its `name`, of which a user changes only one. It is the name if
    /// that is not the present one in `taxonomy`, or else the id if that is not.
    pub fn changed_group(
        self,
        taxonomy: &Taxonomy,
        id: Option<GroupId>,
        name: Option<&str>,
    ) -> Self {
        let present =
            taxonomy.topic(self.id).and_then(Topic::group).and_then(|id| taxonomy.group(id));
        let name = name.filter(|&name| present.map(Group::name) != Some(name));
        let id = id.filter(|&id| present.map(Group::id) != Some(id));
        self.group(name.map(|name| Destination::Name(name.to_owned())).or(id.map(Destination::Id)))
    }
}

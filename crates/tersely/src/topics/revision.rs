//! A line of an edited table of topics.

use super::group::{Destination, Group};
use super::taxonomy::Taxonomy;
use super::topic::Topic;
use crate::base::{GroupId, TopicId};

/// What an edited table of topics says about one of them, for [`Model::apply`](crate::Model::apply).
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
        let present_id = taxonomy.topic(self.id).and_then(Topic::group);
        let present = present_id.and_then(|id| taxonomy.group(id));
        let new_name = name.filter(|&name| present.map(Group::name) != Some(name));
        let new_id = id.filter(|&id| present.map(Group::id) != Some(id));
        match new_name {
            Some(name) => self.group(Destination::Name(name.to_owned())),
            None => self.group(new_id.map(Destination::Id)),
        }
    }
}

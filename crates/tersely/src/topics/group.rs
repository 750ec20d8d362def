//! Groups of topics.

use serde::{Deserialize, Serialize};

use crate::base::GroupId;

/// A broad theme, made of [topics](crate::Taxonomy::topics_in). A row's group is that of its topic.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Group {
    pub(crate) id: GroupId,
    pub(crate) name: String,
    /// Whether a user gave the name.
    #[serde(default)]
    pub(crate) is_named: bool,
}

/// The group that a topic is to be [moved](crate::Model::move_topic) to.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Destination {
    /// This one, which must exist.
    Id(GroupId),
    /// The one of this name, whatever its case and spaces, or else a new one.
    Name(String),
}

impl Group {
    /// Its number.
    pub fn id(&self) -> GroupId {
        self.id
    }

    /// Its name, which is found as [a topic's](crate::Topic::name) is.
    pub fn name(&self) -> &str {
        &self.name
    }
}

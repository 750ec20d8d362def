//! The changes that a user can make to topics.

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
}

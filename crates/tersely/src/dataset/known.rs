//! What a caller knows about the topics of some rows.

use crate::base::TopicId;

/// The topic of one row, for [`Batch::known`](crate::Batch::known).
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Known {
    /// It is not known.
    #[default]
    Nothing,
    /// The topic of this name, whatever its case and spaces. A new name opens a topic, and a blank one says nothing.
    Name(String),
    /// This topic of the model that is taught.
    Topic(TopicId),
}

impl Known {
    pub(super) fn says_something(&self) -> bool {
        match self {
            Self::Nothing => false,
            Self::Name(name) => !name.trim().is_empty(),
            Self::Topic(_) => true,
        }
    }
}

impl From<&str> for Known {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl From<&String> for Known {
    fn from(name: &String) -> Self {
        Self::Name(name.clone())
    }
}

impl From<String> for Known {
    fn from(name: String) -> Self {
        Self::Name(name)
    }
}

impl From<TopicId> for Known {
    fn from(id: TopicId) -> Self {
        Self::Topic(id)
    }
}

impl<T: Into<Self>> From<Option<T>> for Known {
    fn from(known: Option<T>) -> Self {
        known.map_or(Self::Nothing, Into::into)
    }
}

//! Topics as a user knows them: ids, names, words and sizes.

mod copies;
mod describe;
mod edit;
mod group;
mod grouping;
mod naming;
mod profile;
mod taxonomy;
mod topic;
mod tree;

pub(crate) use copies::Copies;
pub(crate) use describe::{Origin, Slot, describe};
pub use edit::Edit;
pub use group::{Group, GroupId};
pub(crate) use naming::TakenNames;
pub(crate) use profile::Profile;
pub use taxonomy::Taxonomy;
pub(crate) use taxonomy::checked_name;
pub use topic::Topic;
pub(crate) use tree::Tree;

//! Topics as a user knows them: ids, names, words and sizes.

mod copies;
mod describe;
mod edit;
mod profile;
mod taxonomy;
mod topic;

pub(crate) use copies::Copies;
pub(crate) use describe::{Origin, Slot, describe};
pub use edit::Edit;
pub(crate) use profile::Profile;
pub use taxonomy::Taxonomy;
pub use topic::Topic;

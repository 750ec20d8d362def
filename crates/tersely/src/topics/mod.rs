//! Topics as a user knows them: ids, names, words and sizes.

mod copies;
mod describe;
mod former;
mod group;
mod grouping;
mod moving;
mod naming;
mod profile;
mod quoting;
mod revision;
mod taxonomy;
mod topic;
mod tree;

pub(crate) use copies::Copies;
pub(crate) use describe::{Origin, Slot, describe};
pub use group::{Destination, Group};
pub(crate) use naming::TakenNames;
pub(crate) use profile::Profile;
pub use revision::Revision;
pub use taxonomy::Taxonomy;
pub(crate) use taxonomy::checked_name;
pub(crate) use topic::Former;
pub use topic::Topic;
pub(crate) use tree::Tree;

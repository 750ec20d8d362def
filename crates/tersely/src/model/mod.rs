//! A fitted model: labelling rows with it, and editing it.

mod assignment;
mod carried;
mod census;
mod editing;
mod encoding;
mod examples;
mod exploring;
mod fitted;
mod labelling;
mod numbering;
mod predict;
mod renaming;
mod routing;
mod threshold;

pub use assignment::{Assignment, Flag, Status};
pub(crate) use carried::{Array, Carried};
pub(crate) use census::Census;
pub(crate) use examples::{examples, put_first};
pub use fitted::Model;
pub(crate) use labelling::{Labels, assign};
pub(crate) use numbering::{Numbered, number_by_size, repinned};
pub use renaming::{NameRequest, Subject};
pub(crate) use threshold::Routing;

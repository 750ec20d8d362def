//! A fitted model: labelling rows with it, and editing it.

mod assignment;
mod carried;
mod editing;
mod examples;
mod fitted;
mod labelling;
mod numbering;
mod predict;

pub use assignment::{Assignment, Status};
pub(crate) use carried::{Array, Carried};
pub(crate) use examples::examples;
pub use fitted::Model;
pub(crate) use labelling::assign;
pub(crate) use numbering::{Numbered, number_by_size};

//! From bags of words to counts: the algorithm crates behind one face.

mod choosing;
mod divide;
mod engine;
mod excerpt;
mod first_fit;
mod lesson;
mod memory;
mod mixture;
mod splits;
mod summary;
mod teach;
mod update;

pub(crate) use divide::divide;
pub(crate) use engine::Engine;
pub(crate) use first_fit::first_fit;
pub(crate) use lesson::{Learned, Lesson, Pin};
pub(crate) use memory::require_memory_for_embeddings;
pub(crate) use mixture::{Mixture, Split};
pub use summary::Summary;
pub(crate) use teach::{Pins, teach};
pub(crate) use update::update;

//! From bags of words to counts: the algorithm crates behind one face.

mod engine;
mod first_fit;
mod lesson;
mod memory;
mod mixture;
mod summary;
mod update;

pub(crate) use engine::Engine;
pub(crate) use first_fit::first_fit;
pub(crate) use lesson::{Learned, Lesson};
pub(crate) use memory::require_memory_for_embeddings;
pub(crate) use mixture::Mixture;
pub use summary::Summary;
pub(crate) use update::update;

//! Sentence embeddings: who makes them, and whether they suit a model.

mod embedded;
mod embedder;
mod kind;

pub(crate) use embedded::Embedded;
pub use embedder::Embedder;
pub(crate) use kind::{EmbeddingKind, EncoderId, require_embeddings};

//! Sentence embeddings: who makes them, and whether they suit a model.

mod embedded;
mod embedder;
mod kind;
mod meaning;
#[cfg(feature = "encoder")]
mod places;
#[cfg_attr(not(feature = "encoder"), path = "no_encoder.rs")]
mod pretrained;
mod sampling;
mod texts;

pub(crate) use embedded::Embedded;
pub use embedder::Embedder;
pub(crate) use kind::{EmbeddingKind, EncoderId, require_embeddings};
pub(crate) use meaning::{Maker, Meaning};
pub(crate) use pretrained::open_for_fit;
pub(crate) use sampling::{SAMPLE_TEXTS, learn_token_vectors};
pub(crate) use texts::{embed_texts, width_of};

/// The name that leaves the choice of an encoder to Tersely.
pub(crate) const AUTO: &str = "auto";

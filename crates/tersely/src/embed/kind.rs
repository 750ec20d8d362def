//! What embeddings must have in common to be compared.

use serde::{Deserialize, Serialize};

use super::embedder::Embedder;
use crate::base::Error;

/// The model that made some embeddings.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct EncoderId {
    pub(crate) name: String,
    pub(crate) fingerprint: String,
}

impl EncoderId {
    pub(crate) fn of(embedder: &dyn Embedder) -> Self {
        Self { name: embedder.name().to_owned(), fingerprint: embedder.fingerprint().to_owned() }
    }
}

/// The width of some embeddings, and where they came from if that is known.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct EmbeddingKind {
    pub(crate) width: usize,
    pub(crate) encoder: Option<EncoderId>,
}

impl EmbeddingKind {
    /// Refuses an embedder other than the one that made these. It need not show its width for that.
    pub(crate) fn require_maker(&self, embedder: &dyn Embedder) -> Result<(), Error> {
        let given = Self { width: self.width, encoder: Some(EncoderId::of(embedder)) };
        require_embeddings(Some(self), Some(&given))
    }

    /// An encoder's name is only for messages, and may differ.
    fn key(&self) -> (usize, Option<&str>) {
        let fingerprint = self.encoder.as_ref().map(|encoder| encoder.fingerprint.as_str());
        (self.width, fingerprint)
    }
}

impl std::fmt::Display for EmbeddingKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.encoder {
            Some(EncoderId { name, fingerprint }) => {
                write!(
                    f,
                    "embeddings from the encoder {name} ({fingerprint}, width {})",
                    self.width
                )
            }
            None => write!(f, "your own embeddings of width {}", self.width),
        }
    }
}

/// Refuses embeddings other than those `needed`.
pub(crate) fn require_embeddings(
    needed: Option<&EmbeddingKind>,
    given: Option<&EmbeddingKind>,
) -> Result<(), Error> {
    if needed.map(EmbeddingKind::key) == given.map(EmbeddingKind::key) {
        Ok(())
    } else {
        Err(Error::WrongEmbeddings { needed: show(needed), given: show(given) })
    }
}

fn show(kind: Option<&EmbeddingKind>) -> String {
    kind.map_or("no embeddings".to_owned(), EmbeddingKind::to_string)
}

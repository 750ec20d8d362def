//! The embeddings of some rows.

use ndarray::{ArrayView1, CowArray, Ix2};

use super::kind::{EmbeddingKind, EncoderId};
use crate::base::Error;

/// A vector for each row, given by the caller or made by an embedder.
pub(crate) struct Embedded<'a> {
    pub(crate) vectors: CowArray<'a, f32, Ix2>,
    pub(crate) kind: EmbeddingKind,
}

impl<'a> Embedded<'a> {
    pub(crate) fn new(vectors: CowArray<'a, f32, Ix2>, encoder: Option<EncoderId>) -> Self {
        let kind = EmbeddingKind { width: vectors.ncols(), encoder };
        Self { vectors, kind }
    }

    /// Checks that each of `rows` rows has a usable vector. `before` rows came before them.
    pub(crate) fn check(&self, rows: usize, before: usize) -> Result<(), Error> {
        if self.vectors.nrows() != rows {
            return Err(Error::EmbeddingCount { embeddings: self.vectors.nrows(), rows });
        }
        if self.kind.width == 0 {
            let allowed = "at least one number wide";
            return Err(Error::Parameter { name: "embeddings", value: 0.0, allowed });
        }
        let is_broken = |row: ArrayView1<'_, f32>| row.iter().any(|value| !value.is_finite());
        match self.vectors.rows().into_iter().position(is_broken) {
            Some(index) => Err(Error::NonFiniteEmbedding { row: before + index + 1 }),
            None => Ok(()),
        }
    }
}

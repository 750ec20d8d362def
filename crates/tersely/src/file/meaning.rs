//! The part of a model's file that says where embeddings come from.

use std::sync::Arc;

use ndarray::Array2;
use serde::{Deserialize, Serialize};
use tersely_corpus::{TokenVectors, Vocabulary};

use super::arrays::Arrays;
use crate::base::FormatError;
use crate::embed::{EmbeddingKind, EncoderId, Meaning};

const LENGTHS: &str = "vectors.lengths";
const TOKENS: &str = "vectors.tokens";
const VALUES: &str = "vectors.values";

/// The values of `kind` that this version knows.
pub(super) const KINDS: [&str; 3] = ["given", "encoder", "stored"];

#[derive(Serialize, Deserialize)]
pub(super) struct Embedding {
    #[serde(flatten)]
    source: Source,
    width: usize,
    #[serde(default)]
    places_any_text: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Source {
    Given,
    Encoder { name: String, fingerprint: String },
    Stored { name: String, fingerprint: String, tokens: usize },
}

impl Embedding {
    pub(super) fn of(meaning: &Meaning) -> Self {
        let source = match (meaning.kind.encoder.clone(), &meaning.stored) {
            (None, _) => Source::Given,
            (Some(EncoderId { name, fingerprint }), None) => Source::Encoder { name, fingerprint },
            (Some(EncoderId { name, fingerprint }), Some(stored)) => {
                Source::Stored { name, fingerprint, tokens: stored.tokens().len() }
            }
        };
        Self { source, width: meaning.kind.width, places_any_text: meaning.places_any_text }
    }

    /// That of a model of format 1, in which only a known word gave a row a topic.
    pub(super) fn of_first_format(kind: EmbeddingKind) -> Self {
        Self { places_any_text: false, ..Self::of(&Meaning::new(kind)) }
    }

    /// Takes any stored vectors out of `arrays`.
    pub(super) fn read(self, arrays: &mut Arrays<'_>) -> Result<Meaning, FormatError> {
        let (encoder, stored) = match self.source {
            Source::Given => (None, None),
            Source::Encoder { name, fingerprint } => (Some(EncoderId { name, fingerprint }), None),
            Source::Stored { name, fingerprint, tokens } => (
                Some(EncoderId { name, fingerprint }),
                Some(take_vectors(arrays, tokens, self.width)?),
            ),
        };
        let mut meaning = Meaning::new(EmbeddingKind { width: self.width, encoder });
        meaning.places_any_text = self.places_any_text;
        meaning.stored = stored.map(Arc::new);
        Ok(meaning)
    }
}

pub(super) fn push_vectors(arrays: &mut Arrays<'_>, stored: &TokenVectors) {
    let (tokens, values) = (stored.tokens(), stored.values());
    let spelling: Vec<u8> = tokens.iter().flat_map(str::bytes).collect();
    arrays.push(LENGTHS, &[tokens.len()], tokens.iter().map(|token| token.len() as u8));
    arrays.push(TOKENS, &[spelling.len()], spelling);
    arrays.push(VALUES, values.shape(), values.iter().copied());
}

fn take_vectors(
    arrays: &mut Arrays<'_>,
    count: usize,
    width: usize,
) -> Result<TokenVectors, FormatError> {
    let lengths: Vec<u8> = arrays.take(LENGTHS, &[count])?;
    let spelling: Vec<u8> =
        arrays.take(TOKENS, &[lengths.iter().copied().map(usize::from).sum()])?;
    let values: Vec<i8> = arrays.take(VALUES, &[count, width])?;

    let mut tokens = Vocabulary::new();
    let mut rest = &spelling[..];
    for length in lengths {
        let token;
        (token, rest) = rest.split_at(length.into());
        tokens
            .insert(str::from_utf8(token).map_err(FormatError::invalid)?)
            .map_err(FormatError::invalid)?;
    }
    let values = Array2::from_shape_vec((count, width), values).map_err(FormatError::invalid)?;
    TokenVectors::new(tokens, values).map_err(FormatError::invalid)
}

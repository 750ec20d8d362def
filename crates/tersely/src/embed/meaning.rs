//! What a model with embeddings knows about them.

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock};

use tersely_corpus::TokenVectors;

use super::AUTO;
use super::embedder::Embedder;
use super::kind::EmbeddingKind;
use super::pretrained::{find_for_model, open_for_model};
use crate::base::{Error, OnDownload};

#[derive(Clone)]
pub(crate) struct Meaning {
    pub(crate) kind: EmbeddingKind,
    /// Whether a row with no known word gets a topic by its embedding. In format 1 it did not.
    pub(crate) places_any_text: bool,
    /// Vectors for tokens, which take the encoder's place.
    pub(crate) stored: Option<Arc<TokenVectors>>,
    /// The encoder, once it has been needed. Copies of a model share it. It never changes, so a panic cannot break it.
    loaded: Arc<AssertUnwindSafe<OnceLock<Box<dyn Embedder + Send>>>>,
}

/// What makes the embeddings of rows that bring none.
#[derive(Clone, Copy)]
pub(crate) enum Maker<'a> {
    /// From their cleaned texts.
    Embedder(&'a dyn Embedder),
    /// From their words.
    Stored(&'a TokenVectors),
}

impl Meaning {
    pub(crate) fn new(kind: EmbeddingKind) -> Self {
        Self { kind, places_any_text: true, stored: None, loaded: Arc::default() }
    }

    /// The stored vectors, or else the caller's `embedder`, or else the encoder if it is on this machine.
    pub(crate) fn maker<'a>(
        &'a self,
        embedder: Option<&'a dyn Embedder>,
    ) -> Result<Maker<'a>, Error> {
        embedder.map_or(Ok(()), |embedder| self.kind.require_maker(embedder))?;
        match (&self.stored, embedder) {
            (Some(stored), _) => Ok(Maker::Stored(stored)),
            (None, Some(embedder)) => Ok(Maker::Embedder(embedder)),
            (None, None) => self.find()?.map(Maker::Embedder).ok_or_else(|| self.absent()),
        }
    }

    /// The encoder, if it is on this machine.
    pub(crate) fn find(&self) -> Result<Option<&dyn Embedder>, Error> {
        if let (None, Some(own)) = (self.loaded.get(), &self.kind.encoder)
            && let Some(found) = find_for_model(&self.kind, own)?
        {
            self.loaded.get_or_init(|| found);
        }
        Ok(self.loaded.get().map(|loaded| &**loaded as &dyn Embedder))
    }

    /// Loads the encoder that the user calls `name`, which allows a download.
    pub(crate) fn load(&self, name: &str, on_download: &mut OnDownload<'_>) -> Result<(), Error> {
        let Some(own) = &self.kind.encoder else {
            return Err(self.refusal(&format!("the encoder {name}")));
        };
        let name = match name {
            AUTO if matches!(self.find(), Ok(Some(_))) => return Ok(()),
            // A name with no owner is that of a folder, and no download would bring it.
            AUTO if !own.name.contains('/') => return Err(self.absent()),
            AUTO => &own.name,
            given => given,
        };
        let opened = open_for_model(&self.kind, own, name, on_download)?;
        self.loaded.get_or_init(|| opened);
        Ok(())
    }

    fn absent(&self) -> Error {
        self.refusal(match self.kind.encoder {
            Some(_) => {
                "none, and that encoder is not on this machine; load it by its name or its folder, or hand over your own again"
            }
            None => "no embeddings",
        })
    }

    fn refusal(&self, given: &str) -> Error {
        Error::WrongEmbeddings { needed: self.kind.to_string(), given: given.to_owned() }
    }
}

/// Whether the encoder has been loaded makes no difference.
impl PartialEq for Meaning {
    fn eq(&self, other: &Self) -> bool {
        let Self { kind, places_any_text, stored, loaded: _ } = self;
        (kind, places_any_text, stored) == (&other.kind, &other.places_any_text, &other.stored)
    }
}

impl std::fmt::Debug for Meaning {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Meaning").field("kind", &self.kind).finish_non_exhaustive()
    }
}

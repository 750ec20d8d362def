//! How a model comes by the embeddings of new rows.

use std::ops::ControlFlow;

use ndarray::Array2;

use super::fitted::Model;
use crate::base::Error;
use crate::dataset::{Batch, Needs};
use crate::embed::{Embedder, Maker, require_embeddings};
use crate::settings::Encode;

impl Model {
    /// The name of the encoder or embedder that it was fitted with.
    pub fn encoder(&self) -> Option<&str> {
        Some(&self.meaning.as_ref()?.kind.encoder.as_ref()?.name)
    }

    /// The fingerprint of that encoder, for [`Batch::encoder`].
    pub fn encoder_fingerprint(&self) -> Option<&str> {
        Some(&self.meaning.as_ref()?.kind.encoder.as_ref()?.fingerprint)
    }

    /// The embeddings that it labels `batch` by, if it uses any. Keep them, and the encoder need not read those rows again.
    ///
    /// # Errors
    /// As [`predict_batch`](Self::predict_batch).
    pub fn embeddings(&self, batch: &Batch<'_>) -> Result<Option<Array2<f32>>, Error> {
        Ok(self.read(batch)?.vectors.map(|vectors| vectors.into_owned()))
    }

    /// What its [encoder](Self::encoder) read in the fit, if it had one.
    pub fn encode(&self) -> Option<Encode> {
        let has_stored_vectors = self.meaning.as_ref()?.stored.is_some();
        self.encoder().map(|_| if has_stored_vectors { Encode::Sample } else { Encode::All })
    }

    /// Whether it needs an encoder that is not on this machine. One that is there is loaded now.
    ///
    /// # Errors
    /// If what is there under the encoder's name is damaged, or has changed since the fit.
    pub fn lacks_encoder(&self) -> Result<bool, Error> {
        match &self.meaning {
            Some(meaning) if self.encode() == Some(Encode::All) => Ok(meaning.find()?.is_none()),
            _ => Ok(false),
        }
    }

    /// Loads its encoder from a folder, or by a name on Hugging Face; `auto` is the name that it remembers.
    ///
    /// A model finds an encoder on this machine by itself, so this is for one that has moved or must be
    /// downloaded. `on_download` is that of [`Trainer::on_download`](crate::Trainer::on_download). A model with
    /// stored vectors loads nothing.
    ///
    /// # Errors
    /// If the encoder cannot be had, or is not that of the fit.
    pub fn load_encoder(
        &self,
        name: &str,
        mut on_download: impl FnMut(&str, u64, Option<u64>) -> ControlFlow<()> + Send,
    ) -> Result<(), Error> {
        match &self.meaning {
            None => Err(no_embeddings_needed(name)),
            Some(meaning) if meaning.stored.is_some() => Ok(()),
            Some(meaning) => meaning.load(name, &mut on_download),
        }
    }

    /// What rows like those of `batch` must come with, and what makes their embeddings if they bring none.
    pub(crate) fn plan_for<'a>(
        &'a self,
        batch: &Batch<'_>,
        embedder: Option<&'a dyn Embedder>,
    ) -> Result<(Needs, Option<Maker<'a>>), Error> {
        let analyzer = self.lexicon.rules.saved().analyzer.clone();
        let (embeddings, maker) = match (&self.meaning, embedder) {
            (None, None) => (None, None),
            (None, Some(embedder)) => return Err(no_embeddings_needed(embedder.name())),
            (Some(meaning), None)
                if meaning.stored.is_none() && (batch.has_embeddings() || !batch.has_texts()) =>
            {
                (Some(meaning.kind.clone()), None)
            }
            (Some(meaning), _) => (None, Some(meaning.maker(embedder)?)),
        };
        Ok((Needs { analyzer, embeddings }, maker))
    }

    /// Refuses a model with embeddings that it cannot make from stored vectors.
    pub(crate) fn require_no_encoder(&self) -> Result<(), Error> {
        let without_stored = self.meaning.as_ref().filter(|meaning| meaning.stored.is_none());
        require_embeddings(without_stored.map(|meaning| &meaning.kind), None)
    }
}

fn no_embeddings_needed(encoder: &str) -> Error {
    Error::WrongEmbeddings {
        needed: "no embeddings".into(),
        given: format!("the encoder {encoder}"),
    }
}

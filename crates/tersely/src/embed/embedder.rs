//! Whatever turns texts into vectors.

use ndarray::Array2;

use crate::base::Error;

/// Turns texts into embeddings, for [`Batch::embedder`](crate::Batch::embedder) and
/// [`Trainer::embedder`](crate::Trainer::embedder). With the feature `encoder`, the built-in encoder is one.
///
/// It gets the texts cleaned, and no blank one. A text's vector must not depend on the others.
pub trait Embedder: Sync {
    /// Differs between any two embedders whose vectors cannot be compared. A model saves it, and
    /// refuses every other.
    fn fingerprint(&self) -> &str;

    /// A row for each text. Every call gives the same width, also one with no text.
    ///
    /// # Errors
    /// A failure of your own is an [`Error::Embedding`].
    fn embed(&self, texts: &[&str]) -> Result<Array2<f32>, Error>;

    /// What messages call it.
    fn name(&self) -> &str {
        self.fingerprint()
    }

    /// Words that it knows, the commonest first. A fit of a [sample](crate::Encode::Sample) stores vectors
    /// for these as well as for the words of its texts, so that its model can read new words.
    fn words(&self) -> Box<dyn Iterator<Item = String> + '_> {
        Box::new(std::iter::empty())
    }
}

#[cfg(feature = "encoder")]
impl Embedder for tersely_encoder::Encoder {
    fn fingerprint(&self) -> &str {
        self.fingerprint()
    }

    fn embed(&self, texts: &[&str]) -> Result<Array2<f32>, Error> {
        self.encode(texts).map_err(|error| Error::Embedding { source: error.into() })
    }

    fn words(&self) -> Box<dyn Iterator<Item = String> + '_> {
        Box::new(self.words())
    }
}

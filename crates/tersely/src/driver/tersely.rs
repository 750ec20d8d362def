//! Where a first fit begins.

use super::fit::Fit;
use super::start::Start;
use super::trainer::Trainer;
use crate::base::Error;
use crate::dataset::Batch;
use crate::settings::{Builder, Config};

/// Checked settings, ready to fit any number of corpora.
#[derive(Debug, Clone)]
pub struct Tersely {
    config: Config,
}

impl Builder {
    /// Checks the settings.
    ///
    /// # Errors
    /// Names the first that is missing, out of range, or of no use to the method.
    pub fn build(self) -> Result<Tersely, Error> {
        Ok(Tersely { config: Config::new(self)? })
    }
}

impl Tersely {
    /// Settings with nothing chosen yet.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Finds the topics of `texts`.
    ///
    /// # Errors
    /// As [`Trainer::add`] and [`Trainer::fit`].
    pub fn fit(&self, texts: &[impl AsRef<str>]) -> Result<Fit, Error> {
        self.fit_batch(&Batch::texts(texts))
    }

    /// The same for tokens, counts, or rows with embeddings.
    ///
    /// # Errors
    /// As [`Trainer::add`] and [`Trainer::fit`].
    pub fn fit_batch(&self, batch: &Batch<'_>) -> Result<Fit, Error> {
        self.trainer().with_batch(batch)?.fit()
    }

    /// Prepares a fit that takes its texts batch by batch, and can report progress.
    pub fn trainer(&self) -> Trainer<'_> {
        Trainer::new(Start::Settings(&self.config))
    }
}

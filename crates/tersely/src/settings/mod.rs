//! Settings as a user gives them, and as the pipeline needs them.

mod builder;
mod choices;
mod resolve;
mod update;
mod validate;

pub use builder::Builder;
pub use choices::{GraphKind, Method, Preset, Prior, Search, StopWords, WordCost};
pub(crate) use resolve::tuned_beta;
pub(crate) use update::{GraphConfig, UpdateConfig, WordLimits};

use crate::trainer::Start;
use crate::{Batch, Error, Fit, Trainer};

/// Checked settings, ready to fit any number of corpora.
#[derive(Debug, Clone)]
pub struct Tersely {
    pub(crate) settings: Builder,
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
        let mut trainer = self.trainer();
        trainer.add(batch)?;
        trainer.fit()
    }

    /// Prepares a fit that takes its texts batch by batch, and can report progress.
    pub fn trainer(&self) -> Trainer<'_> {
        Trainer::new(Start::Settings(&self.settings))
    }
}

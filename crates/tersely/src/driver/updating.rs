//! Where an update begins.

use super::fit::Fit;
use super::start::Start;
use super::trainer::Trainer;
use crate::base::Error;
use crate::dataset::Batch;
use crate::model::Model;

impl Model {
    /// A model that has also learned from `texts`; see [`updater`](Self::updater).
    ///
    /// # Errors
    /// As [`updater`](Self::updater), [`Trainer::add`] and [`Trainer::fit`].
    pub fn update(&self, texts: &[impl AsRef<str>]) -> Result<Fit, Error> {
        let mut updater = self.updater()?;
        updater.add(&Batch::texts(texts))?;
        updater.fit()
    }

    /// Prepares to learn from more rows. Topics keep their ids and names, new words are learned, and a
    /// group of rows that fits no topic [opens one](crate::Summary::opened).
    ///
    /// # Errors
    /// If the method is sparse.
    pub fn updater(&self) -> Result<Trainer<'_>, Error> {
        self.engine.as_mixture(self.method, "be updated")?;
        Ok(Trainer::new(Start::Model(self)))
    }
}

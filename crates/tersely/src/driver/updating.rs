//! Where an update, a lesson or a recount begins.

use super::fit::Fit;
use super::start::{Start, Task};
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
    /// group of rows that fits no topic [opens one](crate::Summary::opened). Any other
    /// [off-topic](crate::Flag::OffTopic) row is labelled, but adds nothing to the topics.
    ///
    /// # Errors
    /// If the method is sparse.
    pub fn updater(&self) -> Result<Trainer<'_>, Error> {
        self.engine.as_mixture(self.method, "be updated")?;
        Ok(Trainer::new(Start::Model(self, Task::Update)))
    }

    /// A model that has been taught the [known](Batch::known) rows of `batch`; see [`teacher`](Self::teacher).
    ///
    /// ```
    /// use tersely::{Batch, Tersely};
    ///
    /// let texts = ["paper jam", "paper tray", "login failed", "login expired", "toner low"];
    /// let model = Tersely::builder().topics(2).build()?.fit(&texts)?.into_model();
    /// let taught = model.teach(&Batch::texts(&texts).known(["", "", "", "", "Supplies"]))?;
    ///
    /// assert_eq!(taught.model().topics()[2].name(), "Supplies");
    /// assert_eq!(taught.summary().moved, 0);
    /// # Ok::<(), tersely::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`teacher`](Self::teacher), [`Trainer::add`] and [`Trainer::fit`]; or if no row is known, or an id is not the model's.
    pub fn teach(&self, batch: &Batch<'_>) -> Result<Fit, Error> {
        self.teacher()?.with_batch(batch)?.fit()
    }

    /// Prepares to learn from rows whose topics are [known](Batch::known). Topics keep their ids and names, a new name opens
    /// one, and a taught text keeps its topic from then on.
    ///
    /// Add the rows that the model has learned from as well: the lesson spreads to those that are like the known ones, and
    /// the [summary](crate::Summary::moved) says how many moved. Sizes change by those moves alone.
    ///
    /// # Errors
    /// If the method is sparse.
    pub fn teacher(&self) -> Result<Trainer<'_>, Error> {
        self.engine.as_mixture(self.method, "be taught")?;
        Ok(Trainer::new(Start::Model(self, Task::Teach)))
    }

    /// Prepares to label rows and learn nothing. The model of the result gives the same labels, and has the sizes of just
    /// those rows. Use it for fresh sizes and examples after edits and updates.
    pub fn recounter(&self) -> Trainer<'_> {
        Trainer::new(Start::Model(self, Task::Recount))
    }
}

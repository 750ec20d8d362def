//! What a model says about new rows.

use ndarray::Array2;

use super::assignment::Assignment;
use super::fitted::Model;
use super::labelling::assign;
use crate::base::Error;
use crate::dataset::{Bags, Batch, Intake, Needs};

impl Model {
    /// Labels each text. A text's label does not depend on the others.
    ///
    /// # Errors
    /// If a text is longer than 16 MiB, or the model needs embeddings or an analyzer.
    pub fn predict(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Assignment>, Error> {
        self.predict_batch(&Batch::texts(texts))
    }

    /// The same for tokens, counts, or rows with embeddings.
    ///
    /// # Errors
    /// If a text is longer than 16 MiB, or the embeddings or the analyzer are not those of the fit.
    pub fn predict_batch(&self, batch: &Batch<'_>) -> Result<Vec<Assignment>, Error> {
        assign(&self.engine, &self.read(batch)?, |index| self.topics()[index].id())
    }

    /// Rows × [topics](Self::topics): the probability of each. A row with no known word gets what the
    /// model expects before reading one.
    ///
    /// A [merged](Self::merge) topic has the sum of its parts. Where that would pass the row's own
    /// topic, it is held just below, and the row is scaled to sum 1 again. So the largest is always
    /// the row's topic, and is its confidence.
    ///
    /// # Errors
    /// As [`predict_batch`](Self::predict_batch), or if the method is sparse.
    pub fn probabilities(&self, batch: &Batch<'_>) -> Result<Array2<f32>, Error> {
        let mixture = self.engine.as_mixture(self.method, "give probabilities")?;
        let bags = self.read(batch)?;
        mixture.probabilities(&bags.corpus, bags.vectors())
    }

    /// Rows × [topics](Self::topics), as input for a classifier: the sparse codes, or a mixture's
    /// [SW features](dmm_cvb::Model::sw_features).
    ///
    /// # Errors
    /// As [`predict_batch`](Self::predict_batch).
    pub fn features(&self, batch: &Batch<'_>) -> Result<Array2<f32>, Error> {
        self.engine.features(&self.read(batch)?.corpus)
    }

    /// What rows must come with.
    pub(crate) fn needs(&self) -> Needs {
        let analyzer = self.lexicon.rules.saved().analyzer.clone();
        Needs { analyzer, embeddings: self.embeddings.clone() }
    }

    /// An intake for rows that it is to learn from.
    pub(crate) fn intake(&self, memory_limit: u64) -> Intake {
        Intake::for_model(memory_limit, self.lexicon.rules.splitter.clone(), self.needs())
    }

    pub(crate) fn read<'a>(&self, batch: &Batch<'a>) -> Result<Bags<'a>, Error> {
        self.lexicon.read(batch, &self.needs())
    }
}

//! What a model says about new rows.

use ndarray::Array2;
use tersely_corpus::clean::Removals;

use super::assignment::Assignment;
use super::fitted::Model;
use super::labelling::assign;
use crate::base::Error;
use crate::dataset::{Bags, Batch, Intake};
use crate::learn::Pin;

impl Model {
    /// Labels each text. A text's label does not depend on the others.
    ///
    /// # Errors
    /// If a text is longer than 16 MiB, or the model needs embeddings, an analyzer, or an encoder that is not on this machine.
    pub fn predict(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Assignment>, Error> {
        self.predict_batch(&Batch::texts(texts))
    }

    /// The same for tokens, counts, or rows with embeddings.
    ///
    /// # Errors
    /// If a text is longer than 16 MiB, or the embeddings or the analyzer are not those of the fit.
    pub fn predict_batch(&self, batch: &Batch<'_>) -> Result<Vec<Assignment>, Error> {
        self.label(&self.read(batch)?)
    }

    /// The same, and it counts what cleaning takes out of the texts in `removals`.
    ///
    /// # Errors
    /// As [`predict_batch`](Self::predict_batch).
    pub fn predict_counting(
        &self,
        batch: &Batch<'_>,
        removals: &mut Removals,
    ) -> Result<Vec<Assignment>, Error> {
        let bags = self.read(batch)?;
        let changed: Vec<&str> = bags.changed.iter().filter_map(|&row| batch.text(row)).collect();
        removals.add_texts(self.cleaner(), &changed);
        self.label(&bags)
    }

    /// Rows × [topics](Self::topics): the probability of each. A row with no known word and no embedding gets what the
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
        let mut probabilities = mixture.probabilities(&bags.corpus, bags.vectors())?;
        for (row, topic) in self.taught_rows(&bags) {
            probabilities.row_mut(row as usize).fill(0.0);
            probabilities[(row as usize, topic)] = 1.0;
        }
        Ok(probabilities)
    }

    /// Rows × [topics](Self::topics), as input for a classifier: the sparse codes, or a mixture's
    /// [SW features](dmm_cvb::Model::sw_features).
    ///
    /// # Errors
    /// As [`predict_batch`](Self::predict_batch).
    pub fn features(&self, batch: &Batch<'_>) -> Result<Array2<f32>, Error> {
        self.engine.features(&self.read(batch)?.corpus)
    }

    pub(crate) fn label(&self, bags: &Bags<'_>) -> Result<Vec<Assignment>, Error> {
        let id_of = |index: usize| self.topics()[index].id();
        self.route(bags, assign(&self.engine, bags, &self.taught_rows(bags), id_of)?)
    }

    /// The rows that it was taught, each with the index of its topic.
    pub(crate) fn taught_rows(&self, bags: &Bags<'_>) -> Vec<Pin> {
        let pin = |(row, digest)| Some((row, self.taxonomy.index_of(*self.taught.get(digest)?)?));
        (0..).zip(&bags.digests).filter_map(pin).collect()
    }

    /// An intake for rows that it is to learn from.
    pub(crate) fn intake(&self, memory_limit: u64) -> Intake {
        Intake::new(memory_limit, self.lexicon.rules.splitter.clone())
    }

    pub(crate) fn read<'a>(&self, batch: &Batch<'a>) -> Result<Bags<'a>, Error> {
        let (needs, maker) = self.plan_for(batch, batch.own_embedder())?;
        let places_any_text = self.meaning.as_ref().is_some_and(|meaning| meaning.places_any_text);
        let bags = self.lexicon.read(batch, &needs, maker)?;
        let digests = if self.taught.is_empty() { Vec::new() } else { batch.digests() };
        Ok(Bags { places_any_text, digests, ..bags })
    }
}

use std::collections::BTreeMap;

use ndarray::Array2;
use serde_json::Value;

use crate::batch::EmbeddingKind;
use crate::carried::Carried;
use crate::engine::Engine;
use crate::lexicon::{Bags, Lexicon};
use crate::settings::UpdateConfig;
use crate::trainer::Start;
use crate::{Assignment, Batch, Error, Fit, Method, Topic, TopicId, Trainer};

/// Fitted topics, with everything needed to label new texts. It holds no input text.
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    pub(crate) method: Method,
    /// The settings that the user chose, only to show them.
    pub(crate) chosen: BTreeMap<String, Value>,
    pub(crate) update: UpdateConfig,
    pub(crate) lexicon: Lexicon,
    pub(crate) embeddings: Option<EmbeddingKind>,
    pub(crate) engine: Engine,
    /// In the engine's order, which is also that of their ids.
    pub(crate) topics: Vec<Topic>,
    /// One more than the highest id that a topic ever had.
    pub(crate) next_id: u32,
    pub(crate) carried: Carried,
}

impl Model {
    /// The method that fitted it.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The topics, in the order of their ids.
    pub fn topics(&self) -> &[Topic] {
        &self.topics
    }

    /// The topic with this id.
    pub fn topic(&self, id: TopicId) -> Option<&Topic> {
        self.index_of(id).map(|index| &self.topics[index])
    }

    /// The words that it knows.
    pub fn vocabulary(&self) -> &crate::corpus::Vocabulary {
        &self.lexicon.vocabulary
    }

    /// The code of the language whose stop words it picked, unless it was given a list.
    pub fn language(&self) -> Option<&str> {
        self.lexicon.language.as_deref()
    }

    /// Labels each text. A text's label does not depend on the others.
    ///
    /// # Errors
    /// If a text is longer than 16 MiB, or the model needs embeddings.
    pub fn predict(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Assignment>, Error> {
        self.predict_batch(&Batch::texts(texts))
    }

    /// The same for tokens, counts, or rows with embeddings.
    ///
    /// # Errors
    /// If a text is longer than 16 MiB, or the embeddings are not of the kind that it was fitted with.
    pub fn predict_batch(&self, batch: &Batch<'_>) -> Result<Vec<Assignment>, Error> {
        self.engine.assign(&self.read(batch)?, |index| self.topics[index].id)
    }

    /// Rows × [topics](Self::topics): the probability of each. A row with no known word gets what the
    /// model expects before reading one.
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

    pub(crate) fn read<'a>(&self, batch: &Batch<'a>) -> Result<Bags<'a>, Error> {
        batch.check(self.embeddings.as_ref(), 0)?;
        self.lexicon.encode(batch)
    }

    pub(crate) fn index_of(&self, id: TopicId) -> Option<usize> {
        self.topics.binary_search_by_key(&id, Topic::id).ok()
    }
}

//! One face for every kind of fitted model. Topics here are dense indices.

use dmm_cvb::Likeness;
use ndarray::{Array2, Axis, CowArray, Ix2};
use tersely_corpus::Documents;

use super::mixture::Mixture;
use crate::base::{Error, Method};

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Engine {
    Mixture(Mixture),
    /// Coding depends on the order of the topics, so the model keeps its own and `order` lists them.
    Sparse {
        model: bstc::Model,
        order: Vec<usize>,
    },
}

impl Engine {
    pub(crate) fn sparse(model: bstc::Model) -> Self {
        Self::Sparse { order: (0..model.topic_count()).collect(), model }
    }

    pub(crate) fn mixture(model: dmm_cvb::Model) -> Self {
        Self::Mixture(Mixture::new(model))
    }

    /// The mixture, or the error that only a mixture can do `action`.
    pub(crate) fn as_mixture(
        &self,
        method: Method,
        action: &'static str,
    ) -> Result<&Mixture, Error> {
        match self {
            Self::Mixture(mixture) => Ok(mixture),
            Self::Sparse { .. } => Err(Error::Unsupported { method, action }),
        }
    }

    pub(crate) fn topic_count(&self) -> usize {
        match self {
            Self::Mixture(mixture) => mixture.topic_count(),
            Self::Sparse { order, .. } => order.len(),
        }
    }

    /// The components of each topic.
    pub(crate) fn components(&self) -> Vec<Vec<usize>> {
        match self {
            Self::Mixture(mixture) => mixture.components(),
            Self::Sparse { order, .. } => order.iter().map(|&component| vec![component]).collect(),
        }
    }

    /// Rows × topics: a mixture's SW features, or the sparse codes.
    pub(crate) fn features(&self, documents: &dyn Documents) -> Result<Array2<f32>, Error> {
        match self {
            Self::Mixture(mixture) => {
                let flat = mixture.flattened()?;
                Ok(flat.sum_by_topic(flat.model.sw_features(documents)?.view()))
            }
            Self::Sparse { model, order } => {
                let codes = model.encode(documents)?.to_dense();
                Ok(codes.mapv(|weight| weight as f32).select(Axis(1), order))
            }
        }
    }

    /// How alike the topics are: by their centroids if they have any, or else by their words.
    pub(crate) fn likeness(&self) -> Result<Likeness, Error> {
        if let Self::Mixture(mixture) = self
            && mixture.model.centroids().is_some()
        {
            let sums = mixture.models().filter_map(|model| Some(model.centroids()?.sums()));
            return Ok(Likeness::of_vectors(mixture.rows_by_topic(sums).view())?);
        }
        Ok(Likeness::of_words(self.word_weights().view())?)
    }

    /// Topics × words, in proportion to how much the topic uses the word.
    pub(crate) fn word_weights(&self) -> CowArray<'_, f32, Ix2> {
        match self {
            Self::Mixture(mixture) if mixture.is_plain() => mixture.model.word_counts().into(),
            Self::Mixture(mixture) => {
                mixture.rows_by_topic(mixture.models().map(dmm_cvb::Model::word_counts)).into()
            }
            Self::Sparse { model, order } => {
                let dictionary = model.dictionary().mapv(|weight| weight as f32);
                dictionary.select(Axis(0), order).into()
            }
        }
    }
}

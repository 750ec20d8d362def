//! Calibrated probabilities for a taught model.

use ndarray::{Array2, ArrayView2};
use tersely_corpus::validate;
use tersely_numerics::Rows;

use super::blend::{Blend, tame};
use super::linear::{Classifier, Features, embedding_of};
use crate::error::{require, require_length, require_topic};
use crate::{DocId, Documents, Embeddings, Error, Model};

const LARGEST_WEIGHT: f32 = 1e3;

/// What makes the posteriors of a taught [`Model`] more accurate, and calibrated.
///
/// A mixture learns from all documents, which is worth most while few are known. A [`Classifier`] learns from the known ones
/// alone, and wins where they are many or their topics uneven. Cross-validation has set how the two [`Blend`].
#[derive(Debug, Clone, PartialEq)]
pub struct Correction {
    pub(super) classifier: Classifier,
    pub(super) blend: Blend,
    pub(super) classes: Vec<Option<usize>>,
    pub(super) known: usize,
}

impl Correction {
    /// Rebuilds one from what its methods of the same names gave. With other `classes`, it suits a model whose topics
    /// were reordered or added to.
    ///
    /// # Errors
    /// If a class or a weight is out of range.
    pub fn new(
        classifier: Classifier,
        blend: Blend,
        classes: Vec<Option<usize>>,
        known: usize,
    ) -> Result<Self, Error> {
        for &class in classes.iter().flatten() {
            require_topic(class, classifier.class_count())?;
        }
        for weight in [blend.alone, blend.mixture, blend.classifier] {
            let is_valid = (0.0..=LARGEST_WEIGHT).contains(&weight);
            require(is_valid, "a weight of the blend", weight.into(), "from 0 to 1000")?;
        }
        Ok(Self { classifier, blend, classes, known })
    }

    /// What it learned from the known documents.
    pub fn classifier(&self) -> &Classifier {
        &self.classifier
    }

    /// How much that counts.
    pub fn blend(&self) -> Blend {
        self.blend
    }

    /// For each topic of the model, its class in the classifier. A free topic has none.
    pub fn classes(&self) -> &[Option<usize>] {
        &self.classes
    }

    /// The number of known documents that it learned from.
    pub fn known(&self) -> usize {
        self.known
    }

    /// Checks that it is one for a model of this shape.
    ///
    /// # Errors
    /// If `model` has other topics or embeddings.
    pub fn validate(&self, model: &Model) -> Result<(), Error> {
        require_length("the list of classes", self.classes.len(), model.topic_count())?;
        let width = model.centroids().map_or(0, |centroids| centroids.mean().len());
        require_length("each embedding", width, self.classifier.width())
    }

    /// Documents × topics: the corrected posteriors under `model`. If that has centroids, it needs the `vectors`, not centred.
    ///
    /// # Errors
    /// As [`validate`](Self::validate) and [`Model::predict_embedded`].
    pub fn posteriors(
        &self,
        model: &Model,
        documents: &dyn Documents,
        vectors: Option<ArrayView2<'_, f32>>,
    ) -> Result<Array2<f32>, Error> {
        self.validate(model)?;
        validate(documents)?;
        let embeddings = model.place_if_needed(documents, vectors)?;
        Ok(self.responsibilities(model, documents, embeddings.as_ref()).view().to_owned())
    }

    pub(super) fn responsibilities(
        &self,
        model: &Model,
        documents: &dyn Documents,
        embeddings: Option<&Embeddings>,
    ) -> Rows {
        let mut rows = model.responsibilities(documents, embeddings);
        let stride = Rows::stride_for(self.classifier.class_count());
        rows.update(
            || (Features::new(), vec![0.0; stride]),
            |(features, scores), id, row| {
                let bag = documents.document(id as DocId).below(model.vocabulary_size());
                self.classifier.read(bag, embedding_of(embeddings, id as DocId), features);
                self.classifier.score(features, scores);
                tame(row, self.classes.len(), bag);
                self.blend.apply(row, scores, &self.classes);
            },
        );
        rows
    }
}

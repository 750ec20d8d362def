//! The part of a model's file that comes from known rows.

use std::collections::BTreeMap;

use dmm_cvb::{Blend, Classifier, Correction};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::arrays::Arrays;
use crate::base::{FormatError, TopicId};
use crate::topics::Taxonomy;

const WORDS: &str = "correction.words";
const IDF: &str = "correction.idf";
const WEIGHTS: &str = "correction.weights";
const DIGESTS: &str = "taught.digests";
const TOPICS: &str = "taught.topics";

#[derive(Serialize, Deserialize)]
pub(super) struct CorrectionLayout {
    blend: Blend,
    classes: Vec<Option<usize>>,
    known: usize,
    words: usize,
    /// That of the weights.
    shape: [usize; 2],
}

impl CorrectionLayout {
    pub(super) fn of(correction: &Correction) -> Self {
        Self {
            blend: correction.blend(),
            classes: correction.classes().to_vec(),
            known: correction.known(),
            words: correction.classifier().words().len(),
            shape: correction.classifier().weights().dim().into(),
        }
    }

    /// Takes the correction of `model` out of `arrays`.
    pub(super) fn read(
        &self,
        model: &dmm_cvb::Model,
        arrays: &mut Arrays<'_>,
    ) -> Result<Correction, FormatError> {
        let words = arrays.take(WORDS, &[self.words])?;
        let idf = arrays.take(IDF, &[words.len() + 1])?;
        let weights = Array2::from_shape_vec(self.shape, arrays.take(WEIGHTS, &self.shape)?)
            .map_err(FormatError::invalid)?;
        let classifier =
            Classifier::new(words, idf, weights.view()).map_err(FormatError::invalid)?;
        let correction = Correction::new(classifier, self.blend, self.classes.clone(), self.known)
            .map_err(FormatError::invalid)?;
        correction.validate(model).map_err(FormatError::invalid)?;
        Ok(correction)
    }
}

pub(super) fn push_correction(arrays: &mut Arrays<'_>, correction: &Correction) {
    let classifier = correction.classifier();
    arrays.push(WORDS, &[classifier.words().len()], classifier.words().iter().copied());
    arrays.push(IDF, &[classifier.idf().len()], classifier.idf().iter().copied());
    arrays.push(WEIGHTS, classifier.weights().shape(), classifier.weights().iter().copied());
}

pub(super) fn push_taught(arrays: &mut Arrays<'_>, taught: &BTreeMap<u64, TopicId>) {
    if !taught.is_empty() {
        arrays.push(DIGESTS, &[taught.len()], taught.keys().copied());
        arrays.push(TOPICS, &[taught.len()], taught.values().map(|id| id.0));
    }
}

/// Takes the topics of `count` taught texts out of `arrays`.
pub(super) fn take_taught(
    arrays: &mut Arrays<'_>,
    count: usize,
    taxonomy: &Taxonomy,
) -> Result<BTreeMap<u64, TopicId>, FormatError> {
    if count == 0 {
        return Ok(BTreeMap::new());
    }
    let digests: Vec<u64> = arrays.take(DIGESTS, &[count])?;
    let topics: Vec<TopicId> = arrays.take(TOPICS, &[count])?.into_iter().map(TopicId).collect();
    let all_exist = topics.iter().all(|&id| taxonomy.topic(id).is_some());
    FormatError::require(all_exist, "a taught text has no topic")?;
    Ok(digests.into_iter().zip(topics).collect())
}

//! What a first fit, or one that goes on from a model, hands to the rest of the pipeline.

use crate::learn::{Pin, Summary};
use crate::model::{Assignment, Labels, Model};

/// Labelling and describing are the two steps of [`Stage::Label`].
pub(super) const LABEL_STEPS: usize = 2;

/// A model whose new topics have no names yet, and what it made of the rows.
pub(super) struct Draft {
    pub(super) model: Model,
    pub(super) labels: Labels,
    /// The labels of the model that it went on from, if those were needed.
    pub(super) before: Option<Vec<Assignment>>,
    /// The known rows and the disputed ones, by the present indices of the topics.
    pub(super) known: Vec<Pin>,
    pub(super) disputed: Vec<Pin>,
    pub(super) examples: Vec<Vec<usize>>,
    pub(super) copies: Vec<Option<u64>>,
    pub(super) summary: Summary,
    /// The share of rows to flag, if these rows are to set how well one must match.
    pub(super) off_topic: Option<f64>,
}

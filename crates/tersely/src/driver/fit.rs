//! What a fit gives back.

use ndarray::{Array2, ArrayView2};

use crate::base::{Notice, TopicId};
use crate::learn::Summary;
use crate::model::{Assignment, Model};

/// A model, and what it made of the rows that it has just learned from.
#[derive(Debug, Clone)]
pub struct Fit {
    pub(super) model: Model,
    pub(super) assignments: Vec<Assignment>,
    pub(super) examples: Vec<Vec<usize>>,
    pub(super) copies: Vec<Option<u64>>,
    pub(super) embeddings: Option<Array2<f32>>,
    pub(super) notices: Vec<Notice>,
    pub(super) summary: Summary,
}

impl Fit {
    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Has the model remember the columns of a table that its texts came from.
    pub fn set_text_columns(&mut self, names: Vec<String>) {
        self.model.text_columns = names;
    }

    /// The model, freeing the rest.
    pub fn into_model(self) -> Model {
        self.model
    }

    /// One assignment for each row, in order.
    pub fn assignments(&self) -> &[Assignment] {
        &self.assignments
    }

    /// The positions, from 0, of a topic's most typical distinct texts, most typical first.
    pub fn examples(&self, topic: TopicId) -> &[usize] {
        self.model.taxonomy.index_of(topic).map_or(&[], |index| &self.examples[index])
    }

    /// How many rows are copies of a topic's first [example](Self::examples), if they are at least five
    /// and a quarter of the topic. That text then comes first, however typical it is.
    pub fn copies(&self, topic: TopicId) -> Option<u64> {
        self.copies[self.model.taxonomy.index_of(topic)?]
    }

    /// The embedding of each row, if those were given or an encoder read every row. Keep them, and it need not read them again.
    pub fn embeddings(&self) -> Option<ArrayView2<'_, f32>> {
        self.embeddings.as_ref().map(|vectors| vectors.view())
    }

    /// What the user should be told about the result.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// How the fit went.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }
}

//! One face for every kind of fitted model. Topics here are dense indices.

use ndarray::ArrayView2;

use crate::corpus::Documents;
use crate::lexicon::Bags;
use crate::{Assignment, Error, Status, TopicId};

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Engine {
    Mixture(dmm_cvb::Model),
}

impl Engine {
    pub(crate) fn topic_count(&self) -> usize {
        self.word_weights().nrows()
    }

    /// Topics × words, in proportion to how often the topic uses the word.
    pub(crate) fn word_weights(&self) -> ArrayView2<'_, f32> {
        match self {
            Self::Mixture(model) => model.word_counts(),
        }
    }

    /// The same model with only the topics `order`, in that order.
    pub(crate) fn select(&self, order: &[usize]) -> Result<Self, Error> {
        match self {
            Self::Mixture(model) => {
                let groups: Vec<[usize; 1]> = order.iter().map(|&topic| [topic]).collect();
                Ok(Self::Mixture(model.regroup(&groups)?))
            }
        }
    }

    /// Labels every row; `id_of` names the topic at an index.
    pub(crate) fn assign(
        &self,
        bags: &Bags,
        id_of: impl Fn(usize) -> TopicId,
    ) -> Result<Vec<Assignment>, Error> {
        let Self::Mixture(model) = self;
        let placed = model.predict(&bags.corpus)?.into_iter().map(|label| Assignment {
            status: Status::Ok,
            topic: id_of(label.topic),
            confidence: label.probability,
        });
        let or_status = |(row, placed): (usize, Assignment)| {
            let is_empty = bags.corpus.document(row as u32).is_empty();
            if is_empty { Assignment::unplaced(bags.has_words[row]) } else { placed }
        };
        Ok(placed.enumerate().map(or_status).collect())
    }
}

//! One face for every kind of fitted model. Topics here are dense indices.

use std::cmp::Reverse;

use ndarray::{Array2, Axis, CowArray, Ix2};

use crate::corpus::Documents;
use crate::lexicon::Bags;
pub(crate) use crate::merged::Mixture;
use crate::{Assignment, Error, Method, Status, TopicId};

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Engine {
    Mixture(Mixture),
    /// Coding depends on the order of the topics, so the model keeps its own and `order` lists them.
    Sparse { model: Box<bstc::Model>, order: Vec<usize> },
}

/// The labels of a model whose topics go by size.
pub(crate) struct Numbered {
    pub(crate) assignments: Vec<Assignment>,
    /// Each topic's rows.
    pub(crate) sizes: Vec<u64>,
    /// The index that each topic had before.
    pub(crate) origins: Vec<usize>,
}

impl Engine {
    pub(crate) fn sparse(model: bstc::Model) -> Self {
        Self::Sparse { order: (0..model.topic_count()).collect(), model: Box::new(model) }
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
                let features = mixture.model.sw_features(documents)?;
                Ok(mixture.sum_by_topic(features.view()))
            }
            Self::Sparse { model, order } => {
                let codes = model.encode(documents)?.to_dense();
                Ok(codes.mapv(|weight| weight as f32).select(Axis(1), order))
            }
        }
    }

    /// Topics × words, in proportion to how much the topic uses the word.
    pub(crate) fn word_weights(&self) -> CowArray<'_, f32, Ix2> {
        match self {
            Self::Mixture(mixture) if mixture.is_plain() => mixture.model.word_counts().into(),
            Self::Mixture(mixture) => {
                let by_word = mixture.sum_by_topic(mixture.model.word_counts().t());
                by_word.reversed_axes().into()
            }
            Self::Sparse { model, order } => {
                let dictionary = model.dictionary().mapv(|weight| weight as f32);
                dictionary.select(Axis(0), order).into()
            }
        }
    }

    /// Labels every row; `id_of` names the topic at an index.
    pub(crate) fn assign(
        &self,
        bags: &Bags<'_>,
        id_of: impl Fn(usize) -> TopicId,
    ) -> Result<Vec<Assignment>, Error> {
        let rows = bags.has_words.iter().copied().zip(0..);
        match self {
            Self::Mixture(mixture) => {
                let assign = |((has_words, row), (topic, probability))| {
                    if bags.corpus.document(row).is_empty() {
                        return Assignment::unplaced(has_words);
                    }
                    Assignment::single(id_of(topic), probability)
                };
                Ok(rows.zip(mixture.likeliest(&bags.corpus, bags.vectors())?).map(assign).collect())
            }
            Self::Sparse { model, order } => {
                let (codes, mut ids) =
                    (model.encode(&bags.corpus)?, vec![TopicId(0); model.topic_count()]);
                order.iter().enumerate().for_each(|(index, &topic)| ids[topic] = id_of(index));
                let assign = |(has_words, row)| {
                    let weights = codes.code(row).map(|(topic, weight)| (ids[topic], weight));
                    Assignment::mixed(weights.collect()).unwrap_or(Assignment::unplaced(has_words))
                };
                Ok(rows.map(assign).collect())
            }
        }
    }

    /// Orders the topics by the rows that they label, and drops those that no row can use.
    pub(crate) fn number_by_size(&mut self, bags: &Bags<'_>) -> Result<Numbered, Error> {
        /// Reordering a mixture sends ties to the larger topic, which can upset the order again.
        const ROUNDS: usize = 5;
        let (mut round, mut origins) = (0, (0..self.topic_count()).collect::<Vec<_>>());
        loop {
            let mut assignments = self.assign(bags, |index| TopicId(index as u32))?;
            let mut sizes = vec![0; self.topic_count()];
            assignments
                .iter()
                .filter_map(Assignment::topic)
                .for_each(|id| sizes[id.0 as usize] += 1);
            if assignments.iter().all(|row| row.status() != Status::Ok) {
                return Err(Error::NoTopics);
            }
            let mut by_size: Vec<usize> = (0..sizes.len()).collect();
            by_size.sort_by_key(|&topic| Reverse(sizes[topic]));
            round += 1;
            match self {
                Self::Mixture(Mixture { model, .. }) => {
                    let groups: Vec<[usize; 1]> = by_size
                        .iter()
                        .filter(|&&topic| sizes[topic] > 0)
                        .map(|&topic| [topic])
                        .collect();
                    if groups.as_flattened().iter().copied().eq(0..sizes.len()) || round == ROUNDS {
                        return Ok(Numbered { assignments, sizes, origins });
                    }
                    *self = Self::mixture(model.regroup(&groups)?);
                    origins = groups.iter().map(|&[topic]| origins[topic]).collect();
                }
                Self::Sparse { model, order } => {
                    let (dead, mut ids) = (model.dead_topics(), vec![TopicId(0); sizes.len()]);
                    by_size.retain(|topic| !dead.contains(topic));
                    by_size.iter().zip(0..).for_each(|(&topic, id)| ids[topic] = TopicId(id));
                    assignments.iter_mut().for_each(|row| row.renumber(|old| ids[old.0 as usize]));
                    sizes = by_size.iter().map(|&topic| sizes[topic]).collect();
                    order.clone_from(&by_size);
                    return Ok(Numbered { assignments, sizes, origins: by_size });
                }
            }
        }
    }
}

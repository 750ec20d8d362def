//! One face for every kind of fitted model. Topics here are dense indices.

use std::cmp::Reverse;

use ndarray::{Array2, ArrayView2, Axis, CowArray, Ix2, s};
use tersely_numerics::argmax;

use crate::corpus::{Documents, Subset};
use crate::lexicon::Bags;
use crate::{Assignment, Error, Method, Status, TopicId};

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Engine {
    /// `owners` has the topic of each of the model's components. After a merge, some share one.
    Mixture { model: dmm_cvb::Model, owners: Vec<usize> },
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
        Self::Mixture { owners: (0..model.topic_count()).collect(), model }
    }

    /// The mixture and its owners, or the error that only a mixture can do `action`.
    pub(crate) fn as_mixture(
        &self,
        method: Method,
        action: &'static str,
    ) -> Result<(&dmm_cvb::Model, &[usize]), Error> {
        match self {
            Self::Mixture { model, owners } => Ok((model, owners)),
            Self::Sparse { .. } => Err(Error::Unsupported { method, action }),
        }
    }

    pub(crate) fn topic_count(&self) -> usize {
        match self {
            Self::Mixture { owners, .. } => owners.iter().max().map_or(0, |last| last + 1),
            Self::Sparse { order, .. } => order.len(),
        }
    }

    /// Whether each topic is the component of the same index.
    fn is_plain(&self) -> bool {
        matches!(self, Self::Mixture { owners, .. } if owners.iter().copied().eq(0..owners.len()))
    }

    /// Turns a column for each of the model's own topics into one for each of ours.
    fn by_topic(&self, columns: ArrayView2<'_, f32>) -> Array2<f32> {
        match self {
            Self::Mixture { owners, .. } => {
                let mut sums = Array2::zeros((columns.nrows(), self.topic_count()));
                for (mut sums, row) in sums.rows_mut().into_iter().zip(columns.rows()) {
                    owners.iter().zip(row).for_each(|(&owner, value)| sums[owner] += value);
                }
                sums
            }
            Self::Sparse { order, .. } => columns.select(Axis(1), order),
        }
    }

    pub(crate) fn features(&self, documents: &dyn Documents) -> Result<Array2<f32>, Error> {
        let own = match self {
            Self::Mixture { model, .. } => model.sw_features(documents)?,
            Self::Sparse { model, .. } => {
                model.encode(documents)?.to_dense().mapv(|weight| weight as f32)
            }
        };
        Ok(self.by_topic(own.view()))
    }

    /// A mixture's posteriors. A sparse model has only its codes.
    pub(crate) fn probabilities(
        &self,
        documents: &dyn Documents,
        vectors: Option<ArrayView2<'_, f32>>,
    ) -> Result<Array2<f32>, Error> {
        let Self::Mixture { model, .. } = self else { return self.features(documents) };
        let own = vectors.map_or_else(
            || model.posteriors(documents),
            |vectors| model.posteriors_embedded(documents, vectors),
        )?;
        Ok(self.by_topic(own.view()))
    }

    /// The likeliest topic of each row of a mixture, with its probability.
    fn likeliest(
        &self,
        model: &dmm_cvb::Model,
        bags: &Bags<'_>,
    ) -> Result<Vec<(usize, f32)>, Error> {
        const CELLS: usize = 1 << 20;
        let (corpus, vectors) = (&bags.corpus, bags.vectors());
        if self.is_plain() {
            let labels = vectors.map_or_else(
                || model.predict(corpus),
                |vectors| model.predict_embedded(corpus, vectors),
            )?;
            return Ok(labels.into_iter().map(|label| (label.topic, label.probability)).collect());
        }
        let (mut labels, count, step) =
            (Vec::new(), corpus.document_count(), CELLS / model.topic_count());
        for rows in (0..count).step_by(step).map(|start| start..count.min(start + step)) {
            let part = Subset::new(corpus, rows.clone().map(|row| row as u32).collect())?;
            let shares =
                self.probabilities(&part, vectors.map(|vectors| vectors.slice_move(s![rows, ..])))?;
            for row in shares.rows() {
                let topic = argmax(&row.to_vec());
                labels.push((topic, row[topic].min(1.0)));
            }
        }
        Ok(labels)
    }

    /// Topics × words, in proportion to how much the topic uses the word.
    pub(crate) fn word_weights(&self) -> CowArray<'_, f32, Ix2> {
        match self {
            Self::Mixture { model, .. } if self.is_plain() => model.word_counts().into(),
            Self::Mixture { model, .. } => {
                self.by_topic(model.word_counts().t()).reversed_axes().into()
            }
            Self::Sparse { model, order } => {
                model.dictionary().mapv(|weight| weight as f32).select(Axis(0), order).into()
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
            Self::Mixture { model, .. } => {
                let assign = |((has_words, row), (topic, probability))| {
                    if bags.corpus.document(row).is_empty() {
                        return Assignment::unplaced(has_words);
                    }
                    Assignment::single(id_of(topic), probability)
                };
                Ok(rows.zip(self.likeliest(model, bags)?).map(assign).collect())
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
                Self::Mixture { model, .. } => {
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

//! Models with other topics than the one that they come from.

use ndarray::{ArrayView2, s};
use tersely_numerics::{Rows, add_scaled};

use crate::counts::{Counts, column_sums};
use crate::error::{require_length, require_topic};
use crate::params::{Priors, require_topic_count};
use crate::{Centroids, Corpus, DocId, Documents, Embeddings, Error, Model};

impl Model {
    /// A model whose topic `i` is the sum of the topics `groups[i]`. This reorders, drops and merges.
    ///
    /// # Errors
    /// If there are no groups, or one names a topic that does not exist.
    pub fn regroup(&self, groups: &[impl AsRef<[usize]> + Sync]) -> Result<Self, Error> {
        require_topic_count(groups.len())?;
        let mut members = groups.iter().flat_map(AsRef::as_ref);
        members.try_for_each(|&topic| require_topic(topic, self.topic_count()))?;
        // One flat list is several times faster to go through than a list for each group.
        let mut moves = Vec::new();
        for (group, topics) in groups.iter().enumerate() {
            moves.extend(topics.as_ref().iter().map(|&topic| (topic, group)));
        }
        let regroup = |old: &[f32], zeros: &mut [f32]| {
            for &(topic, group) in &moves {
                zeros[group] += old[topic];
            }
        };
        let mut counts = Counts::zeros(self.vocabulary_size(), groups.len());
        counts.words.update(
            || (),
            |(), word, row| {
                // Reading new memory before writing to it would make the system map each page twice.
                row.fill(0.0);
                regroup(self.counts.words.row(word), row);
            },
        );
        counts.tokens = column_sums(&counts.words);
        regroup(&self.counts.sizes, &mut counts.sizes);
        let centroids = self.centroids.as_ref().map(|old| {
            let mut sums = Rows::zeros(groups.len(), old.sums.width());
            sums.update(
                || (),
                |(), group, sum| {
                    for &topic in groups[group].as_ref() {
                        add_scaled(sum, 1.0, old.sums.row(topic));
                    }
                },
            );
            Centroids { space: old.space.clone(), sums }
        });
        Ok(Self { counts, priors: self.priors, centroids })
    }

    /// [`regroup`](Self::regroup) with one topic in each group. If `order` is as long as the topics, it needs no second table of words.
    ///
    /// # Errors
    /// If `order` is empty, or names a topic that does not exist.
    pub fn reorder(mut self, order: &[usize]) -> Result<Self, Error> {
        if order.len() != self.topic_count() {
            return self.regroup(&order.iter().map(|&topic| [topic]).collect::<Vec<_>>());
        }
        order.iter().try_for_each(|&topic| require_topic(topic, self.topic_count()))?;
        let reorder = |old: &mut Vec<f32>, row: &mut [f32]| {
            row.clone_into(old);
            row.iter_mut().zip(order).for_each(|(new, &topic)| *new = old[topic]);
        };
        self.counts.words.update(Vec::new, |old, _, row| reorder(old, row));
        reorder(&mut Vec::new(), &mut self.counts.sizes);
        self.counts.tokens = column_sums(&self.counts.words);
        if let Some(centroids) = &mut self.centroids {
            let old = centroids.sums.clone();
            let copy = |(): &mut (), place: usize, sum: &mut [f32]| {
                sum.copy_from_slice(old.row(order[place]));
            };
            centroids.sums.update(|| (), copy);
        }
        Ok(self)
    }

    /// A model of so many `topics` that counts each of `documents` under its label, and nothing else. It has the priors of
    /// this one, and centres the `vectors` as this one does, so their topics can be compared.
    ///
    /// # Errors
    /// If `documents` breaks its contract, a label is out of range, or the labels or the vectors do not suit them.
    pub fn of_labels(
        &self,
        documents: &dyn Documents,
        vectors: Option<ArrayView2<'_, f32>>,
        labels: &[usize],
        topics: usize,
    ) -> Result<Self, Error> {
        tersely_corpus::validate(documents)?;
        require_topic_count(topics)?;
        require_length("the list of labels", labels.len(), documents.document_count())?;
        labels.iter().try_for_each(|&label| require_topic(label, topics))?;
        let embeddings = self.place_if_needed(documents, vectors)?;

        let labels: Vec<Option<usize>> = labels.iter().copied().map(Some).collect();
        let mut counts = Counts::of_labels(documents, &labels, topics);
        counts.tokens = column_sums(&counts.words);
        let centroids = embeddings.map(|embeddings| embeddings.centroids_of(&labels, topics));
        Ok(Self { counts, priors: self.priors, centroids })
    }

    /// The model that counts the documents of `postings` with the shares `gamma`, on top of any `earlier` one.
    pub(crate) fn of_shares(
        postings: &Corpus,
        embeddings: Option<&Embeddings>,
        gamma: &Rows,
        earlier: Option<&Self>,
        priors: Priors,
    ) -> Self {
        let mut counts = Counts::zeros(postings.document_count(), gamma.width());
        counts.recount(postings, gamma, earlier.map(|earlier| &earlier.counts));
        // A model rebuilt from its entries must have the same bits.
        counts.tokens = column_sums(&counts.words);
        let earlier = earlier.and_then(|earlier| earlier.centroids.as_ref());
        let centroids = embeddings.map(|embeddings| embeddings.centroids(gamma, earlier));
        Self { counts, priors, centroids }
    }

    /// The same counts, with room for more words and topics.
    pub(crate) fn widened(&self, words: usize, topics: usize) -> Self {
        let old = self.topic_count();
        let mut counts = Counts::zeros(words, topics);
        let old_corner = s![..self.vocabulary_size(), ..old];
        counts.words.view_mut().slice_mut(old_corner).assign(&self.counts.words.view());
        counts.tokens[..old].copy_from_slice(&self.counts.tokens[..old]);
        counts.sizes[..old].copy_from_slice(&self.counts.sizes[..old]);
        let centroids = self.centroids.as_ref().map(|centroids| {
            let mut sums = Rows::zeros(topics, centroids.sums.width());
            sums.view_mut().slice_mut(s![..old, ..]).assign(&centroids.sums.view());
            Centroids { space: centroids.space.clone(), sums }
        });
        Self { counts, priors: self.priors, centroids }
    }

    /// Adds one of `documents` to a topic so many `times`. A negative number takes it out, as far as it is there.
    pub(crate) fn add(
        &mut self,
        documents: &dyn Documents,
        embeddings: Option<&Embeddings>,
        id: DocId,
        topic: usize,
        times: f32,
    ) {
        self.counts.add(documents.document(id), topic, times);
        if let Some((centroids, all)) = self.centroids.as_mut().zip(embeddings) {
            add_scaled(centroids.sums.row_mut(topic), times, all.unit.row(id as usize));
        }
    }

    /// Empties a topic, also of the traces that other topics' texts have left in it.
    pub(crate) fn clear(&mut self, topic: usize) {
        self.counts.words.view_mut().column_mut(topic).fill(0.0);
        self.counts.tokens[topic] = 0.0;
        self.counts.sizes[topic] = 0.0;
        if let Some(centroids) = &mut self.centroids {
            centroids.sums.row_mut(topic).fill(0.0);
        }
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn reordering_equals_regrouping(topics in 1..20usize, has_centroids: bool, seed: u64) {
        let mut corpus = Corpus::new();
        (0..30).try_for_each(|text| corpus.push(&mut [text % 7, text % 11, 11 + text % 3]))?;
        let mut model = crate::Dmm::builder(topics).seed(seed).build()?.fit(&corpus)?.into_model();
        if has_centroids {
            let vectors = ndarray::Array2::from_shape_fn((30, 3), |(text, axis)| (text % (2 + axis)) as f32);
            model = model.fit_centroids(&corpus, &Embeddings::new(vectors.view(), 1.0)?)?;
        }
        proptest::prop_assert_eq!(model.centroids().is_some(), has_centroids);
        let order = tersely_numerics::permutation(topics, seed);
        let groups: Vec<[usize; 1]> = order.iter().map(|&topic| [topic as usize]).collect();
        proptest::prop_assert_eq!(model.regroup(&groups)?, model.reorder(groups.as_flattened())?);
    }
}

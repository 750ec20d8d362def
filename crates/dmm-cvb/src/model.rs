//! The fitted mixture.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2};
use rayon::prelude::*;
use tersely_corpus::validate;
use tersely_numerics::{Posterior, Rows, add_scaled, argmax};

use crate::counts::Counts;
use crate::embeddings::Centroids;
use crate::error::{require, require_length, require_topic};
use crate::params::Priors;
use crate::{Bag, DocId, Documents, Embeddings, Error, TopicPrior, WordId};

/// A fitted mixture. It labels a text with no graph.
///
/// One that was fitted with [`Embeddings`] also has a centroid for each topic. The methods whose names
/// end in `_embedded` use them; the others go by the words alone.
///
/// Wherever it reads documents, word ids beyond its vocabulary are skipped.
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    pub(crate) counts: Counts,
    pub(crate) priors: Priors,
    pub(crate) centroids: Option<Centroids>,
}

/// The most probable topic of a document.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The topic; the lowest of equals.
    pub topic: usize,
    /// Its posterior probability.
    pub probability: f32,
}

impl Model {
    pub(crate) fn new(counts: Counts, priors: Priors) -> Self {
        Self { counts, priors, centroids: None }
    }

    /// K.
    pub fn topic_count(&self) -> usize {
        self.counts.topic_count()
    }

    /// V.
    pub fn vocabulary_size(&self) -> usize {
        self.counts.words.count()
    }

    /// The expected count of each word in each topic, topics × words.
    pub fn word_counts(&self) -> ArrayView2<'_, f32> {
        self.counts.words.view().reversed_axes()
    }

    /// The expected number of documents in each topic.
    pub fn document_counts(&self) -> ArrayView1<'_, f32> {
        ArrayView1::from(&self.counts.sizes[..self.topic_count()])
    }

    /// φ (Eq 10), topics × words: each topic's distribution over words.
    pub fn phi(&self) -> Array2<f32> {
        let shape = (self.topic_count(), self.vocabulary_size());
        Array2::from_shape_fn(shape, |(topic, word)| self.word_probability(topic, word))
    }

    /// θ (Eq 11): the probability of each topic before a text is read. Under
    /// [`TopicPrior::Uniform`] that is `1 / K`.
    pub fn theta(&self) -> Array1<f32> {
        let mut theta = vec![0.0; self.topic_count()];
        self.priors.weigh(self.counts.sizes.iter().copied(), &mut theta);
        let theta = Array1::from(theta);
        &theta / theta.sum()
    }

    /// The prior over topics that it was fitted with.
    pub fn prior(&self) -> TopicPrior {
        self.priors.topic
    }

    /// The β that it was fitted with.
    pub fn beta(&self) -> f64 {
        self.priors.beta
    }

    /// The `count` most probable words of `topic` with their φ, most probable first.
    ///
    /// # Errors
    /// If there is no such topic.
    pub fn top_words(&self, topic: usize, count: usize) -> Result<Vec<(WordId, f32)>, Error> {
        require_topic(topic, self.topic_count())?;
        let probabilities =
            (0..self.vocabulary_size()).map(|word| self.word_probability(topic, word));
        Ok(tersely_numerics::largest(probabilities, count))
    }

    /// Documents × topics: the posterior `θ_k Π_v φ_kv ^ n_v` of each document, scaled to sum 1.
    ///
    /// # Errors
    /// If `documents` breaks its contract.
    pub fn posteriors(&self, documents: &dyn Documents) -> Result<Array2<f32>, Error> {
        validate(documents)?;
        Ok(self.responsibilities(documents, None).view().to_owned())
    }

    /// The same, given a row of `vectors` for each document as well.
    ///
    /// # Errors
    /// As [`predict_embedded`](Self::predict_embedded).
    pub fn posteriors_embedded(
        &self,
        documents: &dyn Documents,
        vectors: ArrayView2<'_, f32>,
    ) -> Result<Array2<f32>, Error> {
        let embeddings = self.place(documents, vectors)?;
        Ok(self.responsibilities(documents, Some(&embeddings)).view().to_owned())
    }

    /// The most probable topic of each document, without a documents × topics matrix. A document
    /// with no known word gets the most probable topic of the prior.
    ///
    /// # Errors
    /// If `documents` breaks its contract.
    pub fn predict(&self, documents: &dyn Documents) -> Result<Vec<Prediction>, Error> {
        validate(documents)?;
        Ok(self.labels(documents, None))
    }

    /// The same, given a row of `vectors` for each document as well.
    ///
    /// # Errors
    /// If the model has no centroids, `documents` breaks its contract, or `vectors` has the wrong
    /// shape or a value that is not finite.
    pub fn predict_embedded(
        &self,
        documents: &dyn Documents,
        vectors: ArrayView2<'_, f32>,
    ) -> Result<Vec<Prediction>, Error> {
        Ok(self.labels(documents, Some(&self.place(documents, vectors)?)))
    }

    /// What it knows about embeddings, if it was fitted with them.
    pub fn centroids(&self) -> Option<&Centroids> {
        self.centroids.as_ref()
    }

    /// The model with a centroid for each topic, from the documents that their words put in it.
    /// This adds embeddings to a fit that had none, such as an [online](crate::Online) one.
    ///
    /// # Errors
    /// If `documents` breaks its contract, or `embeddings` has another length.
    pub fn fit_centroids(
        self,
        documents: &dyn Documents,
        embeddings: &Embeddings,
    ) -> Result<Self, Error> {
        validate(documents)?;
        require_length(
            "the list of embeddings",
            embeddings.unit.count(),
            documents.document_count(),
        )?;
        let mut centroids = embeddings.centroids(&Rows::zeros(0, self.topic_count()), None);
        for (id, label) in self.labels(documents, None).into_iter().enumerate() {
            add_scaled(centroids.sums.row_mut(label.topic), 1.0, embeddings.unit.row(id));
        }
        Ok(Self { centroids: Some(centroids), ..self })
    }

    /// Documents × topics: the summation-over-words features `Σ_v p(k | v) · n_v / n`, where
    /// `p(k | v) ∝ θ_k φ_kv`. They are softer than posteriors, and better input for a classifier.
    /// A document with no known word gets θ.
    ///
    /// # Errors
    /// If `documents` breaks its contract.
    pub fn sw_features(&self, documents: &dyn Documents) -> Result<Array2<f32>, Error> {
        validate(documents)?;
        let mut rows = Rows::zeros(documents.document_count(), self.topic_count());
        let scratch = || (self.posterior(), vec![0.0; self.counts.words.stride()]);
        rows.update(scratch, |(posterior, of_word), id, row| {
            let bag = documents.document(id as DocId).below(self.vocabulary_size());
            if bag.is_empty() {
                self.infer(posterior, bag, row);
            }
            let length = bag.token_count() as f32;
            for (word, count) in bag.iter() {
                self.infer(posterior, Bag { words: &[word], counts: &[1] }, of_word);
                add_scaled(row, count as f32 / length, of_word);
            }
        });
        Ok(rows.view().to_owned())
    }

    /// Checks `documents` and their `vectors`, and centres those as in the fit.
    pub(crate) fn place(
        &self,
        documents: &dyn Documents,
        vectors: ArrayView2<'_, f32>,
    ) -> Result<Embeddings, Error> {
        validate(documents)?;
        require_length("the list of embeddings", vectors.nrows(), documents.document_count())?;
        self.centroids.as_ref().ok_or(Error::NoCentroids)?.space.place(vectors)
    }

    /// The same if there are `vectors`, which a model with centroids needs.
    pub(crate) fn place_if_needed(
        &self,
        documents: &dyn Documents,
        vectors: Option<ArrayView2<'_, f32>>,
    ) -> Result<Option<Embeddings>, Error> {
        if self.centroids.is_some() && vectors.is_none() {
            return Err(Error::NoEmbeddings);
        }
        vectors.map(|vectors| self.place(documents, vectors)).transpose()
    }

    pub(crate) fn responsibilities(
        &self,
        documents: &dyn Documents,
        embeddings: Option<&Embeddings>,
    ) -> Rows {
        let mut rows = Rows::zeros(documents.document_count(), self.topic_count());
        rows.update(|| self.reader(documents, embeddings), |read, id, row| read(id, row));
        rows
    }

    /// The likeliest topic of each document.
    pub(crate) fn topics_of(
        &self,
        documents: &dyn Documents,
        embeddings: Option<&Embeddings>,
    ) -> Vec<usize> {
        self.labels(documents, embeddings).into_iter().map(|label| label.topic).collect()
    }

    /// Later documents may bring new words, but must have room for the model's.
    pub(crate) fn require_vocabulary(&self, documents: &dyn Documents) -> Result<(), Error> {
        let words = documents.vocabulary_size();
        let has_old_words = words >= self.vocabulary_size();
        require(has_old_words, "the size of the vocabulary", words as f64, "at least the model's")
    }

    pub(crate) fn labels(
        &self,
        documents: &dyn Documents,
        embeddings: Option<&Embeddings>,
    ) -> Vec<Prediction> {
        let scratch =
            || (self.reader(documents, embeddings), vec![0.0; self.counts.words.stride()]);
        let ids = (0..documents.document_count()).into_par_iter().with_min_len(128);
        let predictions = ids.map_init(scratch, |(read, row), id| {
            read(id, row);
            let topic = argmax(row);
            Prediction { topic, probability: row[topic].min(1.0) }
        });
        predictions.collect()
    }

    /// A function that writes a document's posterior into a padded row. Make one for each thread.
    pub(crate) fn reader<'a>(
        &'a self,
        documents: &'a dyn Documents,
        embeddings: Option<&'a Embeddings>,
    ) -> impl FnMut(usize, &mut [f32]) + Send + 'a {
        let mut posterior = self.posterior();
        let mut pull = self
            .centroids
            .as_ref()
            .zip(embeddings)
            .map(|(centroids, embeddings)| centroids.pull(embeddings));
        move |id, row| {
            let bag = documents.document(id as DocId).below(self.vocabulary_size());
            self.priors.weigh(self.counts.sizes.iter().copied(), &mut row[..self.topic_count()]);
            pull.iter_mut().for_each(|pull| pull.apply(id, None, row));
            posterior.predictive(bag.words, bag.counts, row);
        }
    }

    fn word_probability(&self, topic: usize, word: usize) -> f32 {
        let beta = self.priors.beta as f32;
        (self.counts.words.row(word)[topic] + beta)
            / (self.counts.tokens[topic] + beta * self.vocabulary_size() as f32)
    }

    pub(crate) fn posterior(&self) -> Posterior<'_> {
        self.counts.posterior(self.priors.beta)
    }

    pub(crate) fn infer(&self, posterior: &mut Posterior<'_>, bag: Bag<'_>, row: &mut [f32]) {
        let bag = bag.below(self.vocabulary_size());
        self.priors.weigh(self.counts.sizes.iter().copied(), &mut row[..self.topic_count()]);
        posterior.predictive(bag.words, bag.counts, row);
    }
}

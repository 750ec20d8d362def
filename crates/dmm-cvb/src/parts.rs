//! A model as plain counts: for storing it, and for engines that spread a fit over many machines.

use ndarray::ArrayView2;
use tersely_numerics::{Rows, nonzero_places};

use crate::counts::{Counts, column_sums};
use crate::error::{require, require_length, require_topic};
use crate::params::{Priors, require_topic_count};
use crate::solver::require_graph;
use crate::{
    Centroids, Corpus, CorpusError, Documents, Embeddings, Error, Model, Neighbors, Smoothing,
    TopicPrior, WordId,
};

impl Model {
    /// Rebuilds a model from its [priors](Self::prior), its [documents](Self::document_counts) in each
    /// topic, and its [entries](Self::entries). Entries for one word and topic add up.
    ///
    /// # Errors
    /// If a prior, an id or a count is out of range.
    pub fn from_counts(
        prior: TopicPrior,
        beta: f64,
        document_counts: &[f32],
        vocabulary_size: usize,
        entries: impl IntoIterator<Item = (WordId, usize, f32)>,
    ) -> Result<Self, Error> {
        let (priors, topics) = (Priors { topic: prior, beta }, document_counts.len());
        priors.validate()?;
        require_topic_count(topics)?;
        WordId::try_from(vocabulary_size).map_err(|_| CorpusError::TooLarge)?;
        let check = |count: f32| {
            require((0.0..=1e15).contains(&count), "a count", count.into(), "from 0 to 1e15")
        };
        document_counts.iter().copied().try_for_each(check)?;
        let mut counts = Counts::zeros(vocabulary_size, topics);
        counts.sizes[..topics].copy_from_slice(document_counts);
        for (word, topic, count) in entries {
            require(
                (word as usize) < vocabulary_size,
                "a word id",
                word.into(),
                "below the size of the vocabulary",
            )?;
            require_topic(topic, topics)?;
            check(count)?;
            counts.words.row_mut(word as usize)[topic] += count;
        }
        counts.tokens = column_sums(&counts.words);
        Ok(Self::new(counts, priors))
    }

    /// Each word and topic with its expected count, unless that is zero, in order.
    pub fn entries(&self) -> impl Iterator<Item = (WordId, usize, f32)> {
        (0..self.vocabulary_size()).flat_map(|word| {
            let counts = self.counts.words.row(word);
            nonzero_places(counts).map(move |topic| (word as WordId, topic, counts[topic]))
        })
    }

    /// The model with these centroids.
    ///
    /// # Errors
    /// If there is not one for each topic.
    pub fn with_centroids(self, centroids: Centroids) -> Result<Self, Error> {
        require_length("the list of centroids", centroids.sums.count(), self.topic_count())?;
        Ok(Self { centroids: Some(centroids), ..self })
    }

    /// One step of plain EM on a part of a corpus: each document's posterior under this model, smoothed
    /// over a graph of that part, and counted. It gives a model of just those counts.
    ///
    /// The step keeps no state, so it can run anywhere, and again after a failure. Add the counts of
    /// all parts, in a fixed order, to get the next model.
    ///
    /// ```
    /// use dmm_cvb::{Corpus, Dmm, Model};
    /// use ndarray::array;
    ///
    /// let parts = [array![[2, 1, 0], [0, 0, 3]], array![[1, 2, 0], [0, 0, 2]]].map(|part| Corpus::from_dense(part.view()));
    /// let [first, second] = [parts[0].clone()?, parts[1].clone()?];
    /// let model = Dmm::builder(2).build()?.trainer(&first).start(&[0, 1]).fit()?.into_model();
    ///
    /// let (a, b) = (model.expected_counts(&first, None)?, model.expected_counts(&second, None)?);
    /// let sizes = (&a.document_counts() + &b.document_counts()).to_vec();
    /// let next = Model::from_counts(model.prior(), model.beta(), &sizes, 3, a.entries().chain(b.entries()))?;
    /// assert!((next.word_counts().sum() - 11.0).abs() < 1e-4);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If `documents` or the graph breaks its contract, they differ in size, the vocabulary is not the
    /// model's, or the smoothing has a λ.
    pub fn expected_counts(
        &self,
        documents: &dyn Documents,
        graph: Option<(&dyn Neighbors, Smoothing)>,
    ) -> Result<Self, Error> {
        self.step_of_em(documents, None, graph)
    }

    /// The same by words and by their `vectors`, which are not yet centred. The [sums](Centroids::sums) of its centroids add up as its counts do.
    ///
    /// # Errors
    /// As [`expected_counts`](Self::expected_counts) and [`predict_embedded`](Self::predict_embedded).
    pub fn expected_counts_embedded(
        &self,
        documents: &dyn Documents,
        vectors: ArrayView2<'_, f32>,
        graph: Option<(&dyn Neighbors, Smoothing)>,
    ) -> Result<Self, Error> {
        self.step_of_em(documents, Some(&self.place(documents, vectors)?), graph)
    }

    fn step_of_em(
        &self,
        documents: &dyn Documents,
        embeddings: Option<&Embeddings>,
        graph: Option<(&dyn Neighbors, Smoothing)>,
    ) -> Result<Self, Error> {
        require_length("the vocabulary", documents.vocabulary_size(), self.vocabulary_size())?;
        let postings = Corpus::transpose(documents)?;
        let mut gamma = self.responsibilities(documents, embeddings);
        if let Some((graph, smoothing)) = graph {
            require_graph(graph, documents)?;
            require(
                smoothing.lambda.is_none(),
                "lambda",
                smoothing.lambda.unwrap_or(0.0),
                "unset in a step of EM",
            )?;
            let mut spare = Rows::zeros(gamma.count(), gamma.width());
            smoothing.run(graph, &mut gamma, &mut spare);
        }
        Ok(Self::of_shares(&postings, embeddings, &gamma, None, self.priors))
    }
}

//! A recipe's settings.

use docgraph::Knn;
use ndarray::Array2;

use crate::{Embeddings, Error, Schedule, TopicPrior};

/// How a fit goes through its documents.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// All at once: LapDMM, or DMM without a graph.
    Batch,
    /// In mini-batches, with little memory: OLapDMM, or online DMM without a graph.
    Online,
}

/// The fit that the `tersely` command runs, from bags of words to a model. Start here.
///
/// It learns from one copy of each text and [trims](tersely_corpus::Trimmed) the very long ones. It
/// chooses β, and the number of topics if that is left open. It tries [several starts](crate::MultiStart),
/// on a sample if the corpus is large, and fits a very large one [online](crate::Online).
///
/// ```
/// use dmm_cvb::docgraph::{Knn, WordCosine};
/// use dmm_cvb::{Corpus, DocId, Documents, Guidance, Recipe};
///
/// let corpus = Corpus::from_dense(ndarray::array![[2, 1, 0], [1, 2, 0], [0, 0, 3], [0, 0, 2]].view())?;
/// let shared_words = |documents: &dyn Documents, _: &[DocId], knn: Knn<'_>| {
///     knn.word_cosine(&WordCosine::new(documents)?)
/// };
///
/// let recipe = Recipe::builder().topics(2).build()?;
/// let fit = recipe.fit(&corpus, &shared_words, &Guidance::new().pin(3, 0))?;
/// let labels = fit.model().predict(&corpus)?;
/// assert_eq!(labels.iter().map(|label| label.topic).collect::<Vec<_>>(), [1, 1, 0, 0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Recipe {
    pub(super) chosen: RecipeBuilder,
}

impl Recipe {
    /// Settings with nothing chosen yet.
    pub fn builder() -> RecipeBuilder {
        RecipeBuilder::default()
    }
}

/// Declares settings that are unset until chosen, each with its setter.
macro_rules! settings {
    ($($(#[$doc:meta])* $name:ident: $type:ty,)+) => {
        /// Settings for a [`Recipe`], not yet checked. A setter also takes `None`, which leaves the
        /// choice to the recipe.
        #[derive(Debug, Clone, Copy, Default, PartialEq)]
        #[must_use]
        pub struct RecipeBuilder {
            $(pub(super) $name: Option<$type>,)+
        }

        impl RecipeBuilder {
            $(
                $(#[$doc])*
                pub fn $name(mut self, $name: impl Into<Option<$type>>) -> Self {
                    self.$name = $name.into();
                    self
                }
            )+
        }
    };
}

settings! {
    /// The number of topics, from 1 to [`MAX_TOPICS`](crate::MAX_TOPICS). Choosing it needs a graph.
    topics: usize,
    /// Whether to fit as the paper does, from one random start and with its values.
    paper: bool,
    /// Default: what the other settings need, or else batch unless the corpus is large.
    mode: Mode,
    /// The seed of every random choice. Default: 0.
    seed: u64,

    /// The prior over topics. Default: uniform.
    prior: TopicPrior,
    /// β, the count added to every word in every topic. Default: [tuned](Recipe::tuned_beta), twice that with pins, or 0.01 in
    /// [`Mode::Online`]. The tuned value may be lowered to keep every topic in use.
    beta: f64,
    /// κ, the weight of [embeddings](crate::RecipeTrainer::raw_embeddings) against words. Default: 15, or 20 where topics are small, or 35 with pins.
    kappa: f64,
    /// The most iterations of a batch fit. Default: 30, or down to 3 where texts and topics are very many.
    max_iterations: usize,
    /// The change in one iteration at which a batch fit stops. Default: 0.002, or 0.01 from a start in the coarsened graph of words.
    tolerance: f64,

    /// R, the neighbours of each text in the graph. Default: 9.
    neighbors: usize,
    /// As [`SmoothingBuilder::rho`](crate::SmoothingBuilder::rho). Default: 0.5.
    rho: f64,
    /// As [`SmoothingBuilder::steps`](crate::SmoothingBuilder::steps). Default: 2, or 1 online.
    smoothing_steps: usize,
    /// As [`SmoothingBuilder::lambda`](crate::SmoothingBuilder::lambda), for a batch fit.
    lambda: f64,

    /// M, the texts in each batch of an online fit. Default: 1,024.
    batch_size: usize,
    /// How often an online fit visits each text. Default: once, or more on a small corpus.
    passes: usize,
    /// The texts of the batch fit that an online fit starts from; 0 starts at random.
    sample: usize,
    /// How a batch of an online fit changes the counts. Default: [`Schedule::Replace`].
    schedule: Schedule,
}

impl RecipeBuilder {
    /// Checks the settings.
    ///
    /// # Errors
    /// Names the first that is out of range, or of no use to the mode.
    pub fn build(self) -> Result<Recipe, Error> {
        let recipe = Recipe { chosen: self };
        let mode = recipe.settled_mode();
        if mode == Some(Mode::Batch) && self.has_online_settings() {
            let what = "each of batch_size, passes, sample and schedule";
            return Err(Error::Unsupported { what, needs: "an online fit" });
        }
        if mode == Some(Mode::Online) && self.has_batch_settings() {
            let what = "each of max_iterations, tolerance and lambda";
            return Err(Error::Unsupported { what, needs: "a batch fit" });
        }
        let topics = self.topics.unwrap_or(1);
        recipe.dmm(topics, None)?;
        recipe.online(topics, self.passes.unwrap_or(1))?;
        recipe.smoothing(Mode::Batch)?;
        Embeddings::new(Array2::zeros((0, 1)).view(), recipe.kappa())?;
        Knn::new(recipe.neighbor_count()).validate()?;
        Ok(recipe)
    }

    pub(super) fn has_graph_settings(&self) -> bool {
        let counts = [self.neighbors, self.smoothing_steps];
        counts.iter().any(Option::is_some) || self.rho.is_some() || self.lambda.is_some()
    }

    pub(super) fn has_batch_settings(&self) -> bool {
        self.max_iterations.is_some() || self.tolerance.is_some() || self.lambda.is_some()
    }

    pub(super) fn has_online_settings(&self) -> bool {
        let counts = [self.batch_size, self.passes, self.sample];
        counts.iter().any(Option::is_some) || self.schedule.is_some()
    }
}

use super::OnlineTrainer;
use crate::error::require;
use crate::params::{Priors, require_topic_count};
use crate::{Documents, Error, TopicPrior};

/// How a batch changes the counts.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Schedule {
    /// Each document's old share of the counts is swapped for its new one. It needs no rate, and
    /// forgets no rare word.
    Replace,
    /// Eq 16 to 18: the counts move towards the batch's, scaled up to the corpus, at the rate
    /// `(offset + t) ^ −exponent` for batch `t` from 1. They start small, as at the paper's rate
    /// counts of full size would barely move.
    Average {
        /// From 0.01 to 1e9.
        offset: f64,
        /// From 0.1 to 1.
        exponent: f64,
    },
}

impl Schedule {
    /// The paper's rate, `1 / (1000 + t) ^ 0.9`.
    pub const PAPER: Self = Self::Average { offset: 1000.0, exponent: 0.9 };
}

/// Validated settings for online DMM. Fitted with a [graph](OnlineTrainer::graph), it is OLapDMM.
///
/// Where a batch fit keeps all of γ, this keeps each document's four largest shares, in 16 bytes.
///
/// ```
/// use dmm_cvb::docgraph::{Gnns, GnnsGraph, WordCosine};
/// use dmm_cvb::{Corpus, Online, Smoothing};
///
/// let corpus = Corpus::from_dense(ndarray::array![[2, 1, 0], [1, 2, 0], [0, 0, 3], [0, 0, 2]].view())?;
/// let cosine = WordCosine::new(&corpus)?;
/// let mut graph = GnnsGraph::new(&cosine, 9, Gnns::default())?;
/// let smoothing = Smoothing::builder().steps(1).build()?;
///
/// let online = Online::builder(2).batch_size(2).passes(5).build()?;
/// let fit = online.trainer(&corpus).graph(&mut graph, smoothing).fit()?;
/// assert_eq!((fit.model().topic_count(), fit.report().iterations), (2, 10));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Online {
    pub(crate) topics: usize,
    pub(crate) priors: Priors,
    pub(crate) batch_size: usize,
    pub(crate) passes: usize,
    pub(crate) schedule: Schedule,
    pub(crate) update_neighbors: bool,
    pub(crate) seed: u64,
}

impl Online {
    /// Settings for `topics` topics, from 1 to [`MAX_TOPICS`](crate::MAX_TOPICS).
    pub fn builder(topics: usize) -> OnlineBuilder {
        let (priors, schedule) = (Priors::PAPER, Schedule::Replace);
        OnlineBuilder(Self {
            topics,
            priors,
            batch_size: 1024,
            passes: 1,
            schedule,
            update_neighbors: false,
            seed: 0,
        })
    }

    /// Prepares a fit that can take a graph, a start and a callback.
    pub fn trainer<'a>(&self, documents: &'a dyn Documents) -> OnlineTrainer<'a> {
        OnlineTrainer::new(*self, documents)
    }
}

/// Settings for an [`Online`], not yet checked.
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct OnlineBuilder(pub(crate) Online);

impl OnlineBuilder {
    /// As [`DmmBuilder::prior`](crate::DmmBuilder::prior).
    pub fn prior(mut self, prior: TopicPrior) -> Self {
        self.0.priors.topic = prior;
        self
    }

    /// As [`DmmBuilder::beta`](crate::DmmBuilder::beta).
    pub fn beta(mut self, beta: f64) -> Self {
        self.0.priors.beta = beta;
        self
    }

    /// M, the documents in a batch, from 1 to 1,000,000. Default: 1,024.
    pub fn batch_size(mut self, batch_size: usize) -> Self {
        self.0.batch_size = batch_size;
        self
    }

    /// How often each document is visited, from 1 to 100,000, in a new random order each time.
    /// Default: 1.
    pub fn passes(mut self, passes: usize) -> Self {
        self.0.passes = passes;
        self
    }

    /// How a batch changes the counts. Default: [`Schedule::Replace`].
    pub fn schedule(mut self, schedule: Schedule) -> Self {
        self.0.schedule = schedule;
        self
    }

    /// Whether a batch's neighbours are updated with it, as in the paper, at up to R times the cost.
    /// By default they only lend the γ of their own last visit.
    pub fn update_neighbors(mut self, update: bool) -> Self {
        self.0.update_neighbors = update;
        self
    }

    /// The seed of the random start and of the order of visits. Default: 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.0.seed = seed;
        self
    }

    /// Checks the settings.
    ///
    /// # Errors
    /// Names the first that is out of range.
    pub fn build(self) -> Result<Online, Error> {
        let Online { topics, priors, batch_size, passes, schedule, .. } = self.0;
        require_topic_count(topics)?;
        priors.validate()?;
        require(
            (1..=1_000_000).contains(&batch_size),
            "batch_size",
            batch_size as f64,
            "from 1 to 1000000",
        )?;
        require((1..=100_000).contains(&passes), "passes", passes as f64, "from 1 to 100000")?;
        if let Schedule::Average { offset, exponent } = schedule {
            require((0.01..=1e9).contains(&offset), "rate_offset", offset, "from 0.01 to 1e9")?;
            require((0.1..=1.0).contains(&exponent), "rate_exponent", exponent, "from 0.1 to 1")?;
        }
        Ok(self.0)
    }
}

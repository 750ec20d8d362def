//! The mixture's settings.

use crate::error::require;
use crate::{Documents, Error, Fit, Trainer};

/// The most topics in a model.
pub const MAX_TOPICS: usize = 10_000;

/// How likely each topic is before a text is read.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum TopicPrior {
    /// In proportion to its number of documents plus this α, from 1e-9 to 1e9, as in the paper.
    /// It suits very uneven classes, but lets large topics swallow small ones.
    Learned(f64),
    /// All equally likely, which keeps every topic in use.
    Uniform,
}

/// The Dirichlet priors, which a fitted model keeps.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Priors {
    pub(crate) topic: TopicPrior,
    pub(crate) beta: f64,
}

impl Priors {
    pub(crate) const PAPER: Self = Self { topic: TopicPrior::Learned(0.1), beta: 0.01 };

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let check =
            |name, value| require((1e-9..=1e9).contains(&value), name, value, "from 1e-9 to 1e9");
        if let TopicPrior::Learned(alpha) = self.topic {
            check("alpha", alpha)?;
        }
        check("beta", self.beta)
    }

    /// Sets `weights` to the unnormalised prior of each topic, given its number of documents.
    #[inline]
    pub(crate) fn weigh(&self, sizes: impl Iterator<Item = f32>, weights: &mut [f32]) {
        match self.topic {
            TopicPrior::Uniform => weights.fill(1.0),
            TopicPrior::Learned(alpha) => {
                for (weight, size) in weights.iter_mut().zip(sizes) {
                    *weight = size.max(0.0) + alpha as f32;
                }
            }
        }
    }
}

/// Validated settings for DMM. Fitted with a [graph](Trainer::graph), it is LapDMM.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Dmm {
    pub(crate) topics: usize,
    pub(crate) priors: Priors,
    pub(crate) max_iterations: usize,
    pub(crate) tolerance: f64,
    pub(crate) seed: u64,
}

impl Dmm {
    /// Settings for `topics` topics, from 1 to [`MAX_TOPICS`], with the paper's defaults.
    pub fn builder(topics: usize) -> DmmBuilder {
        let priors = Priors::PAPER;
        DmmBuilder(Self { topics, priors, max_iterations: 100, tolerance: 1e-3, seed: 0 })
    }

    /// Fits plain DMM from a random start.
    ///
    /// # Errors
    /// As [`Trainer::fit`].
    pub fn fit(&self, documents: &dyn Documents) -> Result<Fit, Error> {
        self.trainer(documents).fit()
    }

    /// Prepares a fit that can take a graph, a start and a callback.
    pub fn trainer<'a>(&self, documents: &'a dyn Documents) -> Trainer<'a> {
        Trainer::new(*self, documents)
    }
}

/// Settings for a [`Dmm`], not yet checked.
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct DmmBuilder(pub(crate) Dmm);

impl DmmBuilder {
    /// The prior over topics. Default: learned, with α = 0.1.
    pub fn prior(mut self, prior: TopicPrior) -> Self {
        self.0.priors.topic = prior;
        self
    }

    /// β, the count added to every word in every topic, from 1e-9 to 1e9. Default: 0.01.
    pub fn beta(mut self, beta: f64) -> Self {
        self.0.priors.beta = beta;
        self
    }

    /// The most outer iterations, at least 1. Default: 100.
    pub fn max_iterations(mut self, iterations: usize) -> Self {
        self.0.max_iterations = iterations;
        self
    }

    /// Stops once an iteration's [change](crate::Report::change) is at most this, from 0 to 1.
    /// Default: 0.001.
    pub fn tolerance(mut self, tolerance: f64) -> Self {
        self.0.tolerance = tolerance;
        self
    }

    /// The seed of the random start. Default: 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.0.seed = seed;
        self
    }

    /// Checks the settings.
    ///
    /// # Errors
    /// Names the first that is out of range.
    pub fn build(self) -> Result<Dmm, Error> {
        let Dmm { topics, priors, max_iterations, tolerance, .. } = self.0;
        require_topic_count(topics)?;
        require(max_iterations > 0, "max_iterations", max_iterations as f64, "at least 1")?;
        require((0.0..=1.0).contains(&tolerance), "tolerance", tolerance, "from 0 to 1")?;
        priors.validate()?;
        Ok(self.0)
    }
}

pub(crate) fn require_topic_count(topics: usize) -> Result<(), Error> {
    require((1..=MAX_TOPICS).contains(&topics), "topics", topics as f64, "from 1 to 10000")
}

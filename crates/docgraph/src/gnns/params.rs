use crate::Error;
use crate::error::require_count;

/// Where the walks of a search begin.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Starts {
    /// At the points that the query [proposes](crate::Query::propose_starts), and at random ones
    /// if it proposes none.
    #[default]
    Proposed,
    /// At random points, as in the paper's Algorithm 2. On short texts this is nearly blind: most
    /// pairs share no word, so there is no slope to climb.
    Random,
}

/// Validated settings for graph nearest-neighbour search. The defaults are the paper's B = E = 5,
/// with proposed starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Gnns {
    pub(crate) restarts: usize,
    pub(crate) steps: usize,
    pub(crate) starts: Starts,
    pub(crate) seed: u64,
}

impl Default for Gnns {
    fn default() -> Self {
        Self { restarts: 5, steps: 5, starts: Starts::Proposed, seed: 0 }
    }
}

impl Gnns {
    /// Settings that start from the default.
    pub fn builder() -> GnnsBuilder {
        GnnsBuilder(Self::default())
    }
}

/// Settings for a [`Gnns`], not yet checked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[must_use]
pub struct GnnsBuilder(pub(crate) Gnns);

impl GnnsBuilder {
    /// B, the walks of each search, from 1 to 1,000.
    pub fn restarts(mut self, restarts: usize) -> Self {
        self.0.restarts = restarts;
        self
    }

    /// E, the most steps of each walk, from 1 to 1,000.
    pub fn steps(mut self, steps: usize) -> Self {
        self.0.steps = steps;
        self
    }

    /// Where walks begin.
    pub fn starts(mut self, starts: Starts) -> Self {
        self.0.starts = starts;
        self
    }

    /// The seed of the random starts. Default: 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.0.seed = seed;
        self
    }

    /// Checks the settings.
    ///
    /// # Errors
    /// Names the first that is out of range.
    pub fn build(self) -> Result<Gnns, Error> {
        require_count("restarts", self.0.restarts)?;
        require_count("search_steps", self.0.steps)?;
        Ok(self.0)
    }
}

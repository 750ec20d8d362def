//! The resolved settings that a model keeps, so that an update goes on as the fit did.

use dmm_cvb::Smoothing;
use docgraph::{Gnns, Starts};
use serde::{Deserialize, Serialize};
use tersely_corpus::Pruning;

use super::choices::Search;

/// All that an update, or a pass of a partitioned fit, needs of the settings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct UpdateConfig {
    pub(crate) words: WordLimits,
    /// `None` if the method uses no graph.
    pub(crate) graph: Option<GraphConfig>,
    pub(crate) smoothing: Smoothing,
    pub(crate) online_smoothing: Smoothing,
    /// Whether β was left to follow the size of the vocabulary.
    pub(crate) tunes_beta: bool,
}

/// Which words enter the vocabulary.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct WordLimits {
    pub(crate) ignore: Vec<String>,
    pub(crate) min_documents: u32,
    pub(crate) max_share: f64,
    pub(crate) max_words: Option<usize>,
}

impl WordLimits {
    /// The bounds for a vocabulary that has `known` words already.
    pub(crate) fn pruning(&self, known: usize) -> Pruning {
        let room = self.max_words.map_or(usize::MAX, |most| most.saturating_sub(known));
        Pruning::default()
            .min_documents(self.min_documents)
            .max_share(self.max_share)
            .max_words(room)
    }
}

/// How neighbours are found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct GraphConfig {
    pub(crate) neighbors: usize,
    pub(crate) symmetric: bool,
    /// Whether a text's nearest by embeddings are joined by its nearest by words.
    pub(crate) joins_words: bool,
    /// The fewest texts that are searched approximately. `None` if every search is exact.
    pub(crate) approximate_from: Option<usize>,
    pub(crate) restarts: usize,
    pub(crate) search_steps: usize,
    pub(crate) random_starts: bool,
    pub(crate) seed: u64,
}

impl GraphConfig {
    /// How the whole graph of `texts` texts is built.
    pub(crate) fn search(&self, texts: usize) -> Search {
        match self.approximate_from {
            Some(fewest) if texts >= fewest => Search::Approximate,
            _ => Search::Exact,
        }
    }

    pub(crate) fn gnns(&self) -> Result<Gnns, docgraph::Error> {
        let starts = if self.random_starts { Starts::Random } else { Starts::Proposed };
        Gnns::builder()
            .restarts(self.restarts)
            .steps(self.search_steps)
            .starts(starts)
            .seed(self.seed)
            .build()
    }
}

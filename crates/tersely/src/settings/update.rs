//! The resolved settings that a model keeps, so that an update goes on as the fit did.

use dmm_cvb::{Mode, Smoothing};
use docgraph::{Gnns, Knn, Starts};
use serde::{Deserialize, Serialize};
use tersely_corpus::Pruning;

use super::choices::{GraphKind, Search};
use super::group::Group;
use super::table::Builder;
use crate::base::{Error, Method};

/// Beyond this many texts, an approximate graph is the better bargain.
const MOST_EXACT: usize = 100_000;
const MOST_EXACT_WMD: usize = 25_000;
const MOST_EXACT_EMBEDDED: usize = 20_000;
const RESTARTS: usize = 5;
const SEARCH_STEPS: usize = 5;

/// All that an update, or a pass of a partitioned fit, needs of the settings.
///
/// It is saved, so a new field here or in its parts needs `#[serde(default)]`.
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

impl UpdateConfig {
    /// Checks the ranges, of values that were chosen or that a file held.
    pub(crate) fn validate(&self) -> Result<(), Error> {
        if let Some(graph) = &self.graph {
            Knn::new(graph.neighbors).validate()?;
            graph.gnns()?;
        }
        Ok(self.words.pruning(0).validate()?)
    }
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
    /// Only the paper preset leaves out the nearest by words.
    pub(crate) fn is_paper(&self) -> bool {
        !self.joins_words
    }

    /// How the whole graph of `texts` texts is built.
    pub(crate) fn search(&self, texts: usize) -> Search {
        match self.approximate_from {
            Some(fewest) if texts >= fewest => Search::Approximate,
            _ => Search::Exact,
        }
    }

    /// The same for their embeddings, of which an exact search compares every pair.
    pub(crate) fn search_by_embeddings(&self, texts: usize) -> Search {
        let may_approximate = self.approximate_from.is_some();
        if may_approximate && texts > MOST_EXACT_EMBEDDED {
            Search::Approximate
        } else {
            self.search(texts)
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

impl Builder {
    /// What a model keeps of its settings.
    pub(crate) fn update_config(&self) -> Result<UpdateConfig, Error> {
        let recipe = self.recipe().build()?;
        let graph = self.graph_config(recipe.neighbor_count());
        let words = WordLimits {
            ignore: self.ignore.clone(),
            min_documents: self.min_documents.unwrap_or(1),
            max_share: self.max_share.unwrap_or(1.0),
            max_words: self.max_words,
        };
        let config = UpdateConfig {
            words,
            graph: self.has_graph().then_some(graph),
            smoothing: recipe.smoothing(Mode::Batch)?,
            online_smoothing: recipe.smoothing(Mode::Online)?,
            tunes_beta: self.beta.is_none() && !self.is_paper(),
        };
        config.validate()?;
        Ok(config)
    }

    fn graph_config(&self, neighbors: usize) -> GraphConfig {
        let approximate_from = match self.search {
            Some(Search::Exact) => None,
            Some(Search::Approximate) => Some(0),
            None if self.has_any_of(&[Group::Gnns]) => Some(0),
            None if self.is_paper() => None,
            None if self.graph_kind() == GraphKind::Wmd => Some(MOST_EXACT_WMD + 1),
            None => Some(MOST_EXACT + 1),
        };
        // The paper's LapDMM has an exact graph, so only its OLapDMM has starts to follow.
        let may_be_online =
            self.method != Some(Method::LapDmm) && self.search != Some(Search::Approximate);
        GraphConfig {
            neighbors,
            symmetric: self.symmetric.unwrap_or(false),
            joins_words: !self.is_paper(),
            approximate_from,
            restarts: self.restarts.unwrap_or(RESTARTS),
            search_steps: self.search_steps.unwrap_or(SEARCH_STEPS),
            random_starts: self.random_starts.unwrap_or(self.is_paper() && may_be_online),
            seed: self.seed.unwrap_or(0),
        }
    }
}

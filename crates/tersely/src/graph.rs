//! The distance that the settings ask for, and its graph.

use docgraph::wmd::{Cost, WordMovers};
use docgraph::{DenseCosine, GnnsGraph, Graph, GrowingGraph, Knn, Neighbors, Wmd, WordCosine};
use ndarray::ArrayView2;

use crate::corpus::vectors::WordVectors;
use crate::corpus::{Documents, Vocabulary};
use crate::progress::Tick;
use crate::settings::GraphConfig;
use crate::{Builder, Error, Notice, Search, WordCost};

/// Below this share of tokens with a vector, WMD mostly compares spellings.
const POOR_COVERAGE: f64 = 0.5;

/// What makes two texts neighbours, with whatever that needs loaded.
pub(crate) enum Metric {
    Words,
    Wmd { movers: WordMovers, coverage: f64, bytes: u64 },
}

impl Metric {
    pub(crate) fn load(
        settings: &Builder,
        vocabulary: &Vocabulary,
        documents: &dyn Documents,
        notices: &mut Vec<Notice>,
    ) -> Result<Self, Error> {
        let Some(path) = &settings.vectors else { return Ok(Self::Words) };
        let vectors = WordVectors::open(path, vocabulary)
            .map_err(|source| Error::Vectors { path: path.clone(), source })?;
        let coverage = vectors.coverage(documents);
        notices.extend((coverage < POOR_COVERAGE).then_some(Notice::PoorCoverage { coverage }));
        notices.extend(
            (vectors.skipped() > 0).then(|| Notice::SkippedVectors { count: vectors.skipped() }),
        );
        let cost = if settings.wmd_cost == Some(WordCost::Euclidean) {
            Cost::Euclidean
        } else {
            Cost::Cosine
        };
        let mut movers = WordMovers::new(vectors.matrix(), cost).map_err(docgraph::Error::from)?;
        if let Some(sinkhorn) = settings.sinkhorn()? {
            // Below this share of a typical cost, single precision cannot tell plans apart.
            if let Some(value) = settings
                .wmd_regularization
                .filter(|&value| value < 1e-4 * f64::from(movers.unrelated()))
            {
                let allowed = "at least a ten-thousandth of the usual cost between these vectors";
                return Err(Error::Parameter { name: "wmd_regularization", value, allowed });
            }
            movers = movers.with_sinkhorn(sinkhorn);
        }
        Ok(Self::Wmd { movers, coverage, bytes: 8 * vectors.matrix().len() as u64 })
    }

    /// The most distinct words of a text that are worth comparing.
    pub(crate) fn most_words(&self) -> usize {
        // A pair of texts costs the product of theirs.
        if matches!(self, Self::Wmd { .. }) { 200 } else { usize::MAX }
    }

    /// The memory that it holds, or held while loading.
    pub(crate) fn bytes(&self) -> u64 {
        match self {
            Self::Wmd { bytes, .. } => *bytes,
            Self::Words => 0,
        }
    }

    /// The share of tokens that have a word vector.
    pub(crate) fn coverage(&self) -> Option<f64> {
        match self {
            Self::Wmd { coverage, .. } => Some(*coverage),
            _ => None,
        }
    }

    /// With `embeddings`, a text's nearest by those are joined by its nearest by words.
    pub(crate) fn graph(
        &self,
        settings: &GraphConfig,
        documents: &dyn Documents,
        embeddings: Option<ArrayView2<'_, f32>>,
        search: Search,
        tick: Tick<'_>,
    ) -> Result<Graph, Error> {
        let graph = match embeddings {
            None => self.nearest(settings, documents, search, tick)?,
            Some(vectors) => {
                let knn = Knn::new(settings.neighbors).on_progress(|at| tick(at.done, at.total));
                let cosine = DenseCosine::new(vectors)?;
                let dense = match search {
                    Search::Exact => knn.dense_cosine(&cosine)?,
                    Search::Approximate => knn.approximate(&cosine, settings.gnns()?, 3)?,
                };
                if !settings.joins_words {
                    dense
                } else {
                    join(&dense, &self.nearest(settings, documents, search, tick)?)?
                }
            }
        };
        Ok(if settings.symmetric { graph.to_symmetric() } else { graph })
    }

    fn nearest(
        &self,
        settings: &GraphConfig,
        documents: &dyn Documents,
        search: Search,
        tick: Tick<'_>,
    ) -> Result<Graph, Error> {
        let knn = Knn::new(settings.neighbors).on_progress(|at| tick(at.done, at.total));
        let gnns = settings.gnns()?;
        let passes =
            |if_proposed| if settings.random_starts { 3 } else { if_proposed };
        let graph = match (self, search) {
            (Self::Words, Search::Exact) => knn.word_cosine(&WordCosine::new(documents)?),
            (Self::Words, _) => knn.approximate(&WordCosine::new(documents)?, gnns, passes(1)),
            (Self::Wmd { movers, .. }, Search::Exact) => knn.wmd(&Wmd::new(documents, movers)?),
            (Self::Wmd { movers, .. }, _) => {
                knn.approximate(&Wmd::new(documents, movers)?, gnns, passes(2))
            }
        };
        Ok(graph?)
    }

    /// Runs `work` with a graph that has no edges yet, or with none if the settings ask for none.
    pub(crate) fn with_growing_graph<T>(
        &self,
        settings: &Builder,
        documents: &dyn Documents,
        embeddings: Option<ArrayView2<'_, f32>>,
        work: impl FnOnce(Option<&mut dyn GrowingGraph>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (neighbors, gnns) = (settings.neighbor_count(), settings.graph_config().gnns()?);
        if let Some(vectors) = embeddings {
            return work(Some(&mut GnnsGraph::new(&DenseCosine::new(vectors)?, neighbors, gnns)?));
        }
        match self {
            _ if !settings.has_graph() => work(None),
            Self::Words => {
                work(Some(&mut GnnsGraph::new(&WordCosine::new(documents)?, neighbors, gnns)?))
            }
            Self::Wmd { movers, .. } => {
                work(Some(&mut GnnsGraph::new(&Wmd::new(documents, movers)?, neighbors, gnns)?))
            }
        }
    }
}

/// The lists of `dense`, each followed by what `words` adds. Centred embeddings at a right angle or more
/// have nothing in common, and only turn up as nearest in a corpus too small to fill the lists.
fn join(dense: &Graph, words: &Graph) -> Result<Graph, Error> {
    let list = |node| {
        let own = &dense.neighbors(node)
            [..dense.distances(node).partition_point(|&distance| distance < 1.0)];
        own.iter()
            .chain(words.neighbors(node).iter().filter(|id| !own.contains(id)))
            .copied()
            .collect::<Vec<_>>()
    };
    Ok(Graph::from_lists((0..dense.node_count() as u32).map(list))?)
}

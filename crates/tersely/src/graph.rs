//! The distance that the settings ask for, and its graph.

use docgraph::wmd::{Cost, WordMovers};
use docgraph::{Graph, Wmd, WordCosine};

use crate::corpus::vectors::WordVectors;
use crate::corpus::{Documents, Vocabulary};
use crate::progress::Tick;
use crate::{Builder, Error, Notice, WordCost};

/// Below this share of tokens with a vector, WMD mostly compares spellings.
const POOR_COVERAGE: f64 = 0.5;

/// What makes two texts neighbours, with whatever that needs loaded.
pub(crate) enum Metric {
    Words,
    Wmd { movers: WordMovers, coverage: f64 },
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
            movers = movers.with_sinkhorn(sinkhorn);
        }
        Ok(Self::Wmd { movers, coverage })
    }

    /// The share of tokens that have a word vector.
    pub(crate) fn coverage(&self) -> Option<f64> {
        match self {
            Self::Wmd { coverage, .. } => Some(*coverage),
            _ => None,
        }
    }

    pub(crate) fn graph(
        &self,
        settings: &Builder,
        documents: &dyn Documents,
        tick: Tick<'_>,
    ) -> Result<Graph, Error> {
        let knn = settings.knn().on_progress(tick);
        let graph = match self {
            Self::Words => knn.word_cosine(&WordCosine::new(documents)?)?,
            Self::Wmd { movers, .. } => knn.wmd(&Wmd::new(documents, movers)?)?,
        };
        Ok(if settings.symmetric == Some(true) { graph.symmetric() } else { graph })
    }
}

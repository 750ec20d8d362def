//! Word vectors, loaded for Word Mover's Distance.

use docgraph::wmd::WordMovers;
use tersely_corpus::vectors::WordVectors;
use tersely_corpus::{Documents, Vocabulary};

use crate::base::{Error, Notice};
use crate::settings::WmdConfig;

/// Below this share of tokens with a vector, WMD mostly compares spellings.
const POOR_COVERAGE: f64 = 0.5;
/// Below this share of a typical cost, single precision cannot tell plans apart.
const LEAST_REGULARIZATION: f64 = 1e-4;
/// Each `f32` is held twice while loading.
const BYTES_PER_VALUE: u64 = 8;

/// The vectors of a fit's words.
pub(crate) struct Movers {
    pub(crate) vectors: WordMovers,
    /// The share of tokens that have a vector.
    pub(crate) coverage: f64,
    /// The memory that they hold, or held while loading.
    pub(crate) bytes: u64,
}

impl Movers {
    /// The most distinct words of a text that are compared. A pair of texts costs the product of theirs.
    pub(crate) const MOST_WORDS: usize = 200;

    pub(crate) fn load(
        config: &WmdConfig,
        vocabulary: &Vocabulary,
        documents: &dyn Documents,
        notices: &mut Vec<Notice>,
    ) -> Result<Self, Error> {
        let file = WordVectors::open(&config.path, vocabulary)
            .map_err(|source| Error::Vectors { path: config.path.clone(), source })?;
        let coverage = file.coverage(documents);
        if coverage < POOR_COVERAGE {
            notices.push(Notice::PoorCoverage { coverage });
        }
        if file.skipped() > 0 {
            notices.push(Notice::SkippedVectors { count: file.skipped() });
        }

        let mut vectors =
            WordMovers::new(file.matrix(), config.cost).map_err(docgraph::Error::from)?;
        if let Some((value, sinkhorn)) = config.solver {
            if value < LEAST_REGULARIZATION * f64::from(vectors.unrelated()) {
                let allowed = "at least a ten-thousandth of the usual cost between these vectors";
                return Err(Error::Parameter { name: "wmd_regularization", value, allowed });
            }
            vectors = vectors.with_sinkhorn(sinkhorn);
        }
        Ok(Self { vectors, coverage, bytes: BYTES_PER_VALUE * file.matrix().len() as u64 })
    }
}

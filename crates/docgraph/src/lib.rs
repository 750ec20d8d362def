#![doc = include_str!("../README.md")]

mod coarse_graph;
mod coarsening;
mod communities;
mod dense;
mod diffusion;
mod distance;
mod error;
mod flows;
mod forest;
mod gnns;
mod graph;
mod knn;
mod nearest;
mod source;
mod spectral;
mod spreading;
#[cfg(feature = "serde")]
mod stored;
#[cfg(feature = "wmd")]
mod word_movers;
mod words;

pub use coarse_graph::CoarseGraph;
pub use coarsening::coarsen;
pub use communities::modularity;
pub use dense::{DenseCosine, DenseQuery};
pub use diffusion::diffuse;
pub use distance::{Distance, FnDistance, FnQuery, Query};
pub use error::Error;
pub use flows::Flows;
pub use gnns::{Gnns, GnnsBuilder, GnnsGraph, GrowingGraph, Starts};
pub use graph::{Graph, Neighbors, validate, validate_node};
pub use knn::{Knn, Progress};
pub use ndarray;
#[cfg(feature = "wmd")]
pub use ot_sinkhorn::{Error as TransportError, Estimate, Sinkhorn, wmd};
pub use source::GraphSource;
pub use spectral::spectral_clusters;
pub use spreading::spread_labels;
pub use tersely_corpus::{Bag, Corpus, DocId, Documents, Error as CorpusError, WordId};
#[cfg(feature = "wmd")]
pub use word_movers::{Wmd, WmdQuery};
pub use words::{WordCosine, WordQuery};

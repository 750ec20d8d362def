#![doc = include_str!("../README.md")]

mod distance;
mod error;
mod graph;
mod knn;
mod nearest;
mod words;

pub use distance::{Distance, FnDistance, FnQuery, Query};
pub use error::Error;
pub use graph::{Graph, Neighbors, validate};
pub use knn::Knn;
pub use tersely_corpus::{Bag, Corpus, DocId, Documents, Error as CorpusError};
pub use words::{WordCosine, WordQuery};

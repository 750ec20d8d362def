#![doc = include_str!("../README.md")]

mod codes;
mod columns;
mod error;
mod fit;
mod keywords;
mod lookup;
mod matrix;
mod model;
mod params;
mod rounds;
mod solvers;
mod start;
#[cfg(feature = "serde")]
mod stored;
mod trainer;

pub use codes::Codes;
pub use error::Error;
pub use fit::{Fit, Progress, Report};
pub use model::Model;
pub use ndarray;
pub use params::{Bstc, BstcBuilder, MAX_TOPICS, Start, Variant};
pub use tersely_corpus::{Bag, Corpus, DocId, Documents, Error as CorpusError, WordId};
pub use trainer::Trainer;

#![doc = include_str!("../README.md")]

mod counts;
mod error;
mod fit;
mod model;
mod objective;
mod online;
mod params;
mod running;
mod search;
mod settling;
mod smoothing;
mod solver;
mod stream;
mod trainer;

pub use docgraph::{Error as GraphError, Graph, GrowingGraph, Neighbors};
pub use error::Error;
pub use fit::{Fit, Progress, Report, Stop};
pub use model::{Model, Prediction};
pub use online::{Online, OnlineBuilder, OnlineTrainer, Schedule};
pub use params::{Dmm, DmmBuilder, MAX_TOPICS, TopicPrior};
pub use search::{Level, MultiStart};
pub use smoothing::{Smoothing, SmoothingBuilder};
pub use stream::Stream;
pub use tersely_corpus::{Bag, Corpus, DocId, Documents, Error as CorpusError, WordId};
pub use trainer::Trainer;

#![doc = include_str!("../README.md")]

mod counts;
mod embeddings;
mod error;
mod fit;
mod guidance;
mod matcher;
mod mending;
mod model;
mod objective;
mod online;
mod params;
mod parts;
mod recipe;
mod reshaping;
mod running;
mod search;
mod settling;
mod smoothing;
mod solver;
#[cfg(feature = "serde")]
mod stored;
mod stream;
mod teaching;
mod trainer;
mod tree;
mod update;

pub use docgraph::{self, Error as GraphError, Graph, GraphSource, GrowingGraph, Neighbors};
pub use embeddings::{Centroids, Embeddings};
pub use error::Error;
pub use fit::{Fit, OnlineFit, Progress, Report};
pub use guidance::Guidance;
pub use matcher::{Candidate, Matcher};
pub use model::{Model, Prediction};
pub use ndarray;
pub use online::{Online, OnlineBuilder, OnlineTrainer, Schedule};
pub use params::{Dmm, DmmBuilder, MAX_TOPICS, TopicPrior};
pub use recipe::{Mode, Recipe, RecipeBuilder, RecipeFit, RecipeTrainer, Step};
pub use search::{Level, MultiStart, SmallGroups};
pub use smoothing::{Smoothing, SmoothingBuilder};
pub use stream::Stream;
pub use teaching::{Blend, Classifier, Correction, Taught, Teacher};
pub use tersely_corpus::{Bag, Corpus, DocId, Documents, Error as CorpusError, WordId};
pub use trainer::Trainer;
pub use tree::{Likeness, TopicTree};
pub use update::Updater;

#![doc = include_str!("../README.md")]

mod assignment;
mod describe;
mod engine;
mod error;
mod fit;
mod graph;
mod lexicon;
mod memory;
mod mixture;
mod model;
mod plan;
mod progress;
mod seeds;
mod settings;
mod topic;
mod trainer;
mod training;

pub use assignment::{Assignment, Status};
pub use error::Error;
pub use fit::{Fit, Notice, Summary};
pub use model::Model;
pub use progress::{Progress, Stage};
pub use settings::{
    Builder, GraphKind, Method, Preset, Prior, Search, StopWords, Tersely, WordCost,
};
pub use topic::{Topic, TopicId};
pub use trainer::Trainer;
pub use {
    bstc, dmm_cvb, docgraph, ot_sinkhorn, tersely_corpus as corpus, tersely_metrics as metrics,
};

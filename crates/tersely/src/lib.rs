#![doc = include_str!("../README.md")]

mod assignment;
mod batch;
mod carried;
mod describe;
mod edit;
mod engine;
mod error;
mod file;
mod fit;
mod graph;
mod intake;
mod lexicon;
mod memory;
mod merged;
mod mixture;
mod model;
#[doc(hidden)]
pub mod partitioned;
mod pipeline;
mod plan;
mod progress;
#[cfg(feature = "report")]
pub mod report;
mod seeds;
mod settings;
mod topic;
mod trainer;
mod training;
mod update;

pub use assignment::{Assignment, Status};
pub use batch::Batch;
pub use error::Error;
#[doc(hidden)]
pub use file::StagedFile;
pub use file::{FormatError, ModelLock};
pub use fit::{Fit, Notice, Summary};
pub use model::Model;
pub use progress::{Progress, Stage};
pub use settings::{
    Builder, GraphKind, Method, Preset, Prior, Search, StopWords, Tersely, WordCost,
};
#[cfg(feature = "encoder")]
pub use tersely_encoder as encoder;
pub use topic::{Topic, TopicId};
pub use trainer::Trainer;
pub use {
    bstc, dmm_cvb, docgraph, ndarray, ot_sinkhorn, tersely_corpus as corpus,
    tersely_metrics as metrics,
};

#![doc = include_str!("../README.md")]

// Each folder imports only from those above it. `.ci/layers.py` reads the order here.
mod base;

mod settings;

mod text;

mod embed;

mod dataset;

mod graph;

mod learn;

mod topics;

mod model;

mod file;

mod driver;

mod output;

#[cfg(feature = "report")]
pub mod report;

pub use base::{Error, FormatError, GroupId, Method, Notice, Progress, Stage, TopicId};
pub use dataset::{Batch, Known};
pub use driver::{Dataset, Fit, Tersely, Trainer, partitioned};
pub use embed::Embedder;
pub use file::{ModelLock, StagedFile};
pub use learn::Summary;
pub use model::{Assignment, Flag, Model, NameRequest, Status, Subject};
pub use output::{Cell, Column, ColumnKind};
pub use settings::{
    Builder, Cleaning, Encode, GraphKind, Groups, Preset, Prior, Search, Setting, SettingKind,
    StopWords, WordCost,
};
#[cfg(feature = "encoder")]
pub use tersely_encoder as encoder;
pub use text::Analyzer;
pub use topics::{Destination, Group, Revision, Taxonomy, Topic};
pub use {
    bstc, dmm_cvb, docgraph, ndarray, ot_sinkhorn, tersely_corpus as corpus,
    tersely_metrics as metrics,
};

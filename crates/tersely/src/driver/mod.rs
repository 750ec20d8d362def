//! The pipeline that runs the other folders in turn, and its public face.

mod advice;
mod describing;
mod draft;
mod drift;
mod embedding;
mod first;
mod fit;
mod further;
mod heritage;
mod knowledge;
mod notices;
pub mod partitioned;
mod pipeline;
mod splitting;
mod stages;
mod start;
mod tersely;
mod trainer;
mod updating;

pub use fit::Fit;
pub use stages::Dataset;
pub use tersely::Tersely;
pub use trainer::Trainer;

//! The pipeline that runs the other folders in turn, and its public face.

mod embedding;
mod fit;
mod notices;
pub mod partitioned;
mod pipeline;
mod stages;
mod start;
mod tersely;
mod trainer;
mod updating;

pub use fit::Fit;
pub use stages::Dataset;
pub use tersely::Tersely;
pub use trainer::Trainer;

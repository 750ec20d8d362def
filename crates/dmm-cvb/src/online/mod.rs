//! OLapDMM (Algorithm 4): learning from one mini-batch at a time.

mod learner;
mod params;
mod trainer;

pub use params::{Online, OnlineBuilder, Schedule};
pub use trainer::OnlineTrainer;

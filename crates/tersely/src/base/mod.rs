//! What every other folder shares: errors, notices, ids, progress and memory.

mod choice;
mod error;
mod format_error;
mod ids;
mod memory;
mod method;
mod notice;
mod progress;

pub(crate) use choice::choice;
pub use error::Error;
pub(crate) use format_error::FORMAT;
pub use format_error::FormatError;
pub use ids::{GroupId, TopicId};
pub(crate) use memory::available_memory;
pub use method::Method;
pub use notice::Notice;
pub(crate) use progress::{Monitor, OnDownload};
pub use progress::{Progress, Stage};

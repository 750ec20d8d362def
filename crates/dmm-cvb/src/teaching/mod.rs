//! Learning from documents whose topics are known.

mod anchor;
mod blend;
mod correction;
mod coverage;
mod lesson;
mod linear;
mod teacher;
mod validation;

pub use blend::Blend;
pub use correction::Correction;
pub(crate) use coverage::{Coverage, free_topics};
pub(crate) use lesson::Lesson;
pub use linear::Classifier;
pub use teacher::{Taught, Teacher};

use crate::DocId;

/// A document with its known topic.
pub(crate) type Pin = (DocId, usize);

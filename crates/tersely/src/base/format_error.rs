//! Why bytes are not a model.

use super::memory::readable;

/// The format that this version writes.
pub(crate) const FORMAT: u32 = 2;

/// Why bytes are not a model.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum FormatError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("the file is empty")]
    Empty,
    #[error("this is not a Tersely model")]
    NotAModel,
    #[error(
        "it has format {format}, but this version reads up to format {FORMAT}; upgrade Tersely"
    )]
    LaterFormat { format: u32 },
    #[error("the file is cut short or damaged: its checksum does not match")]
    Checksum,
    #[error("its content is not valid: {problem}")]
    Invalid { problem: String },
    #[error("it needs about {} of memory, which is more than there is", readable(*.needed))]
    Memory { needed: u64 },
    #[error("it needs {feature:?}, which this version does not have; upgrade Tersely")]
    LaterFeature { feature: String },
}

impl FormatError {
    pub(crate) fn invalid(problem: impl std::fmt::Display) -> Self {
        Self::Invalid { problem: problem.to_string() }
    }

    /// Fails with `problem` unless the rule `holds`.
    pub(crate) fn require(holds: bool, problem: &str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::invalid(problem)) }
    }
}

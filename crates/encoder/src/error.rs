use std::path::PathBuf;

/// What another library said.
pub(crate) type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Why a model cannot be had or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error("cannot read {}", .path.display())]
    Read { path: PathBuf, source: Cause },
    #[error("cannot write {}", .path.display())]
    Write { path: PathBuf, source: std::io::Error },
    #[error(
        "the model uses {feature}, which is not supported; use one like all-MiniLM-L6-v2, or bring your own embeddings"
    )]
    Unsupported { feature: String },
    #[error(
        "{name:?} is neither a folder nor a model's name, such as sentence-transformers/all-MiniLM-L6-v2"
    )]
    BadName { name: String },
    #[error("cannot download {url}")]
    Download { url: String, source: Cause },
    #[error("the model failed on a text")]
    Inference { source: Cause },
    #[error("cancelled")]
    Cancelled,
    #[error("there is no folder for the cache of models; set HF_HOME")]
    NoCache,
}

impl Error {
    pub(crate) fn inference(source: impl Into<Cause>) -> Self {
        Self::Inference { source: source.into() }
    }
}

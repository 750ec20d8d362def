//! Where a model is.

use std::ffi::OsString;
use std::path::PathBuf;

/// The name of the model in the folder that a fit writes.
pub(crate) const MODEL_FILE: &str = "model.tersely";

/// A model's file, and its folder if that is what the user named. Only then do the other files in it follow the model.
#[derive(Debug, Clone)]
pub(crate) struct ModelPlace {
    pub(crate) file: PathBuf,
    pub(crate) folder: Option<PathBuf>,
}

impl From<OsString> for ModelPlace {
    fn from(given: OsString) -> Self {
        let path = PathBuf::from(given);
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            Self { file: path.join(MODEL_FILE), folder: Some(path) }
        } else {
            Self { file: path, folder: None }
        }
    }
}

//! Opening and changing a model file.

use std::path::Path;

use anyhow::Result;
use tersely::{Model, ModelLock};

use super::staged::Staged;
use super::terminal;
use crate::folder::warn_if_unfinished;

pub(crate) fn load(path: &Path) -> Result<Model> {
    warn_if_unfinished(path);
    Ok(Model::load(path)?)
}

/// The same, with another share of rows to flag as off-topic if one is given.
pub(crate) fn load_with(path: &Path, off_topic: Option<f64>) -> Result<Model> {
    let mut model = load(path)?;
    off_topic.into_iter().try_for_each(|share| model.set_off_topic(share))?;
    Ok(model)
}

/// Waits until no other process is changing the model at `path`.
pub(crate) fn lock(path: &Path) -> Result<ModelLock> {
    Ok(ModelLock::acquire(path, || {
        terminal::note("note", format_args!("waiting for another change to {}", path.display()))
    })?)
}

/// Unlike [`Model::save`], it leaves no temporary file after an interrupt.
pub(crate) fn save(model: &Model, path: &Path) -> Result<()> {
    let file = Staged::create(path)?;
    file.write_all(&model.to_bytes())?;
    Staged::commit([file])
}

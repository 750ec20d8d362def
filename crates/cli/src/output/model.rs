//! Opening and changing a model file.

use std::path::Path;

use anyhow::Result;
use tersely::{Model, ModelLock};

use super::folder::warn_if_unfinished;
use super::staged::Staged;
use super::terminal;

pub(crate) fn load(path: &Path) -> Result<Model> {
    warn_if_unfinished(path);
    Ok(Model::load(path)?)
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

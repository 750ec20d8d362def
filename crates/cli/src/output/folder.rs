//! The folder of a fit, whose files must all come from one run.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use tersely::ModelLock;

use super::model::lock;
use super::staged::Staged;
use super::terminal;
use crate::args::{MODEL_FILE, RESULT_FILES};
use crate::interrupt;

/// It exists while the files are being replaced, and so stays after a kill.
const MARKER: &str = "UNFINISHED.txt";
const EXPLANATION: &str = "a fit was stopped while it replaced the files of this folder. Those that are \
    here come from one run, the earlier or the stopped one, but some may be missing. Run the fit again";

/// Commits `files`, the first of which is the model.
pub(crate) fn replace_results(folder: &Path, files: [Staged; 4]) -> Result<()> {
    files.iter().try_for_each(Staged::sync)?;
    let _model = lock(&folder.join(MODEL_FILE))?;
    let _uninterrupted = interrupt::temporary_files();
    let marker = folder.join(MARKER);
    let cannot_write = || format!("cannot write {}", marker.display());
    // A new folder has no model to lock, so two first fits take turns by the marker.
    let _turn = loop {
        fs::write(&marker, format!("Tersely: {EXPLANATION}.\n")).with_context(cannot_write)?;
        let turn = ModelLock::acquire(&marker, || {})?;
        if marker.exists() {
            break turn;
        }
    };
    Staged::rename(files.into())?;
    fs::remove_file(&marker).with_context(cannot_write)
}

/// Names the files of a fit that lie beside its `model`, which has just been changed.
pub(crate) fn note_stale_results(model: &Path) {
    let is_beside =
        |name: &&str| model.ends_with(MODEL_FILE) && model.with_file_name(name).exists();
    let stale: Vec<&str> = RESULT_FILES.into_iter().filter(is_beside).collect();
    if !stale.is_empty() {
        let message = format!(
            "{} still show the topics as they were; predict labels rows anew",
            stale.join(", ")
        );
        terminal::note("note", message);
    }
}

pub(super) fn warn_if_unfinished(model: &Path) {
    if model.with_file_name(MARKER).exists() {
        terminal::note("warning", format_args!("{}: {EXPLANATION}", model.display()));
    }
}

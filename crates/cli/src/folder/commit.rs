//! Replacing the files of a folder together.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tersely::ModelLock;

use super::aside::Aside;
use crate::interrupt;
use crate::output::staged::Staged;
use crate::output::terminal;

/// It exists while the files are being replaced, and so stays after a kill.
const MARKER: &str = "UNFINISHED.txt";
const EXPLANATION: &str = "a run was stopped while it replaced the files of this folder. Those that are \
    here come from one run, the earlier or the stopped one, but some may be missing. Run the fit again, or make any edit";

/// Why a folder is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Occasion {
    /// It gets other rows and topics.
    Fit,
    /// Its rows and its ids go on.
    Change,
}

/// Commits the copies that go `aside`, removes the files that are `outdated`, and commits `files`, the first of which is the model.
/// The caller holds its lock.
pub(super) fn replace(
    folder: &Path,
    files: Vec<Staged>,
    aside: Vec<Aside>,
    outdated: &[PathBuf],
) -> Result<()> {
    files.iter().try_for_each(Staged::sync)?;
    for Aside { copy, note } in aside {
        Staged::commit([copy])?;
        terminal::note("note", note);
    }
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
    for path in outdated {
        fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))?;
    }
    Staged::rename(files)?;
    fs::remove_file(&marker).with_context(cannot_write)
}

pub(crate) fn warn_if_unfinished(model: &Path) {
    if model.with_file_name(MARKER).exists() {
        terminal::note("warning", format_args!("{}: {EXPLANATION}", model.display()));
    }
}

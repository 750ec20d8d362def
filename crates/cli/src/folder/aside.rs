//! Keeping what a user has put work into, before it is replaced.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tersely::Model;

use super::checks::{Checks, Digest};
use crate::args::MODEL_FILE;
use crate::output::staged::Staged;

/// A copy that is ready to be committed, and what to tell the user then.
pub(super) struct Aside {
    pub(super) copy: Staged,
    pub(super) note: String,
}

/// Copies the table `name` if the user has changed it, or if it holds cells of theirs that `would_be_lost`.
pub(super) fn changed_table(
    folder: &Path,
    name: &str,
    checks: &Checks,
    would_be_lost: bool,
) -> Result<Option<Aside>> {
    let path = folder.join(name);
    if !path.exists() {
        return Ok(None);
    }
    let digest = Digest::of(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let reason = match checks.0.get(name) {
        Some(check) if check.digest != digest => "was changed",
        Some(_) if would_be_lost => "has cells of your own",
        Some(_) => return Ok(None),
        None => "may have been changed",
    };
    copy(&path, "changed", reason).map(Some)
}

/// Copies the model if it was edited, or is none that this version can tell that of.
pub(super) fn edited_model(folder: &Path) -> Result<Option<Aside>> {
    let path = folder.join(MODEL_FILE);
    let reason = match path.exists().then(|| Model::load(&path)) {
        Some(Ok(model)) if model.is_edited() => "was edited, taught or updated",
        Some(Err(_)) => "cannot be read",
        _ => return Ok(None),
    };
    copy(&path, "edited", reason).map(Some)
}

fn copy(path: &Path, mark: &str, reason: &str) -> Result<Aside> {
    let place = free_place(path, mark);
    let copy = Staged::create(&place)?;
    copy.write(|mut file| {
        let mut original = File::open(path)?;
        // What someone has made private stays so.
        file.set_permissions(original.metadata()?.permissions())?;
        io::copy(&mut original, &mut file)
    })?;
    Ok(Aside {
        copy,
        note: format!("{} {reason}, so it was put aside as {}", path.display(), place.display()),
    })
}

/// The first of `topics.changed-1.csv`, `topics.changed-2.csv` and so on that is not taken.
fn free_place(path: &Path, mark: &str) -> PathBuf {
    let extension = path.extension().unwrap_or_default().display();
    let mut number = 1;
    loop {
        let place = path.with_extension(format!("{mark}-{number}.{extension}"));
        if place.symlink_metadata().is_err() {
            return place;
        }
        number += 1;
    }
}

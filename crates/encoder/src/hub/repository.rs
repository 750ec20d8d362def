//! One model in the hub's cache.
//!
//! `refs/main` names a commit. `snapshots/COMMIT` links to that commit's files in `blobs`, and
//! `.no_exist/COMMIT` has an empty file for each one that was asked for in vain.

use std::path::{Path, PathBuf};

use crate::Error;
use crate::folder::{Description, Kind, MODULES, POOLING};

pub(super) const MAIN: &str = "refs/main";

pub(super) struct Repository {
    pub(super) folder: PathBuf,
}

/// The files of one commit.
pub(super) struct Snapshot {
    pub(super) folder: PathBuf,
    pub(super) absent: PathBuf,
}

impl Repository {
    pub(super) fn new(cache: &Path, name: &str) -> Result<Self, Error> {
        Ok(Self { folder: cache.join(format!("models--{}", folder_name(name)?)) })
    }

    /// The commit that the main branch had when it was last fetched, and then any others.
    pub(super) fn snapshots(&self) -> Vec<Snapshot> {
        let main = std::fs::read_to_string(self.folder.join(MAIN)).unwrap_or_default();
        let entries =
            std::fs::read_dir(self.folder.join("snapshots")).into_iter().flatten().flatten();
        let mut commits: Vec<String> =
            entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        commits.sort_by_key(|commit| (commit != main.trim(), commit.clone()));
        commits.iter().map(|commit| self.snapshot(commit)).collect()
    }

    pub(super) fn snapshot(&self, commit: &str) -> Snapshot {
        let under = |part| self.folder.join(part).join(commit);
        Snapshot { folder: under("snapshots"), absent: under(".no_exist") }
    }
}

impl Snapshot {
    /// Whether it has the file, or knows that there is none.
    pub(super) fn knows(&self, file: &str) -> bool {
        self.folder.join(file).exists() || self.absent.join(file).exists()
    }

    /// Another client may have fetched only the weights, and without its modules a model would pool wrongly.
    pub(super) fn can_run(&self) -> bool {
        let has = |file: &str| self.folder.join(file).exists();
        let Ok(description) = Description::read(&self.folder) else { return false };
        let is_static = matches!(description.kind, Kind::Static);
        let knows_pooling = is_static || !has(MODULES) || self.knows(POOLING);
        self.knows(MODULES)
            && knows_pooling
            && has(&description.tokenizer)
            && has(&description.weights)
    }
}

/// A model's name as one part of a path.
pub(super) fn folder_name(name: &str) -> Result<String, Error> {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    if name.split('/').count() > 2 || !name.split('/').all(is_part) {
        return Err(Error::BadName { name: name.to_owned() });
    }
    Ok(name.replace('/', "--"))
}

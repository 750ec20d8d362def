//! Files that appear whole or not at all.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::lock::open_to_lock;

/// A temporary name has so many random letters and digits between these.
const PREFIX: &str = ".tersely-";
const SUFFIX: &str = ".partial";
const RANDOM_CHARACTERS: usize = 6;

/// A file under a temporary name, which is removed unless it is committed.
///
/// [`Model::save`](crate::Model::save) writes through one. Use it for results that a crash must not
/// leave half written.
#[derive(Debug)]
pub struct StagedFile {
    temporary: NamedTempFile,
    path: PathBuf,
}

impl StagedFile {
    /// Starts the file that is to be `path`. It removes those in its folder that a killed process left.
    ///
    /// # Errors
    /// If `path` is something other than a file, or its folder cannot be written to.
    pub fn create(path: &Path) -> io::Result<Self> {
        // A link stays a link, and its target is replaced.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let earlier = path.metadata().ok();
        if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
            return Err(io::Error::other("it is not a plain file"));
        }
        remove_abandoned(folder_of(&path));
        let temporary = locked_temporary(folder_of(&path))?;
        if let Some(earlier) = earlier {
            // Results that someone has made private stay so.
            temporary.as_file().set_permissions(earlier.permissions())?;
        }
        Ok(Self { temporary, path })
    }

    /// Writes all of `path`. An earlier file there stays whole until the new one is.
    ///
    /// # Errors
    /// As [`create`](Self::create), or if the write fails.
    pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
        let staged = Self::create(path)?;
        staged.file().write_all(bytes)?;
        staged.file().sync_all()?;
        staged.commit()
    }

    /// The file, to write to.
    pub fn file(&self) -> &File {
        self.temporary.as_file()
    }

    /// Where it is until it is committed.
    pub fn temporary_path(&self) -> &Path {
        self.temporary.path()
    }

    /// Removes the earlier file of its name, if there is one. Do so for all but the first of several files
    /// that belong together before committing any, and a crash cannot leave old and new ones side by side.
    ///
    /// # Errors
    /// If it cannot be removed.
    pub fn remove_earlier(&self) -> io::Result<()> {
        match std::fs::remove_file(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            outcome => outcome,
        }
    }

    /// Gives it its name. It must have been synced.
    ///
    /// # Errors
    /// If it cannot be renamed.
    pub fn commit(self) -> io::Result<()> {
        self.temporary.persist(&self.path)?;
        // Makes the rename last too, where a folder can be opened.
        let _ = File::open(folder_of(&self.path)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

/// Its lock shows that its process lives, and ends with that.
fn locked_temporary(folder: &Path) -> io::Result<NamedTempFile> {
    loop {
        // Opened like any file, so that it gets the usual permissions instead of private ones.
        let temporary = tempfile::Builder::new()
            .prefix(PREFIX)
            .suffix(SUFFIX)
            .rand_bytes(RANDOM_CHARACTERS)
            .make_in(folder, |path| File::create_new(path))?;
        // Where there are no locks, nobody takes it for abandoned either.
        let _ = temporary.as_file().lock();
        // Someone may have done so just before the lock.
        if temporary.path().exists() {
            return Ok(temporary);
        }
    }
}

/// What cannot be removed stays, and does no harm.
fn remove_abandoned(folder: &Path) {
    let is_random = |rest: &str| {
        rest.len() == RANDOM_CHARACTERS && rest.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let is_ours = entry
            .file_name()
            .to_str()
            .and_then(|name| name.strip_prefix(PREFIX)?.strip_suffix(SUFFIX))
            .is_some_and(is_random);
        if is_ours
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = open_to_lock(&entry.path())
            && file.try_lock().is_ok()
        {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

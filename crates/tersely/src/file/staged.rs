//! Files that appear whole or not at all.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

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
    /// Starts the file that is to be `path`.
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
        // Opened like any file, so that it gets the usual permissions instead of private ones.
        let temporary = tempfile::Builder::new()
            .prefix(".tersely-")
            .make_in(folder_of(&path), |path| File::create_new(path))?;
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

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

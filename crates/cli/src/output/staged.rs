//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tersely::StagedFile;

use crate::interrupt;

/// A [`StagedFile`] that names itself in errors, and that an interrupt removes too.
pub(crate) struct Staged {
    temporary: StagedFile,
    path: PathBuf,
    /// Whether the earlier file is of use beside the new others too, and so stays until it is replaced.
    extends_earlier: bool,
}

impl Staged {
    /// Starts `path`, creating its folder.
    pub(crate) fn create(path: &Path) -> Result<Self> {
        let create = || {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            StagedFile::create(path)
        };
        let mut to_remove = interrupt::temporary_files();
        let temporary = create().with_context(|| cannot_write(path))?;
        to_remove.push(temporary.temporary_path().to_owned());
        Ok(Self { temporary, path: path.to_owned(), extends_earlier: false })
    }

    /// Says that it holds all that the earlier file does, which a kill must then not lose.
    pub(crate) fn extending_earlier(self) -> Self {
        Self { extends_earlier: true, ..self }
    }

    /// Where it can be read before it is committed.
    pub(crate) fn temporary_path(&self) -> &Path {
        self.temporary.temporary_path()
    }

    /// Runs `write` on the file, naming it in any error.
    pub(crate) fn write<'a, T>(
        &'a self,
        write: impl FnOnce(&'a File) -> std::io::Result<T>,
    ) -> Result<T> {
        write(self.temporary.file()).with_context(|| cannot_write(&self.path))
    }

    pub(crate) fn write_all(&self, bytes: &[u8]) -> Result<()> {
        self.write(|mut file| file.write_all(bytes))
    }

    /// Waits for the disk now, so that the commit need not.
    pub(crate) fn sync(&self) -> Result<()> {
        self.write(File::sync_all)
    }

    pub(crate) fn file(&self) -> &File {
        self.temporary.file()
    }

    pub(crate) fn cannot_write(&self) -> String {
        cannot_write(&self.path)
    }

    /// Gives `files` their names, once all are safely on disk.
    pub(crate) fn commit(files: impl IntoIterator<Item = Self>) -> Result<()> {
        let files: Vec<Self> = files.into_iter().collect();
        files.iter().try_for_each(Self::sync)?;
        let _uninterrupted = interrupt::temporary_files();
        Self::rename(files)
    }

    /// Whenever it is killed, those that are there come from one run, and the first is among them.
    pub(crate) fn rename(files: Vec<Self>) -> Result<()> {
        for file in files.iter().skip(1).filter(|file| !file.extends_earlier) {
            file.temporary.remove_earlier().with_context(|| file.cannot_write())?;
        }
        for Self { temporary, path, .. } in files {
            temporary.commit().with_context(|| cannot_write(&path))?;
        }
        Ok(())
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

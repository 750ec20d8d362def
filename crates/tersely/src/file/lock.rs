//! One change to a model's file at a time.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

use crate::base::Error;

/// Makes all others who ask for the lock of a model's file wait, until it is dropped. Hold one from
/// loading a model to saving it, as the command does, and two changes made at once both last. Reading
/// needs none, and [`Model::save`](crate::Model::save) does not look for one.
///
/// ```
/// # use tersely::{Model, ModelLock, Tersely, TopicId};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("tickets.tersely");
/// # Tersely::builder().build()?.fit(&["paper jam"])?.model().save(&path)?;
/// let _lock = ModelLock::acquire(&path, || eprintln!("waiting"))?;
/// let mut model = Model::load(&path)?;
/// model.rename(TopicId(0), "Printers")?;
/// model.save(&path)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct ModelLock {
    _file: Option<File>,
}

impl ModelLock {
    /// Waits for the file at `path`, calling `on_wait` first if it has to. A file that does not exist
    /// yet needs no lock.
    ///
    /// # Errors
    /// If the file cannot be opened, or its file system has no locks.
    pub fn acquire(path: impl AsRef<Path>, mut on_wait: impl FnMut()) -> Result<Self, Error> {
        let path = path.as_ref();
        let mut acquire = || loop {
            let Some(file) = open(path)? else { return Ok(None) };
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => {
                    on_wait();
                    file.lock()?;
                }
                attempt => attempt?,
            }
            if is_current(&file, path)? {
                return Ok(Some(file));
            }
        };
        let file = acquire().map_err(|source| Error::Write { path: path.to_owned(), source })?;
        Ok(Self { _file: file })
    }
}

/// Network file systems lock only a file that is open for writing. One that is read-only can still be
/// replaced, and locked on a local disk.
pub(super) fn open_to_lock(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).open(path).or_else(|_| File::open(path))
}

#[cfg(unix)]
fn open(path: &Path) -> io::Result<Option<File>> {
    match path.is_file().then(|| open_to_lock(path)) {
        Some(Err(error)) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        opened => opened.transpose(),
    }
}

/// Whoever held the lock may have put a new file in its place.
#[cfg(unix)]
fn is_current(file: &File, path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;
    let locked = file.metadata()?.ino();
    Ok(path.metadata().is_ok_and(|current| current.ino() == locked))
}

/// Elsewhere a lock keeps readers out too, so it goes on an empty file beside the model.
#[cfg(not(unix))]
fn open(path: &Path) -> io::Result<Option<File>> {
    path.is_file()
        .then(|| {
            File::options()
                .append(true)
                .read(true)
                .create(true)
                .open(path.with_added_extension("lock"))
        })
        .transpose()
}

#[cfg(not(unix))]
fn is_current(_: &File, _: &Path) -> io::Result<bool> {
    Ok(true)
}

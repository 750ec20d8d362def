//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::NamedTempFile;
use tersely::{Model, ModelLock};

use super::terminal;
use crate::failure::WrongCall;
use crate::interrupt;

/// A file written under a temporary name, which is removed unless it is committed.
pub(crate) struct Staged {
    temporary: NamedTempFile,
    path: PathBuf,
}

impl Staged {
    /// Starts `path`, creating its folder.
    pub(crate) fn create(path: &Path) -> Result<Self> {
        // A link stays a link, and its target is replaced.
        let target = path.is_symlink().then(|| path.canonicalize().ok()).flatten();
        let path = target.as_deref().unwrap_or(path);
        let create = || {
            fs::create_dir_all(folder_of(path))?;
            // Opened like any file, so that it gets the usual permissions instead of private ones.
            tempfile::Builder::new()
                .prefix(".tersely-")
                .make_in(folder_of(path), |path| File::create_new(path))
        };
        let mut to_remove = interrupt::temporary_files();
        let temporary = create().with_context(|| cannot_write(path))?;
        to_remove.push(temporary.path().to_owned());
        // Results that someone has made private stay so.
        if let Ok(earlier) = fs::metadata(path) {
            anyhow::ensure!(earlier.is_file(), "{}: it is not a plain file", cannot_write(path));
            temporary
                .as_file()
                .set_permissions(earlier.permissions())
                .with_context(|| cannot_write(path))?;
        }
        Ok(Self { temporary, path: path.to_owned() })
    }

    /// Runs `write` on the file, naming it in any error.
    pub(crate) fn write<'a, T>(
        &'a self,
        write: impl FnOnce(&'a File) -> std::io::Result<T>,
    ) -> Result<T> {
        write(self.temporary.as_file()).with_context(|| cannot_write(&self.path))
    }

    pub(crate) fn write_all(&self, bytes: &[u8]) -> Result<()> {
        self.write(|mut file| file.write_all(bytes))
    }

    /// Waits for the disk now, so that the commit need not.
    pub(crate) fn sync(&self) -> Result<()> {
        self.write(File::sync_all)
    }

    pub(crate) fn file(&self) -> &File {
        self.temporary.as_file()
    }

    pub(crate) fn cannot_write(&self) -> String {
        cannot_write(&self.path)
    }

    /// Gives `files` their names, once all are safely on disk.
    pub(crate) fn commit(files: impl IntoIterator<Item = Self>) -> Result<()> {
        let files: Vec<Self> = files.into_iter().collect();
        files.iter().try_for_each(Self::sync)?;
        let _uninterrupted = interrupt::temporary_files();
        for Self { temporary, path } in files {
            temporary.persist(&path).with_context(|| cannot_write(&path))?;
            // Makes the rename last too, where a folder can be opened.
            let _ = File::open(folder_of(&path)).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }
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

/// Refuses to write over a file that the command reads, or to write one twice.
pub(crate) fn protect_inputs<'a>(
    inputs: impl IntoIterator<Item = &'a Path>,
    outputs: &[PathBuf],
) -> Result<()> {
    if let [first, second] = outputs
        && std::path::absolute(first)? == std::path::absolute(second)?
    {
        bail!(WrongCall(format!(
            "two outputs would both be {}; choose another place",
            first.display()
        )));
    }
    let outputs: Vec<PathBuf> =
        outputs.iter().filter_map(|path| path.canonicalize().ok()).collect();
    for input in inputs {
        let resolved =
            if input == Path::new("-") { Path::new("/dev/stdin") } else { input }.canonicalize();
        if resolved.is_ok_and(|resolved| outputs.contains(&resolved)) {
            bail!(WrongCall(format!(
                "the output would overwrite the input {}; choose another place",
                input.display()
            )));
        }
    }
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

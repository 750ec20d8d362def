//! Copying a model from the hub: its settings first, and its weights only if it can be run.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use safetensors::SafeTensors;
use serde::de::IgnoredAny;

use super::Hub;
use super::client::{Fetched, OnProgress};
use super::repository::{MAIN, Repository, Snapshot, folder_name};
use crate::Error;
use crate::error::Cause;
use crate::folder::{CONFIG, Description, LIMITS, MODULES, POOLING, PROMPTS};
use crate::saving::save;

/// The small files that describe a model. Few models have them all.
const SETTINGS: [&str; 5] = [CONFIG, MODULES, POOLING, LIMITS, PROMPTS];
/// Stands for the commit, if a mirror names none.
const UNKNOWN_COMMIT: &str = "main";

/// Each of the [`SETTINGS`], if the model has it.
type Settings = Vec<(&'static str, Option<Fetched>)>;

impl Hub {
    /// The folder of the model `name`, such as `sentence-transformers/all-MiniLM-L6-v2`, in the hub's
    /// cache. It is downloaded unless it is there already.
    ///
    /// `callback` gets the bytes so far of the weights, from 0, and their size if that is known. Breaking cancels.
    ///
    /// # Errors
    /// If there is no such model or it is of another kind, the network or the disk fails, or it is cancelled.
    pub fn fetch(
        &self,
        name: &str,
        mut callback: impl FnMut(u64, Option<u64>) -> ControlFlow<()>,
    ) -> Result<PathBuf, Error> {
        let repository = self.repository(name)?;
        let cached = repository.snapshots().into_iter().find(Snapshot::can_run);
        let is_whole = |snapshot: &&Snapshot| SETTINGS.iter().all(|file| snapshot.knows(file));
        if let Some(whole) = cached.as_ref().filter(is_whole) {
            return Ok(whole.folder.clone());
        }
        let settings = match (self.settings(name), cached) {
            // Not every client notes the files that a model lacks.
            (Err(_), Some(cached)) => return Ok(cached.folder),
            (settings, _) => settings?,
        };
        let commit = settings.iter().find_map(|(_, file)| file.as_ref()?.commit.clone());
        let commit = commit.unwrap_or(UNKNOWN_COMMIT.into());
        let snapshot = repository.snapshot(&commit);
        for (file, fetched) in settings {
            match fetched {
                Some(fetched) => store(&repository, &snapshot.folder, file, &fetched)?,
                None => save(&snapshot.absent.join(file), &[])?,
            }
        }
        self.large_files(name, &snapshot.folder, &mut callback, |file, fetched| {
            store(&repository, &snapshot.folder, file, fetched)
        })?;
        save(&repository.folder.join(MAIN), commit.as_bytes())?;
        Ok(snapshot.folder)
    }

    fn settings(&self, name: &str) -> Result<Settings, Error> {
        let mut settings = Vec::new();
        for file in SETTINGS {
            settings.push((file, self.get(name, file, &mut |_, _| ControlFlow::Continue(()))?));
        }
        if settings.iter().all(|(_, fetched)| fetched.is_none()) {
            return Err(self.not_found(name, CONFIG));
        }
        Ok(settings)
    }

    /// Hands the tokeniser and the weights to `keep`, if the settings in `folder` are of a model that can be run.
    fn large_files(
        &self,
        name: &str,
        folder: &Path,
        callback: OnProgress<'_>,
        keep: impl Fn(&str, &Fetched) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Description { tokenizer, weights, .. } = Description::read(folder)?;
        let silent: OnProgress<'_> = &mut |_, _| ControlFlow::Continue(());
        for (file, callback) in [(tokenizer, silent), (weights, &mut *callback)] {
            if !folder.join(&file).exists() {
                let fetched = self.get(name, &file, callback)?;
                keep(&file, &fetched.ok_or_else(|| self.not_found(name, &file))?)?;
            }
        }
        Ok(())
    }

    /// A file that is whole. A proxy's login page must not end up in the cache.
    fn get(
        &self,
        name: &str,
        file: &str,
        callback: OnProgress<'_>,
    ) -> Result<Option<Fetched>, Error> {
        let url = self.client.url(name, file);
        let Some(fetched) = self.client.get(&url, callback)? else { return Ok(None) };
        match check(file, &fetched) {
            Ok(()) => Ok(Some(fetched)),
            Err(cause) => Err(Error::Download {
                url,
                source: format!("what came is damaged ({cause})").into(),
            }),
        }
    }

    fn not_found(&self, name: &str, file: &str) -> Error {
        let source = if name.contains('/') {
            "the hub answered 404 Not Found: there is no such model, or it lacks this file"
        } else {
            "there is no such folder, and a name on the hub has an owner, as in sentence-transformers/all-MiniLM-L6-v2"
        };
        Error::Download { url: self.client.url(name, file), source: source.into() }
    }
}

fn check(file: &str, fetched: &Fetched) -> Result<(), Cause> {
    if let Some(promised) = &fetched.sha256 {
        let digest = ring::digest::digest(&ring::digest::SHA256, &fetched.bytes);
        let found: String = digest.as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
        if !found.eq_ignore_ascii_case(promised) {
            return Err("its SHA-256 is not the one that the hub gave".into());
        }
    }
    if file.ends_with(".json") {
        serde_json::from_slice::<IgnoredAny>(&fetched.bytes)?;
    } else {
        SafeTensors::read_metadata(&fetched.bytes)?;
    }
    Ok(())
}

/// Keeps a file as a blob with a link to it, or as it is where there is no tag or there are no links.
fn store(
    repository: &Repository,
    snapshot: &Path,
    file: &str,
    fetched: &Fetched,
) -> Result<(), Error> {
    let path = snapshot.join(file);
    #[cfg(unix)]
    if let Some(tag) = &fetched.tag {
        let blob = repository.folder.join("blobs").join(tag);
        // A mirror's tags need not tell its files apart.
        let is_other = std::fs::read(&blob).is_ok_and(|kept| kept != fetched.bytes);
        if !is_other {
            save(&blob, &fetched.bytes)?;
            let target = format!("{}blobs/{tag}", "../".repeat(1 + file.split('/').count()));
            let linked = std::fs::create_dir_all(path.parent().unwrap_or(snapshot))
                .and_then(|()| std::os::unix::fs::symlink(target, &path));
            if linked.is_ok() || path.exists() {
                return Ok(());
            }
        }
    }
    save(&path, &fetched.bytes)
}

/// As [`Hub::fetch`], but into a plain folder under `cache`, which no other client of the hub shares.
///
/// # Errors
/// As [`Hub::fetch`].
pub fn fetch(
    name: &str,
    cache: impl AsRef<Path>,
    mut callback: impl FnMut(u64, Option<u64>) -> ControlFlow<()>,
) -> Result<PathBuf, Error> {
    let folder = cache.as_ref().join(folder_name(name)?);
    // The weights come last, so a folder that has them is whole.
    if Description::read(&folder).is_ok_and(|model| folder.join(model.weights).exists()) {
        return Ok(folder);
    }
    let hub = Hub::from_environment();
    let keep = |file: &str, fetched: &Fetched| save(&folder.join(file), &fetched.bytes);
    for (file, fetched) in hub.settings(name)? {
        fetched.map_or(Ok(()), |fetched| keep(file, &fetched))?;
    }
    hub.large_files(name, &folder, &mut callback, keep)?;
    Ok(folder)
}

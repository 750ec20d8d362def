//! The built-in encoder, by the name of a model or of its folder.

use std::path::{Path, PathBuf};

use ndarray::Array2;
use tersely_encoder::Encoder;

use super::embedder::Embedder;
use super::kind::{EmbeddingKind, EncoderId};
use super::places;
use crate::base::{Error, OnDownload};

struct Named {
    encoder: Encoder,
    /// That on the hub, or the last part of its folder's path.
    name: String,
}

type Opened = Box<dyn Embedder + Send>;

/// The encoder `name` at its best, downloaded if need be.
pub(crate) fn open_for_fit(name: &str, on_download: &mut OnDownload<'_>) -> Result<Opened, Error> {
    let only_in_own_cache =
        || places::in_own_cache(name).filter(|_| places::in_shared_cache(name).is_empty());
    let folder = match as_folder(name).or_else(only_in_own_cache) {
        Some(folder) => folder,
        None => fetch(name, on_download)?,
    };
    let mut named = Named::open(name, &folder, |encoder| encoder.with_own_prompt().quantized())?;
    // A fit tends to be run again.
    if let Some(cache) = places::vectors() {
        named.encoder = named.encoder.with_cache(cache);
    }
    Ok(Box::new(named))
}

/// The encoder `own` of a model, or `None` if this machine has nothing by that name.
pub(super) fn find_for_model(
    kind: &EmbeddingKind,
    own: &EncoderId,
) -> Result<Option<Opened>, Error> {
    let mut folders = Vec::from_iter(places::remembered(&own.fingerprint));
    folders.extend(downloaded(&own.name));
    first_that_suits(kind, own, &own.name, folders).transpose()
}

/// The encoder `own` of a model, which the user says is `name`. It is downloaded if need be.
pub(super) fn open_for_model(
    kind: &EmbeddingKind,
    own: &EncoderId,
    name: &str,
    on_download: &mut OnDownload<'_>,
) -> Result<Opened, Error> {
    if let Some(folder) = as_folder(name) {
        return open_like(kind, own, name, &folder);
    }
    if let Some(Ok(opened)) = first_that_suits(kind, own, name, downloaded(name)) {
        return Ok(opened);
    }
    open_like(kind, own, name, &fetch(name, on_download)?)
}

/// The encoder in the first of `folders` that has the right one, or else why the last does not.
fn first_that_suits(
    kind: &EmbeddingKind,
    own: &EncoderId,
    name: &str,
    folders: Vec<PathBuf>,
) -> Option<Result<Opened, Error>> {
    let mut refusal = None;
    for folder in folders {
        match open_like(kind, own, name, &folder) {
            Ok(opened) => return Some(Ok(opened)),
            Err(error) => refusal = Some(Err(error)),
        }
    }
    refusal
}

fn open_like(
    kind: &EmbeddingKind,
    own: &EncoderId,
    name: &str,
    folder: &Path,
) -> Result<Opened, Error> {
    let named = Named::open(name, folder, |encoder| encoder.set_up_like(&own.fingerprint))?;
    kind.require_maker(&named)?;
    Ok(Box::new(named))
}

fn as_folder(name: &str) -> Option<PathBuf> {
    Path::new(name).canonicalize().ok().filter(|path| path.is_dir())
}

fn downloaded(name: &str) -> Vec<PathBuf> {
    places::in_shared_cache(name).into_iter().chain(places::in_own_cache(name)).collect()
}

#[cfg(feature = "download")]
fn fetch(name: &str, on_download: &mut OnDownload<'_>) -> Result<PathBuf, Error> {
    let hub = tersely_encoder::Hub::from_environment();
    let folder = hub.fetch(name, |done, total| on_download(name, done, total));
    folder.map_err(|error| failure(name, error))
}

#[cfg(not(feature = "download"))]
fn fetch(name: &str, _: &mut OnDownload<'_>) -> Result<PathBuf, Error> {
    let source = "it is not on this machine, and this build lacks the feature download".into();
    let cached = places::in_shared_cache(name).into_iter().next();
    cached.ok_or(Error::Encoder { name: name.to_owned(), source })
}

fn failure(name: &str, error: tersely_encoder::Error) -> Error {
    match error {
        tersely_encoder::Error::Cancelled => Error::Cancelled,
        error => Error::Encoder { name: name.to_owned(), source: error.into() },
    }
}

impl Named {
    fn open(
        name: &str,
        folder: &Path,
        set_up: impl FnOnce(Encoder) -> Encoder,
    ) -> Result<Self, Error> {
        let encoder = set_up(Encoder::open(folder).map_err(|error| failure(name, error))?);
        if as_folder(name).is_none_or(|named| named != folder) {
            return Ok(Self { encoder, name: name.to_owned() });
        }
        places::remember(encoder.fingerprint(), folder);
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { encoder, name })
    }
}

impl Embedder for Named {
    fn fingerprint(&self) -> &str {
        self.encoder.fingerprint()
    }

    fn embed(&self, texts: &[&str]) -> Result<Array2<f32>, Error> {
        self.encoder.embed(texts)
    }

    fn name(&self) -> &str {
        &self.name
    }

    fn words(&self) -> Box<dyn Iterator<Item = String> + '_> {
        Box::new(self.encoder.words())
    }
}

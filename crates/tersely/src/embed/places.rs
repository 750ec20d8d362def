//! Where encoders and their vectors are kept on this machine.

use std::path::{Path, PathBuf};

use tersely_encoder::Hub;

/// Tersely's own cache.
fn cache() -> Option<PathBuf> {
    let variable =
        |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let shared = variable("XDG_CACHE_HOME")
        .or_else(|| variable("LOCALAPPDATA"))
        .or_else(|| Some(std::env::home_dir()?.join(".cache")));
    Some(shared?.join("tersely"))
}

/// The folder for vectors that were computed before.
pub(super) fn vectors() -> Option<PathBuf> {
    Some(cache()?.join("embeddings"))
}

/// The folders of the hub's cache that hold the model `name`.
pub(super) fn in_shared_cache(name: &str) -> Vec<PathBuf> {
    Hub::from_environment().cached(name).unwrap_or_default()
}

/// The folder into which version 0.1.0 downloaded the model `name`, if it did.
pub(super) fn in_own_cache(name: &str) -> Option<PathBuf> {
    let folder = cache()?.join("models").join(name.replace(['/', '\\'], "--"));
    folder.join("model.safetensors").exists().then_some(folder)
}

/// Notes where an encoder's folder is. A model is handed on, and so must not hold a path itself.
pub(super) fn remember(fingerprint: &str, folder: &Path) {
    let (Some(note), Some(folder)) = (note_on(fingerprint), folder.to_str()) else { return };
    let made = note.parent().map_or(Ok(()), std::fs::create_dir_all);
    // Without the note, the user only has to name the folder again.
    drop(made.and_then(|()| std::fs::write(note, folder)));
}

pub(super) fn remembered(fingerprint: &str) -> Option<PathBuf> {
    let folder = PathBuf::from(std::fs::read_to_string(note_on(fingerprint)?).ok()?);
    folder.is_dir().then_some(folder)
}

/// A fingerprint comes from a model's file, so only the digest at its start goes into a path.
fn note_on(fingerprint: &str) -> Option<PathBuf> {
    let digest: String = fingerprint.chars().take_while(char::is_ascii_hexdigit).collect();
    Some(cache()?.join("folders").join(format!("{digest}.txt")))
}

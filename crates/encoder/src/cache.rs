//! Vectors kept on disk, a file for each run of texts.

use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::Error;
use crate::saving::save;

/// Where the vectors of some texts are kept.
pub(crate) struct Entry {
    path: PathBuf,
}

impl Entry {
    pub(crate) fn new(folder: &Path, fingerprint: &str, texts: &[impl AsRef<str>]) -> Self {
        let mut key = Xxh3::new();
        for text in texts.iter().map(AsRef::as_ref).chain([fingerprint]) {
            key.update(text.as_bytes());
            // No UTF-8 text holds this byte.
            key.update(&[0xff]);
        }
        Self { path: folder.join(format!("{:032x}", key.digest128())) }
    }

    /// The values, unless the file is missing or damaged.
    pub(crate) fn read(&self, count: usize) -> Option<Vec<f32>> {
        let bytes = std::fs::read(&self.path).ok()?;
        let (values, checksum) = bytes.split_last_chunk()?;
        (values.len() == 4 * count && xxh3_64(values).to_le_bytes() == *checksum)
            .then(|| values.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
    }

    pub(crate) fn write(&self, values: &[f32]) -> Result<(), Error> {
        let mut bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        save(&self.path, &bytes)
    }
}

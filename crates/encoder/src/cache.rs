//! Vectors kept on disk, a file for each run of texts.

use std::io::Write;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::Error;

/// Where the vectors of some texts are kept.
pub(crate) struct Entry {
    folder: PathBuf,
    name: String,
}

impl Entry {
    pub(crate) fn new(folder: &Path, model: &str, texts: &[impl AsRef<str>]) -> Self {
        let mut key = Xxh3::new();
        for text in texts {
            key.update(text.as_ref().as_bytes());
            // No UTF-8 text holds this byte.
            key.update(&[0xff]);
        }
        Self { folder: folder.join(model), name: format!("{:032x}", key.digest128()) }
    }

    /// The values, unless the file is missing or damaged.
    pub(crate) fn read(&self, count: usize) -> Option<Vec<f32>> {
        let bytes = std::fs::read(self.folder.join(&self.name)).ok()?;
        let (values, checksum) = bytes.split_last_chunk()?;
        (values.len() == 4 * count && xxh3_64(values).to_le_bytes() == *checksum)
            .then(|| values.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
    }

    pub(crate) fn write(&self, values: &[f32]) -> Result<(), Error> {
        let mut bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        let write = || {
            std::fs::create_dir_all(&self.folder)?;
            let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
            file.write_all(&bytes)?;
            file.persist(self.folder.join(&self.name))?;
            Ok(())
        };
        write().map_err(|source| Error::Write { path: self.folder.clone(), source })
    }
}

//! Saving and loading a model.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::frame::{self, MAGIC};
use super::staged::StagedFile;
use super::{v1, v2};
use crate::base::{Error, FormatError};
use crate::model::Model;

impl Model {
    /// Writes the model to `path`. An earlier file there stays whole until the new one is.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        StagedFile::write(path, &self.to_bytes())
            .map_err(|source| Error::Write { path: path.to_owned(), source })
    }

    /// Reads a model that this or an earlier version saved.
    ///
    /// # Errors
    /// If the file cannot be read, or is not a whole model.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        read_file(path).map_err(|source| Error::Load { path: path.to_owned(), source })
    }

    /// The content of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (header, arrays) = v2::write(self);
        frame::write(header, arrays)
    }

    /// Reads the content of a model's file.
    ///
    /// # Errors
    /// If `bytes` are not a whole model.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let frame = frame::read(bytes)?;
        match frame.format {
            1 => v1::read(frame.header, frame.arrays),
            _ => v2::read(frame.header, frame.arrays),
        }
    }
}

fn read_file(path: &Path) -> Result<Model, FormatError> {
    let mut file = File::open(path)?;
    let mut bytes = Vec::new();
    // Another kind of file may be huge, and its first bytes give it away.
    file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
    if bytes == MAGIC {
        file.read_to_end(&mut bytes)?;
    }
    Model::from_bytes(&bytes)
}

/// The bytes of its file.
impl serde::Serialize for Model {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_bytes().serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for Model {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_bytes(&Vec::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

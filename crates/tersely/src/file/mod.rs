//! The model file. `docs/model-format.md` specifies it.

mod arrays;
mod header;
mod lock;
mod staged;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use lock::ModelLock;
pub use staged::StagedFile;

use crate::{Error, Model};

const MAGIC: [u8; 8] = *b"TERSELY\0";
const FORMAT: u32 = 1;

/// Why bytes are not a model.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum FormatError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the file is empty")]
    Empty,
    #[error("this is not a Tersely model")]
    NotAModel,
    #[error(
        "it has format {format}, but this version reads up to format {FORMAT}; upgrade Tersely"
    )]
    LaterFormat { format: u32 },
    #[error("the file is cut short or damaged: its checksum does not match")]
    Checksum,
    #[error("its content is not valid: {problem}")]
    Invalid { problem: String },
    #[error("it needs about {} of memory, which is more than there is", crate::memory::readable(*.needed))]
    Memory { needed: u64 },
}

fn invalid(problem: impl std::fmt::Display) -> FormatError {
    FormatError::Invalid { problem: problem.to_string() }
}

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
        let load = || {
            // Another kind of file may be huge, and shows at once.
            let (mut file, mut bytes) = (File::open(&path)?, Vec::new());
            Read::by_ref(&mut file).take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
            if bytes == MAGIC {
                file.read_to_end(&mut bytes)?;
            }
            Self::from_bytes(&bytes)
        };
        load().map_err(|source| Error::Load { path: path.as_ref().to_owned(), source })
    }

    /// The content of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let header = header::write(self);
        let mut bytes =
            [&MAGIC[..], &FORMAT.to_le_bytes(), &(header.len() as u64).to_le_bytes(), &header]
                .concat();
        arrays::write(&self.engine, &mut bytes);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads the content of a model's file.
    ///
    /// # Errors
    /// If `bytes` are not a whole model.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let rest = bytes.strip_prefix(&MAGIC).ok_or(if bytes.is_empty() {
            FormatError::Empty
        } else {
            FormatError::NotAModel
        })?;
        let (format, rest) = rest.split_first_chunk().ok_or(FormatError::Checksum)?;
        match u32::from_le_bytes(*format) {
            0 => return Err(FormatError::NotAModel),
            FORMAT => {}
            format => return Err(FormatError::LaterFormat { format }),
        }
        let (rest, checksum) = rest.split_last_chunk().ok_or(FormatError::Checksum)?;
        if crc32fast::hash(&bytes[..bytes.len() - checksum.len()]).to_le_bytes() != *checksum {
            return Err(FormatError::Checksum);
        }
        let parts = rest.split_first_chunk().and_then(|(length, rest)| {
            rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)
        });
        let (header, arrays) =
            parts.ok_or_else(|| invalid("the header is longer than the file"))?;
        header::read(header, arrays)
    }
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

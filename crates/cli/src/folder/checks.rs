//! What the command last wrote into the tables of a folder, by which it knows a user's changes.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::CHECKS_FILE;

const BUFFER_BYTES: usize = 256 << 10;

/// The check of each table, under the name of its file.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Checks(pub(super) BTreeMap<String, Check>);

#[derive(Serialize, Deserialize)]
pub(super) struct Check {
    pub(super) digest: Digest,
    /// The columns that the command fills.
    pub(super) columns: Vec<String>,
    /// Whether the user's own follow those.
    pub(super) has_own_columns: bool,
}

/// The length and the CRC-32 of a file.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Digest(u64, u32);

impl Checks {
    /// Those that cannot be read are none, and so every table counts as changed.
    pub(super) fn of_folder(folder: &Path) -> Self {
        let bytes = std::fs::read(folder.join(CHECKS_FILE)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }
}

impl Digest {
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        let mut file = BufReader::with_capacity(BUFFER_BYTES, File::open(path)?);
        let (mut length, mut hasher) = (0, crc32fast::Hasher::new());
        loop {
            let bytes = file.fill_buf()?;
            let count = bytes.len();
            if count == 0 {
                return Ok(Self(length, hasher.finalize()));
            }
            hasher.update(bytes);
            length += count as u64;
            file.consume(count);
        }
    }
}

//! Zip archives, of which workbooks are a kind. A name in one is never used as a path.

use std::fs::File;
use std::io::{self, Read, Seek};

use zip::ZipArchive;

use super::Error;

/// An archive may unpack to this many bytes, or to this many times its own size. Tables shrink
/// about tenfold, and only a file made to fill a disk shrinks a thousandfold.
const ALWAYS_ALLOWED_BYTES: u64 = 128 << 20;
const MOST_RATIO: u64 = 200;
/// The parts that every workbook of Excel, or of ODS, has one of.
const WORKBOOK_PARTS: [&str; 3] = ["[Content_Types].xml", "xl/workbook.xml", "content.xml"];

pub(super) struct Archive(ZipArchive<File>);

impl Archive {
    pub(super) fn open(file: &File) -> Result<Self, Error> {
        let mut zip = ZipArchive::new(file.try_clone()?).map_err(damaged)?;
        let mut unpacked = 0_u64;
        for index in 0..zip.len() {
            unpacked = unpacked.saturating_add(zip.by_index_raw(index).map_err(damaged)?.size());
        }
        if unpacked > ALWAYS_ALLOWED_BYTES.max(MOST_RATIO.saturating_mul(file.metadata()?.len())) {
            return Err(Error::TooLarge {
                reason: "it unpacks to over 128 MiB and 200 times its size",
            });
        }
        Ok(Self(zip))
    }

    pub(super) fn is_workbook(&self) -> bool {
        WORKBOOK_PARTS.iter().any(|part| self.0.index_for_name(part).is_some())
    }

    /// The name of each entry, in the order of their indices.
    pub(super) fn names(&mut self) -> Result<Vec<String>, Error> {
        let count = self.0.len();
        let name = |index| {
            Ok(String::from_utf8_lossy(self.0.by_index_raw(index).map_err(damaged)?.name_raw())
                .into_owned())
        };
        (0..count).map(name).collect()
    }

    /// Hands an entry to `take`. It fails if the entry is longer than it says, or damaged.
    pub(super) fn read<T>(
        &mut self,
        index: usize,
        take: impl FnOnce(&mut dyn Read) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let entry = self.0.by_index(index).map_err(damaged)?;
        let declared = entry.size();
        let mut entry = entry.take(declared.saturating_add(1));
        let taken = take(&mut entry)?;
        io::copy(&mut entry, &mut io::sink())?;
        if entry.limit() == 0 {
            Err(damaged("a file in it is longer than it says"))
        } else {
            Ok(taken)
        }
    }

    /// An entry, in a temporary file that has no name.
    pub(super) fn unpack(&mut self, index: usize) -> Result<File, Error> {
        let mut file = tempfile::tempfile()?;
        self.read(index, |entry| Ok(io::copy(entry, &mut file)?))?;
        file.rewind()?;
        Ok(file)
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    let message =
        format!("the zip archive or workbook is damaged, or cannot be unpacked here: {cause}");
    Error::Io(io::Error::new(io::ErrorKind::InvalidData, message))
}

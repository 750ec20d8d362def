//! Texts that wait until all have been seen, since only then are their boilerplate and their language known.

use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use tempfile::SpooledTempFile;

use crate::base::Error;

/// More than this goes to a temporary file that has no name.
const MOST_BYTES_IN_MEMORY: usize = 16 << 20;
/// A wave of texts that are read back ends at whichever of these comes first.
const WAVE_TEXTS: usize = 32_768;
const WAVE_BYTES: usize = 8 << 20;
const BUFFER_BYTES: usize = 64 << 10;

/// Texts in their order.
pub(crate) struct Spool {
    /// Each text after its length.
    spool: BufWriter<SpooledTempFile>,
    pub(super) count: usize,
    pub(super) bytes: u64,
}

impl Spool {
    pub(super) fn new() -> Self {
        let spool =
            BufWriter::with_capacity(BUFFER_BYTES, SpooledTempFile::new(MOST_BYTES_IN_MEMORY));
        Self { spool, count: 0, bytes: 0 }
    }

    /// The texts must have been checked, so that their lengths fit 32 bits.
    pub(super) fn add<'t>(
        &mut self,
        texts: impl IntoIterator<Item = &'t str>,
    ) -> Result<(), Error> {
        for text in texts {
            self.spool.write_all(&(text.len() as u32).to_le_bytes()).map_err(spool_error)?;
            self.spool.write_all(text.as_bytes()).map_err(spool_error)?;
            self.count += 1;
            self.bytes += text.len() as u64;
        }
        Ok(())
    }

    /// Hands the texts to `take`, a wave at a time.
    pub(crate) fn replay(
        self,
        mut take: impl FnMut(&[&str]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut spool = self.spool.into_inner().map_err(|error| spool_error(error.into_error()))?;
        spool.rewind().map_err(spool_error)?;
        let mut spool = BufReader::with_capacity(BUFFER_BYTES, spool);
        let mut left = self.count;
        while left > 0 {
            let (wave, lengths) = read_wave(&mut spool, left).map_err(spool_error)?;
            let mut rest = wave.as_str();
            let mut texts = Vec::with_capacity(lengths.len());
            for length in lengths {
                let text;
                (text, rest) = rest.split_at(length);
                texts.push(text);
            }
            take(&texts)?;
            left -= texts.len();
        }
        Ok(())
    }
}

/// Up to `most` texts end to end, and the length of each.
fn read_wave(spool: &mut impl Read, most: usize) -> io::Result<(String, Vec<usize>)> {
    let mut bytes = Vec::new();
    let mut lengths = Vec::new();
    while lengths.len() < most.min(WAVE_TEXTS) && bytes.len() < WAVE_BYTES {
        let mut length = [0; size_of::<u32>()];
        spool.read_exact(&mut length)?;
        let (start, length) = (bytes.len(), u32::from_le_bytes(length) as usize);
        bytes.resize(start + length, 0);
        spool.read_exact(&mut bytes[start..])?;
        lengths.push(length);
    }
    Ok((String::from_utf8(bytes).map_err(io::Error::other)?, lengths))
}

fn spool_error(source: io::Error) -> Error {
    Error::Spool { source }
}

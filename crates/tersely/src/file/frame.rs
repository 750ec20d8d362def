//! What all formats share: a mark, the format's number, a header, arrays and a checksum.

use super::arrays::{ALIGNMENT, Arrays};
use crate::base::{FORMAT, FormatError};

pub(super) const MAGIC: [u8; 8] = *b"TERSELY\0";
/// The bytes of the mark, the format and the header's length.
const BEFORE_HEADER: usize = MAGIC.len() + size_of::<u32>() + size_of::<u64>();

/// The parts of a file whose checksum matches.
pub(super) struct Frame<'a> {
    pub(super) format: u32,
    pub(super) header: &'a [u8],
    pub(super) arrays: &'a [u8],
}

pub(super) fn write(mut header: Vec<u8>, arrays: Arrays<'_>) -> Vec<u8> {
    // JSON may end in spaces, which align the arrays within the whole file.
    let arrays_start = (BEFORE_HEADER + header.len()).next_multiple_of(ALIGNMENT);
    header.resize(arrays_start - BEFORE_HEADER, b' ');

    let mut bytes = MAGIC.to_vec();
    bytes.extend(FORMAT.to_le_bytes());
    bytes.extend((header.len() as u64).to_le_bytes());
    bytes.extend(header);
    arrays.write(&mut bytes);
    let checksum = crc32fast::hash(&bytes);
    bytes.extend(checksum.to_le_bytes());
    bytes
}

pub(super) fn read(bytes: &[u8]) -> Result<Frame<'_>, FormatError> {
    if bytes.is_empty() {
        return Err(FormatError::Empty);
    }
    let rest = bytes.strip_prefix(&MAGIC).ok_or(FormatError::NotAModel)?;
    let (format, rest) = rest.split_first_chunk().ok_or(FormatError::Checksum)?;
    let format = u32::from_le_bytes(*format);
    if format == 0 {
        return Err(FormatError::NotAModel);
    }
    if format > FORMAT {
        return Err(FormatError::LaterFormat { format });
    }

    let (rest, checksum) = rest.split_last_chunk().ok_or(FormatError::Checksum)?;
    let checked = &bytes[..bytes.len() - checksum.len()];
    if crc32fast::hash(checked) != u32::from_le_bytes(*checksum) {
        return Err(FormatError::Checksum);
    }

    let too_long = || FormatError::invalid("the header is longer than the file");
    let (length, rest) = rest.split_first_chunk().ok_or_else(too_long)?;
    let length = usize::try_from(u64::from_le_bytes(*length)).map_err(|_| too_long())?;
    let (header, arrays) = rest.split_at_checked(length).ok_or_else(too_long)?;
    Ok(Frame { format, header, arrays })
}

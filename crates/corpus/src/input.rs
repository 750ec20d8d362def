//! Bytes from a file that may be gzipped.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use flate2::bufread::MultiGzDecoder;

const BUFFER: usize = 1 << 16;

pub(crate) type Input<'a> = Box<dyn BufRead + Send + 'a>;

/// Buffers `source`, and decompresses it if it begins like a gzip file, whatever its name.
pub(crate) fn decompressed<'a>(source: impl Read + Send + 'a) -> io::Result<Input<'a>> {
    let (head, input) = peek(source, 2)?;
    if head == [0x1f, 0x8b] {
        Ok(Box::new(BufReader::with_capacity(BUFFER, MultiGzDecoder::new(input))))
    } else {
        Ok(input)
    }
}

/// Up to `length` first bytes of `source`, and all of `source` again.
pub(crate) fn peek<'a>(
    mut source: impl Read + Send + 'a,
    length: usize,
) -> io::Result<(Vec<u8>, Input<'a>)> {
    let mut head = Vec::new();
    source.by_ref().take(length as u64).read_to_end(&mut head)?;
    let whole = Cursor::new(head.clone()).chain(source);
    Ok((head, Box::new(BufReader::with_capacity(BUFFER, whole))))
}

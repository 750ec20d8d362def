//! Matrices from NumPy's `.npy` files, read as a stream of rows.
//!
//! ```
//! let mut file = b"\x93NUMPY\x01\x00\x39\x00{'descr': '<f4', 'fortran_order': False, 'shape': (1, 2)}".to_vec();
//! file.extend([0.5f32, 2.0].map(f32::to_le_bytes).as_flattened());
//!
//! let mut matrix = tersely_corpus::npy::Reader::new(std::io::Cursor::new(file))?;
//! assert_eq!(matrix.read(matrix.row_count())?, ndarray::array![[0.5, 2.0]]);
//! # Ok::<(), tersely_corpus::npy::Error>(())
//! ```

use std::io::{self, Read, Seek, SeekFrom};

use ndarray::{Array2, ShapeBuilder};

use crate::vectors::MAX_DIMENSIONS;

const MAX_HEADER_BYTES: usize = 1 << 16;

/// Why a file is not a matrix of finite numbers. Rows count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("this is not a .npy file; write one with numpy.save")]
    UnknownFormat,
    #[error("the values are of type {found:?}, but must be float16, float32 or float64")]
    Type { found: String },
    #[error(
        "the shape is {found:?}, but must be rows × columns, with 1 to {MAX_DIMENSIONS} columns"
    )]
    Shape { found: Vec<u64> },
    #[error("the header promises {promised} bytes of values, but the file holds {found}")]
    LengthMismatch { promised: u128, found: u64 },
    #[error("row {row} holds a value that is not finite")]
    NonFinite { row: usize },
}

/// A matrix of floats in either byte order and either layout.
#[derive(Debug)]
pub struct Reader<R> {
    source: R,
    header: Header,
    start: u64,
    next: usize,
}

#[derive(Debug, Clone, Copy)]
struct Header {
    rows: usize,
    width: usize,
    value_bytes: usize,
    big_endian: bool,
    by_column: bool,
}

impl<R: Read + Seek> Reader<R> {
    /// Reads the header, and checks it against the length of `source`.
    ///
    /// # Errors
    /// If `source` is not a whole matrix of floats.
    pub fn new(mut source: R) -> Result<Self, Error> {
        let mut head = Vec::new();
        source.by_ref().take(MAX_HEADER_BYTES as u64).read_to_end(&mut head)?;
        let (length, before) = match head.strip_prefix(b"\x93NUMPY") {
            Some(&[1, _, a, b, ..]) => (u32::from_le_bytes([a, b, 0, 0]), 10),
            Some(&[2 | 3, _, a, b, c, d, ..]) => (u32::from_le_bytes([a, b, c, d]), 12),
            _ => return Err(Error::UnknownFormat),
        };
        let text = head[before..].get(..length as usize).ok_or(Error::UnknownFormat)?;
        let header = Header::parse(&String::from_utf8_lossy(text))?;
        let start = (before + text.len()) as u64;
        let found = source.seek(SeekFrom::End(0))?.saturating_sub(start);
        let promised = header.rows as u128 * (header.width * header.value_bytes) as u128;
        if promised != u128::from(found) {
            return Err(Error::LengthMismatch { promised, found });
        }
        Ok(Self { source, header, start, next: 0 })
    }

    /// The rows in the file.
    pub fn row_count(&self) -> usize {
        self.header.rows
    }

    /// The length of a row.
    pub fn width(&self) -> usize {
        self.header.width
    }

    /// The next `count` rows, or as many as are left.
    ///
    /// # Errors
    /// If the source fails, or a value is not finite in single precision.
    pub fn read(&mut self, count: usize) -> Result<Array2<f32>, Error> {
        let Header { rows, width, value_bytes, by_column, .. } = self.header;
        let count = count.min(rows - self.next);
        let (runs, run_length) = if by_column { (width, count) } else { (1, count * width) };
        let (mut values, mut bytes) =
            (Vec::with_capacity(count * width), vec![0; run_length * value_bytes]);
        for run in 0..runs {
            let first = if by_column { run * rows + self.next } else { self.next * width };
            self.source.seek(SeekFrom::Start(self.start + first as u64 * value_bytes as u64))?;
            self.source.read_exact(&mut bytes)?;
            values
                .extend(bytes.chunks_exact_mut(value_bytes).map(|value| self.header.decode(value)));
        }
        let matrix = Array2::from_shape_vec((count, width).set_f(by_column), values)
            .map_err(io::Error::other)?;
        if let Some(row) =
            matrix.rows().into_iter().position(|row| row.iter().any(|value| !value.is_finite()))
        {
            return Err(Error::NonFinite { row: self.next + row + 1 });
        }
        self.next += count;
        Ok(matrix)
    }
}

impl Header {
    /// The header is a Python dictionary of three keys.
    fn parse(text: &str) -> Result<Self, Error> {
        let text = text.replace('"', "'").replace(char::is_whitespace, "");
        let between = |key: &str, end: char| {
            let value = text.split_once(key).and_then(|(_, rest)| rest.split_once(end));
            value.map(|(value, _)| value).ok_or(Error::UnknownFormat)
        };
        let kind = between("'descr':'", '\'').unwrap_or("a record");
        let sizes = between("'shape':(", ')')?.split(',').filter(|size| !size.is_empty());
        let shape: Result<Vec<u64>, _> =
            sizes.map(|size| size.trim_end_matches('L').parse()).collect();
        let shape = shape.map_err(|_| Error::UnknownFormat)?;
        let (big_endian, value_bytes) = match *kind.as_bytes() {
            [order @ (b'<' | b'>'), b'f', size @ (b'2' | b'4' | b'8')] => {
                (order == b'>', usize::from(size - b'0'))
            }
            _ => return Err(Error::Type { found: kind.to_owned() }),
        };
        match shape[..] {
            [rows, width]
                if rows <= u32::MAX.into() && (1..=MAX_DIMENSIONS as u64).contains(&width) =>
            {
                let by_column = text.contains("'fortran_order':True");
                Ok(Self {
                    rows: rows as usize,
                    width: width as usize,
                    value_bytes,
                    big_endian,
                    by_column,
                })
            }
            _ => Err(Error::Shape { found: shape }),
        }
    }

    #[inline]
    fn decode(self, bytes: &mut [u8]) -> f32 {
        if self.big_endian {
            bytes.reverse();
        }
        match *bytes {
            [a, b] => half::f16::from_le_bytes([a, b]).to_f32(),
            [a, b, c, d] => f32::from_le_bytes([a, b, c, d]),
            _ => bytes.first_chunk().map_or(f32::NAN, |&bytes| f64::from_le_bytes(bytes) as f32),
        }
    }
}

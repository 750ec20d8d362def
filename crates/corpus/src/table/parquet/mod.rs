//! Rows from Parquet.

mod columns;
mod zones;

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};

use parquet::basic::Compression;
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::reader::RowIter;

use super::{Error, Format, MAX_ROW_BYTES, Row, Source};
use columns::Shape;

pub(super) struct Parquet {
    rows: RowIter<'static>,
    shapes: Vec<Shape>,
    number: u64,
}

impl Parquet {
    /// Gives the source and its columns.
    pub(super) fn open(file: File) -> Result<(Self, Vec<String>), Error> {
        let reader = guarded(|| SerializedFileReader::new(file))?;
        let mut first = 1u64;
        for group in reader.metadata().row_groups() {
            if group.columns().iter().any(|column| {
                matches!(column.compression(), Compression::BROTLI(_) | Compression::LZO)
            }) {
                return Err(Error::Unsupported { kind: "Parquet compressed with Brotli or LZO" });
            }
            // Pages are unpacked whole, so this must be known beforehand.
            if group.total_byte_size() / group.num_rows().max(1) > MAX_ROW_BYTES as i64 {
                return Err(Error::RowTooLong { line: first });
            }
            first = first.saturating_add_signed(group.num_rows());
        }
        let metadata = reader.metadata().file_metadata();
        let zones = guarded(|| Ok(zones::of_columns(metadata)))?;
        let mut names = Vec::new();
        let shapes = Shape::of_members(metadata.schema(), "", &zones, &mut names);
        Ok((Self { rows: RowIter::from_file_into(Box::new(reader)), shapes, number: 0 }, names))
    }
}

impl Source for Parquet {
    fn next(&mut self, row: &mut Row, _: usize) -> Result<Option<u64>, Error> {
        let Some(record) = guarded(|| self.rows.next().transpose())? else { return Ok(None) };
        self.number += 1;
        guarded(|| {
            Shape::write_members(&self.shapes, record, row);
            Ok(())
        })?;
        if row.byte_count() > MAX_ROW_BYTES {
            Err(Error::RowTooLong { line: self.number })
        } else {
            Ok(Some(self.number))
        }
    }
}

/// The library panics on some damaged files, and on types that it cannot show.
fn guarded<T>(work: impl FnOnce() -> Result<T, ParquetError>) -> Result<T, Error> {
    let outcome = catch_unwind(AssertUnwindSafe(work))
        .map_err(|_| Error::malformed(Format::Parquet, "it cannot be decoded"))?;
    outcome.map_err(|error| Error::malformed(Format::Parquet, error))
}

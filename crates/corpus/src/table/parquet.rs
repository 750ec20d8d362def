//! Rows from Parquet.

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};

use parquet::basic::Compression;
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::record::reader::RowIter;

use super::{Error, Format, MAX_ROW_BYTES, Row, Source};

pub(super) struct Parquet {
    rows: RowIter<'static>,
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
        let fields = reader.metadata().file_metadata().schema().get_fields();
        let columns = fields.iter().map(|field| field.name().to_owned()).collect();
        Ok((Self { rows: RowIter::from_file_into(Box::new(reader)), number: 0 }, columns))
    }
}

impl Source for Parquet {
    fn next(&mut self, row: &mut Row, _: usize) -> Result<Option<u64>, Error> {
        let Some(record) = guarded(|| self.rows.next().transpose())? else { return Ok(None) };
        self.number += 1;
        guarded(|| {
            record.into_columns().into_iter().for_each(|(_, field)| row.push(&cell(field)));
            Ok(())
        })?;
        if row.byte_count() > MAX_ROW_BYTES {
            Err(Error::RowTooLong { line: self.number })
        } else {
            Ok(Some(self.number))
        }
    }
}

fn cell(field: Field) -> String {
    match field {
        Field::Null => String::new(),
        Field::Str(text) => text,
        // Bytes that are no text are a key, such as a UUID.
        Field::Bytes(bytes) => bytes.as_utf8().map_or_else(
            |_| bytes.data().iter().map(|byte| format!("{byte:02x}")).collect(),
            str::to_owned,
        ),
        Field::Float(number) if number.is_nan() => String::new(),
        Field::Double(number) if number.is_nan() => String::new(),
        Field::Float(number) => number.to_string(),
        Field::Double(number) => number.to_string(),
        decimal @ Field::Decimal(_) => decimal.to_string().trim_end_matches('.').to_owned(),
        Field::ListInternal(list) => {
            list.elements().iter().cloned().map(cell).collect::<Vec<_>>().join(" ")
        }
        other => other.to_string(),
    }
}

/// The library panics on some damaged files, and on types that it cannot show.
fn guarded<T>(work: impl FnOnce() -> Result<T, ParquetError>) -> Result<T, Error> {
    let outcome = catch_unwind(AssertUnwindSafe(work))
        .map_err(|_| Error::malformed(Format::Parquet, "it cannot be decoded"))?;
    outcome.map_err(|error| Error::malformed(Format::Parquet, error))
}

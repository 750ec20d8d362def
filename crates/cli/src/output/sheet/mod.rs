//! A table of results, in each format that the command writes.

mod csv;
mod json_lines;
#[cfg(feature = "parquet")]
mod parquet;
#[cfg(feature = "workbooks")]
pub(super) mod workbook;
#[cfg(feature = "workbooks")]
pub(super) mod worksheet;

use std::fs::File;
use std::io;
use std::path::Path;

use tersely::report::Table;
use tersely::{Cell, ColumnKind};

pub(crate) use self::csv::{Csv, unguarded};

/// The name of a column, and what its cells hold.
pub(crate) type Heading = (String, ColumnKind);

/// It takes a header, and then a cell for each of its columns, row after row.
pub(crate) trait Sheet: Send {
    fn header(&mut self, headings: &[Heading]) -> io::Result<()>;

    fn cell(&mut self, cell: Cell<'_>) -> io::Result<()>;

    fn end_row(&mut self) -> io::Result<()>;

    /// Passes on the rows so far, to whoever waits for them.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()>;
}

/// Writes all of a table of the report.
pub(crate) fn write_table(sheet: &mut impl Sheet, table: &Table<'_>) -> io::Result<()> {
    sheet.header(&headings_of(table))?;
    for row in &table.rows {
        row.iter().try_for_each(|&cell| sheet.cell(cell))?;
        sheet.end_row()?;
    }
    sheet.finish()
}

pub(super) fn headings_of(table: &Table<'_>) -> Vec<Heading> {
    table.columns.iter().map(|&(name, kind)| (name.to_owned(), kind)).collect()
}

/// In lower case.
pub(crate) fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A sheet in the format that the extension of `path` names, or else in CSV.
pub(crate) fn for_file<'a>(
    path: &Path,
    file: &'a File,
    raw_text: bool,
) -> io::Result<Box<dyn Sheet + 'a>> {
    Ok(match extension_of(path).as_str() {
        "jsonl" | "ndjson" => Box::new(json_lines::JsonLines::new(file)),
        #[cfg(feature = "parquet")]
        "parquet" => Box::new(self::parquet::Parquet::new(file)),
        #[cfg(not(feature = "parquet"))]
        "parquet" => return Err(io::Error::other("this build lacks the feature parquet")),
        #[cfg(feature = "workbooks")]
        "xlsx" => Box::new(workbook::Workbook::new(file)?),
        #[cfg(not(feature = "workbooks"))]
        "xlsx" => return Err(io::Error::other("this build lacks the feature workbooks")),
        _ => Box::new(Csv::new(file, raw_text)),
    })
}

/// A cell, for the formats that know types.
enum Value<'a> {
    Null,
    Whole(u64),
    /// With the decimals that CSV shows.
    Real(f64),
    Text(std::borrow::Cow<'a, str>),
}

impl<'a> From<Cell<'a>> for Value<'a> {
    fn from(cell: Cell<'a>) -> Self {
        match cell {
            Cell::Empty => Self::Null,
            Cell::Topic(id) => Self::Whole(id.0.into()),
            Cell::Count(count) => Self::Whole(count),
            Cell::Share(_) | Cell::Score(_) | Cell::Measure(_) => {
                cell.to_string().parse().map_or(Self::Null, Self::Real)
            }
            Cell::Text(text) => Self::Text(text.into()),
            _ => Self::Text(cell.to_string().into()),
        }
    }
}

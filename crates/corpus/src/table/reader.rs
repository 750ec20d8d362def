use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::lines::Lines;
use super::{Error, Format, Row, delimited};
use crate::input::decompressed;

/// A stream of rows under named columns.
///
/// A blank line is an empty row in a table of one column, and no row in a wider one.
pub struct Table<'a> {
    lines: Lines<'a>,
    separator: Option<u8>,
    columns: Vec<String>,
}

impl<'a> Table<'a> {
    /// Opens a file in the format that its name promises, or else as CSV.
    ///
    /// # Errors
    /// If the file or its header cannot be read.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::from_reader(File::open(path)?, Format::from_path(path).unwrap_or(Format::Csv))
    }

    /// Reads a table from any source of bytes.
    ///
    /// # Errors
    /// If the header cannot be read.
    pub fn from_reader(source: impl Read + Send + 'a, format: Format) -> Result<Self, Error> {
        let mut lines = Lines::new(decompressed(source)?);
        let separator = match format {
            Format::Csv => b',',
            Format::Tsv => b'\t',
            Format::Lines => {
                return Ok(Self { lines, separator: None, columns: vec!["text".into()] });
            }
        };
        while lines.line().trim().is_empty() {
            if !lines.advance()? {
                return Err(Error::Empty);
            }
        }
        let mut header = Row::new();
        delimited::split(&mut lines, separator, 0, &mut header)?;
        let columns = header.cells().map(|name| name.trim().to_owned()).collect();
        Ok(Self { lines, separator: Some(separator), columns })
    }

    /// The names of the columns.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The position of the column `name`. Failing an exact match, case and spaces are ignored.
    ///
    /// # Errors
    /// If no column matches, or several do.
    pub fn column(&self, name: &str) -> Result<usize, Error> {
        let loose = |name: &str| name.to_lowercase().split_whitespace().collect::<String>();
        for key in [str::to_owned, loose] {
            let mut matches =
                (0..self.columns.len()).filter(|&i| key(&self.columns[i]) == key(name));
            match (matches.next(), matches.next()) {
                (Some(column), None) => return Ok(column),
                (Some(_), Some(_)) => return Err(Error::AmbiguousColumn { name: name.to_owned() }),
                (None, _) => {}
            }
        }
        Err(Error::MissingColumn { name: name.to_owned(), columns: self.columns.clone() })
    }

    /// Reads the next row into `row`; false at the end of the table.
    ///
    /// # Errors
    /// If the row is malformed or too long, or the source fails.
    pub fn read_row(&mut self, row: &mut Row) -> Result<bool, Error> {
        row.clear();
        let columns = self.columns.len();
        loop {
            if !self.lines.advance()? {
                return Ok(false);
            } else if columns == 1 || !self.lines.line().trim_matches(' ').is_empty() {
                break;
            }
        }
        let line = self.lines.number();
        match self.separator {
            Some(separator) => delimited::split(&mut self.lines, separator, columns, row)?,
            None => row.push(self.lines.line()),
        }
        if row.cells().skip(columns).any(|cell| !cell.trim().is_empty()) {
            return Err(Error::TooManyCells { line, cells: row.cells().len(), columns });
        }
        Ok(true)
    }
}

impl std::fmt::Debug for Table<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Table").field("columns", &self.columns).finish_non_exhaustive()
    }
}

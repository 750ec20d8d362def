//! An Excel workbook. Its text is never taken for a formula, so it needs no apostrophes.

use std::fs::File;
use std::io;

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Worksheet, XlsxError};
use tersely::Cell;

use super::{Heading, Sheet, Value};

/// What a sheet of Excel holds. A character is a unit of UTF-16, so an emoji is two.
const MOST_ROWS: u32 = 1 << 20;
const MOST_COLUMNS: usize = 1 << 14;
const MOST_CHARACTERS: usize = 32_767;
const REMEDY: &str = "write .csv, .parquet or .jsonl instead";

pub(super) struct Workbook<'a> {
    file: &'a File,
    book: rust_xlsxwriter::Workbook,
    names: Vec<String>,
    /// The place of the next cell, from 0.
    row: u32,
    column: u16,
}

impl<'a> Workbook<'a> {
    pub(super) fn new(file: &'a File) -> io::Result<Self> {
        let book = empty_book().map_err(io::Error::other)?;
        Ok(Self { file, book, names: Vec::new(), row: 0, column: 0 })
    }

    fn sheet(&mut self) -> &mut Worksheet {
        &mut self.book.worksheets_mut()[0]
    }

    fn require_room(&self, value: &Value<'_>) -> io::Result<()> {
        let problem = match value {
            _ if self.row >= MOST_ROWS => {
                format!("Excel holds only {} rows below a header", MOST_ROWS - 1)
            }
            Value::Text(text) if text.encode_utf16().nth(MOST_CHARACTERS).is_some() => format!(
                "the column {:?} of row {} is longer than the {MOST_CHARACTERS} characters that Excel holds in a cell",
                self.names[usize::from(self.column)],
                self.row
            ),
            _ => return Ok(()),
        };
        Err(io::Error::other(format!("{problem}; {REMEDY}")))
    }
}

fn empty_book() -> Result<rust_xlsxwriter::Workbook, XlsxError> {
    let mut book = rust_xlsxwriter::Workbook::new();
    // The rows wait there. This checks it, where the library would later panic.
    book.set_tempdir(std::env::temp_dir())?;
    // The same rows must give the same bytes.
    book.set_properties(
        &DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?),
    );
    book.add_worksheet_with_constant_memory()?.set_name("Assignments")?.set_freeze_panes(1, 0)?;
    Ok(book)
}

impl Sheet for Workbook<'_> {
    fn header(&mut self, headings: &[Heading]) -> io::Result<()> {
        if headings.len() > MOST_COLUMNS {
            return Err(io::Error::other(format!(
                "Excel holds only {MOST_COLUMNS} columns; {REMEDY}"
            )));
        }
        self.names = headings.iter().map(|(name, _)| name.clone()).collect();
        headings.iter().try_for_each(|(name, _)| self.cell(Cell::Text(name)))?;
        self.end_row()
    }

    fn cell(&mut self, cell: Cell<'_>) -> io::Result<()> {
        let (value, row, column) = (Value::from(cell), self.row, self.column);
        self.require_room(&value)?;
        self.column += 1;
        let written = match value {
            Value::Null => return Ok(()),
            Value::Whole(number) => self.sheet().write_number(row, column, number as f64),
            Value::Real(number) => self.sheet().write_number(row, column, number),
            // Excel breaks a line with `\n` alone, and some readers would show the other as `_x000D_`.
            Value::Text(text) => self.sheet().write_string(row, column, text.replace("\r\n", "\n")),
        };
        written.map(drop).map_err(io::Error::other)
    }

    fn end_row(&mut self) -> io::Result<()> {
        (self.row, self.column) = (self.row + 1, 0);
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        self.book.save_to_writer(self.file).map_err(io::Error::other)
    }
}

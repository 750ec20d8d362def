//! A table as a sheet of Excel. Its text is never taken for a formula, so it needs no apostrophes.

use std::io;

use rust_xlsxwriter::{Format, Workbook, XlsxError};
use tersely::Cell;

use super::{Heading, Sheet, Value};

/// What a sheet of Excel holds. A character is a unit of UTF-16, so an emoji is two.
pub(in crate::output) const MOST_ROWS: u32 = 1 << 20;
pub(in crate::output) const MOST_COLUMNS: usize = 1 << 14;
pub(in crate::output) const MOST_CHARACTERS: usize = 32_767;
const REMEDY: &str = "write .csv, .parquet or .jsonl instead";
const HEADER_COLOUR: u32 = 0xDD_E5_F2;

/// What becomes of a text that is too long for a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::output) enum LongText {
    Refused,
    Cut,
}

/// It has a frozen header with filters.
pub(in crate::output) struct Worksheet {
    sheet: rust_xlsxwriter::Worksheet,
    long_text: LongText,
    pub(in crate::output) cut_cells: usize,
    names: Vec<String>,
    percent: Format,
    /// The place of the next cell, from 0.
    row: u32,
    column: u16,
}

impl Worksheet {
    /// A sheet for `book`, which is no part of it yet.
    pub(in crate::output) fn new(
        book: &mut Workbook,
        name: &str,
        long_text: LongText,
    ) -> io::Result<Self> {
        let mut sheet = book.new_worksheet_with_constant_memory().map_err(io::Error::other)?;
        sheet
            .set_name(name)
            .and_then(|sheet| sheet.set_freeze_panes(1, 0))
            .map_err(io::Error::other)?;
        let percent = Format::new().set_num_format("0.00%");
        Ok(Self { sheet, long_text, cut_cells: 0, names: Vec::new(), percent, row: 0, column: 0 })
    }

    pub(in crate::output) fn move_into(&mut self, book: &mut Workbook) {
        book.push_worksheet(std::mem::take(&mut self.sheet));
    }

    fn write_header(&mut self) -> Result<(), XlsxError> {
        let format = Format::new().set_bold().set_background_color(HEADER_COLOUR);
        for (column, name) in (0..).zip(&self.names) {
            self.sheet.set_column_width(column, width_of(name))?;
            self.sheet.write_string_with_format(0, column, name, &format)?;
        }
        Ok(())
    }

    /// `text` as a cell can hold it.
    fn fitted(&mut self, text: &str) -> io::Result<String> {
        // Excel breaks a line with `\n` alone, and some readers would show the other as `_x000D_`.
        let text = text.replace("\r\n", "\n");
        if text.encode_utf16().nth(MOST_CHARACTERS).is_none() {
            return Ok(text);
        }
        if self.long_text == LongText::Refused {
            let (name, row) = (&self.names[usize::from(self.column)], self.row);
            return Err(io::Error::other(format!(
                "the column {name:?} of row {row} is longer than the {MOST_CHARACTERS} characters that Excel holds in a cell; {REMEDY}"
            )));
        }
        self.cut_cells += 1;
        // No character has more units than bytes.
        Ok(format!("{}…", &text[..text.floor_char_boundary(MOST_CHARACTERS - 1)]))
    }
}

/// In characters.
fn width_of(column: &str) -> u8 {
    match column {
        "text" | "examples" | "keywords" => 70,
        "name" | "group_name" => 42,
        "value" => 26,
        _ => 13,
    }
}

impl Sheet for Worksheet {
    fn header(&mut self, headings: &[Heading]) -> io::Result<()> {
        if headings.len() > MOST_COLUMNS {
            return Err(io::Error::other(format!(
                "Excel holds only {MOST_COLUMNS} columns; {REMEDY}"
            )));
        }
        self.names = headings.iter().map(|(name, _)| name.clone()).collect();
        self.write_header().map_err(io::Error::other)?;
        self.end_row()
    }

    fn cell(&mut self, cell: Cell<'_>) -> io::Result<()> {
        let (row, column) = (self.row, self.column);
        if row >= MOST_ROWS {
            return Err(io::Error::other(format!(
                "Excel holds only {} rows below a header; {REMEDY}",
                MOST_ROWS - 1
            )));
        }
        let is_share = self.names[usize::from(column)].ends_with("share");
        let written = match (cell, Value::from(cell)) {
            (Cell::Truth(truth), _) => self.sheet.write_boolean(row, column, truth),
            (_, Value::Null) => Ok(&mut self.sheet),
            (_, Value::Whole(number)) => self.sheet.write_number(row, column, number as f64),
            (_, Value::Real(number)) if is_share => {
                self.sheet.write_number_with_format(row, column, number, &self.percent)
            }
            (_, Value::Real(number)) => self.sheet.write_number(row, column, number),
            (_, Value::Text(text)) => {
                let text = self.fitted(&text)?;
                self.sheet.write_string(row, column, text)
            }
        };
        written.map_err(io::Error::other)?;
        self.column += 1;
        Ok(())
    }

    fn end_row(&mut self) -> io::Result<()> {
        (self.row, self.column) = (self.row + 1, 0);
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        let (last_row, last_column) =
            (self.row.saturating_sub(1), self.names.len().saturating_sub(1));
        self.sheet
            .autofilter(0, 0, last_row, last_column as u16)
            .map(drop)
            .map_err(io::Error::other)
    }
}

//! An Excel workbook of one sheet, which holds all that it is given or fails.

use std::fs::File;
use std::io;

use rust_xlsxwriter::{DocProperties, ExcelDateTime, XlsxError};
use tersely::Cell;

use super::worksheet::{LongText, Worksheet};
use super::{Heading, Sheet};
use crate::output::ASSIGNMENTS_SHEET;

pub(super) struct Workbook<'a> {
    file: &'a File,
    book: rust_xlsxwriter::Workbook,
    sheet: Worksheet,
}

impl<'a> Workbook<'a> {
    pub(super) fn new(file: &'a File) -> io::Result<Self> {
        let mut book = empty_book().map_err(io::Error::other)?;
        let sheet = Worksheet::new(&mut book, ASSIGNMENTS_SHEET, LongText::Refused)?;
        Ok(Self { file, book, sheet })
    }
}

pub(in crate::output) fn empty_book() -> Result<rust_xlsxwriter::Workbook, XlsxError> {
    let mut book = rust_xlsxwriter::Workbook::new();
    // The rows wait there. This checks it, where the library would later panic.
    book.set_tempdir(std::env::temp_dir())?;
    // The same rows must give the same bytes.
    book.set_properties(
        &DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?),
    );
    Ok(book)
}

impl Sheet for Workbook<'_> {
    fn header(&mut self, headings: &[Heading]) -> io::Result<()> {
        self.sheet.header(headings)
    }

    fn cell(&mut self, cell: Cell<'_>) -> io::Result<()> {
        self.sheet.cell(cell)
    }

    fn end_row(&mut self) -> io::Result<()> {
        self.sheet.end_row()
    }

    fn finish(&mut self) -> io::Result<()> {
        self.sheet.finish()?;
        self.sheet.move_into(&mut self.book);
        self.book.save_to_writer(self.file).map_err(io::Error::other)
    }
}

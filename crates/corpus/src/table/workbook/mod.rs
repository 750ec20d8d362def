//! Rows from Excel and ODS. A sheet is read whole, as the formats cannot be streamed.

mod grid;
mod limits;
mod sheet;

use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use calamine::{Data, Reader, SheetVisible, Sheets, XlsxError};

use super::columns::loose;
use super::sniff::named_header;
use super::{Error, Format, Options};
use grid::Grid;
use sheet::Sheet;

type Book = Sheets<Cursor<Arc<[u8]>>>;

/// Reads the sheet that `options` name, or else the only visible one with rows, or with their columns.
pub(super) fn open(mut file: File, options: &Options) -> Result<Sheet, Error> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    if bytes.starts_with(super::format::ZIP_MAGIC) {
        limits::check(&file)?;
    }
    let read = || {
        let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(Arc::from(bytes)))
            .map_err(|_| {
                malformed("it is damaged, protected by a password, or another kind of document")
            })?;
        match &options.sheet {
            Some(wanted) => named_sheet(&mut book, wanted),
            None => likeliest_sheet(&mut book, options),
        }
    };
    // The library panics on some damaged files.
    catch_unwind(AssertUnwindSafe(read)).map_err(|_| malformed("it cannot be decoded"))?
}

fn named_sheet(book: &mut Book, wanted: &str) -> Result<Sheet, Error> {
    let sheets = book.sheet_names();
    let numbered =
        wanted.parse::<usize>().ok().and_then(|number| sheets.get(number.checked_sub(1)?));
    match sheets.iter().find(|name| loose(name) == loose(wanted)).or(numbered) {
        Some(name) => Ok(Sheet::new(grid(book, name)?)),
        None => Err(Error::MissingSheet { name: wanted.to_owned(), sheets }),
    }
}

fn likeliest_sheet(book: &mut Book, options: &Options) -> Result<Sheet, Error> {
    let mut hidden = Vec::new();
    let mut names = Vec::new();
    let mut with_columns = Vec::new();
    // Only one sheet can win, so only one is kept.
    let mut likeliest = None;
    for calamine::Sheet { name, visible, .. } in book.sheets_metadata().to_vec() {
        if visible != SheetVisible::Visible {
            hidden.push(name);
            continue;
        }
        let sheet = Sheet::new(grid(book, &name)?);
        let rows = sheet.first_rows();
        if rows.is_empty() {
            continue;
        }
        let has_columns = named_header(&rows, &options.names_among(&rows)).is_some();
        if has_columns && options.likely_sheet.as_ref() == Some(&name) {
            return Ok(sheet);
        }
        if has_columns || likeliest.is_none() {
            likeliest = Some((name.clone(), sheet));
        }
        with_columns.extend(has_columns.then(|| name.clone()));
        names.push(name);
    }

    let is_one_of_many = names.len() + hidden.len() > 1;
    let sheets = if with_columns.is_empty() { names } else { with_columns };
    match likeliest {
        _ if sheets.len() > 1 => Err(Error::AmbiguousSheet { sheets }),
        Some((name, sheet)) => Ok(if is_one_of_many { sheet.chosen_as(name) } else { sheet }),
        None if hidden.is_empty() => Err(Error::Empty),
        None => Err(Error::HiddenSheets { sheets: hidden }),
    }
}

/// Cells are read one by one where the library allows it, as a range is as large as the box around them.
fn grid(book: &mut Book, name: &str) -> Result<Grid, Error> {
    let mut grid = Grid::default();
    match book {
        Sheets::Xlsx(book) => {
            let mut reader = match book.worksheet_cells_reader(name) {
                Err(XlsxError::NotAWorksheet(_)) => return Ok(grid),
                reader => reader.map_err(malformed)?,
            };
            while let Some(cell) = reader.next_cell().map_err(malformed)? {
                add(&mut grid, cell.get_position(), &cell.get_value().clone().into())?;
            }
        }
        Sheets::Xlsb(book) => {
            let mut reader = book.worksheet_cells_reader(name).map_err(malformed)?;
            while let Some(cell) = reader.next_cell().map_err(malformed)? {
                add(&mut grid, cell.get_position(), &cell.get_value().clone().into())?;
            }
        }
        _ => {
            let range = book.worksheet_range(name).map_err(malformed)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                add(&mut grid, (top + row as u32, left + column as u32), value)?;
            }
        }
    }
    Ok(grid)
}

fn add(grid: &mut Grid, place: (u32, u32), value: &Data) -> Result<(), Error> {
    match value {
        Data::Error(_) => grid.add_error(place),
        Data::String(text) => grid.add(place, text),
        other => grid.add(place, &text(other)),
    }
}

fn text(value: &Data) -> String {
    match value {
        Data::DateTime(moment) if moment.is_datetime() => match moment.to_ymd_hms_milli() {
            (..1900, _, _, hour, minute, second, _) => format!("{hour:02}:{minute:02}:{second:02}"),
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        other => other.to_string(),
    }
}

fn malformed(source: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
    Error::malformed(Format::Workbook, source)
}

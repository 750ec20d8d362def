//! Rows from Excel and ODS. A sheet is read whole, as the formats cannot be streamed.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::sync::Arc;

use calamine::{Data, Reader, Sheets};

use super::columns::loose;
use super::sniff::{Numbered, named_header};
use super::{Error, Format, MAX_ROW_BYTES, Remark, Row, Source};

type Bytes = Cursor<Arc<[u8]>>;

pub(super) struct Sheet {
    /// Set if there were others.
    name: Option<String>,
    rows: VecDeque<Numbered>,
    /// The line of the last row given out.
    line: u64,
}

impl Sheet {
    /// Reads the sheet `wanted`, or else the only one with rows, or with `expected` columns.
    pub(super) fn open(
        mut file: File,
        wanted: Option<&str>,
        expected: &[String],
    ) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        refuse_huge_cells(&bytes)?;
        let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(Arc::from(bytes)))
            .map_err(|_| {
                malformed("it is damaged, protected by a password, or another kind of archive")
            })?;
        let sheets = book.sheet_names();
        if let Some(wanted) = wanted {
            let numbered =
                wanted.parse::<usize>().ok().and_then(|number| sheets.get(number.checked_sub(1)?));
            let name = sheets.iter().find(|name| loose(name) == loose(wanted)).or(numbered);
            let missing =
                || Error::MissingSheet { name: wanted.to_owned(), sheets: sheets.clone() };
            return Ok(Self {
                name: None,
                rows: rows(&mut book, name.ok_or_else(missing)?)?.into(),
                line: 0,
            });
        }
        let mut found = Vec::new();
        for name in &sheets {
            found.extend(Some((name, rows(&mut book, name)?)).filter(|(_, rows)| !rows.is_empty()));
        }
        let is_one_of_many = found.len() > 1;
        if found.iter().any(|(_, rows)| named_header(rows, expected).is_some()) {
            found.retain(|(_, rows)| named_header(rows, expected).is_some());
        }
        if found.len() > 1 {
            return Err(Error::AmbiguousSheet {
                sheets: found.into_iter().map(|(name, _)| name.clone()).collect(),
            });
        }
        let (name, rows) = found.pop().ok_or(Error::Empty)?;
        Ok(Self { name: is_one_of_many.then(|| name.clone()), rows: rows.into(), line: 0 })
    }
}

impl Source for Sheet {
    fn next(&mut self, row: &mut Row, _: usize) -> Result<Option<u64>, Error> {
        if self.rows.is_empty() {
            return Ok(None);
        }
        self.line += 1;
        if let Some((_, stored)) = self.rows.pop_front_if(|(line, _)| *line <= self.line) {
            *row = stored;
        }
        Ok(Some(self.line))
    }

    fn is_grid(&self) -> bool {
        true
    }

    fn remark(&self) -> Option<Remark> {
        self.name.clone().map(|name| Remark::Sheet { name })
    }
}

/// The rows that hold anything, from the first column that does.
fn rows(book: &mut Sheets<Bytes>, name: &str) -> Result<Vec<Numbered>, Error> {
    let mut cells: Vec<((u32, u32), String)> = Vec::new();
    if let Sheets::Xlsx(book) = book {
        // A range would be as large as the box around its farthest cells.
        let mut reader = match book.worksheet_cells_reader(name) {
            Err(calamine::XlsxError::NotAWorksheet(_)) => return Ok(Vec::new()),
            reader => reader.map_err(malformed)?,
        };
        while let Some(cell) = reader.next_cell().map_err(malformed)? {
            cells.push((cell.get_position(), text(&cell.get_value().clone().into())));
        }
    } else {
        let range = book.worksheet_range(name).map_err(malformed)?;
        let (top, left) = range.start().unwrap_or_default();
        cells.extend(
            range.used_cells().map(|(row, column, value)| {
                ((top + row as u32, left + column as u32), text(value))
            }),
        );
    }
    cells.retain(|(_, text)| !text.is_empty());
    cells.sort_by_key(|&(place, _)| place);
    let left = cells.iter().map(|&((_, column), _)| column).min().unwrap_or(0);
    let row = |cells: &[((u32, u32), String)]| {
        let mut row = Row::new();
        for ((_, column), text) in cells {
            let present = row.cells().len();
            (present..(column - left) as usize).for_each(|_| row.push(""));
            row.push(text);
        }
        (u64::from(cells[0].0.0) + 1, row)
    };
    Ok(cells.chunk_by(|a, b| a.0.0 == b.0.0).map(row).collect())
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

/// A small archive can unpack to a cell that would not fit in memory.
fn refuse_huge_cells(bytes: &[u8]) -> Result<(), Error> {
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else { return Ok(()) };
    let mut run = Vec::new();
    for index in 0..archive.len() {
        let Ok(entry) = archive.by_index(index) else { continue };
        if entry.size() <= MAX_ROW_BYTES as u64 {
            continue;
        }
        let mut entry = BufReader::new(entry);
        while entry.by_ref().take(MAX_ROW_BYTES as u64).read_until(b'<', &mut run)? > 0 {
            if run.len() == MAX_ROW_BYTES {
                return Err(malformed("a cell is longer than 16 MiB; split it"));
            }
            run.clear();
        }
    }
    Ok(())
}

fn malformed(source: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
    Error::malformed(Format::Workbook, source)
}

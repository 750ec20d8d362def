//! Refusing a small workbook that the library would blow up beyond the memory.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};

use quick_xml::events::{BytesStart, Event};

use super::malformed;
use crate::table::archive::Archive;
use crate::table::{Error, MAX_ROW_BYTES};

/// The library cuts a sheet of ODS off after this many rows, without a word.
const MOST_ROWS: u64 = 1 << 20;
/// What it takes for each cell in the box around the filled ones, with its copies.
const BYTES_PER_CELL: u64 = 128;
/// The sheets may take this much memory, and this many times the bytes that describe them.
const ALWAYS_ALLOWED_BYTES: u64 = 256 << 20;
const MOST_RATIO: u64 = 8;
/// A list of texts or styles may have this many tags, and this many more for each byte of the file.
const ALWAYS_ALLOWED_TAGS: u64 = 4 << 20;
const TAGS_PER_BYTE: u64 = 1;

pub(super) fn check(file: &File) -> Result<(), Error> {
    let mut archive = Archive::open(file)?;
    for (index, name) in archive.names()?.into_iter().enumerate() {
        // Pictures are never read.
        if name.contains("/media/") || name.starts_with("Pictures/") {
            continue;
        }
        let tags = archive.read(index, count_tags)?;
        // Sheets are read cell by cell, but the shared texts and the styles all at once.
        let is_read_whole =
            ["sharedStrings.xml", "styles.xml"].iter().any(|part| name.ends_with(part));
        if is_read_whole && tags > ALWAYS_ALLOWED_TAGS + TAGS_PER_BYTE * file.metadata()?.len() {
            return Err(Error::TooLarge {
                reason: "it has millions of texts or styles in a few bytes",
            });
        }
        if name == "content.xml" {
            archive.read(index, refuse_repeats)?;
        }
    }
    Ok(())
}

/// It refuses a cell that would not fit in a row.
fn count_tags(part: &mut dyn Read) -> Result<u64, Error> {
    let mut part = BufReader::new(part);
    let mut tags = 0;
    loop {
        match part.by_ref().take(MAX_ROW_BYTES as u64).skip_until(b'<')? {
            0 => return Ok(tags),
            MAX_ROW_BYTES => return Err(malformed("a cell is longer than 16 MiB; split it")),
            _ => tags += 1,
        }
    }
}

/// In ODS, one attribute can repeat a row or a cell any number of times.
fn refuse_repeats(content: &mut dyn Read) -> Result<(), Error> {
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(content));
    xml.config_mut().expand_empty_elements = true;
    let mut extent = Extent::default();
    let mut earlier_bytes = 0_u64;
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        let before = xml.buffer_position();
        match xml.read_event_into(&mut buffer).map_err(malformed)? {
            Event::Eof => return Ok(()),
            Event::Start(tag) => match tag.name().as_ref() {
                "table:table" => earlier_bytes += std::mem::take(&mut extent).bytes(),
                "table:table-row" => extent.start_row(number(&tag, "table:number-rows-repeated")),
                "table:table-cell" | "table:covered-table-cell" => {
                    extent.start_cell(number(&tag, "table:number-columns-repeated"));
                    if tag.contains("office:") || tag.contains("table:formula") {
                        extent.fill(tag.len() as u64);
                    }
                }
                "text:s" => extent.fill(number(&tag, "text:c")),
                _ => {}
            },
            Event::Text(text) if text.trim_ascii().is_empty() => {}
            Event::Text(_) | Event::GeneralRef(_) | Event::CData(_) => {
                extent.fill(xml.buffer_position() - before)
            }
            Event::End(tag) if tag.name().as_ref() == "table:table-row" => extent.end_row(),
            _ => {}
        }
        if extent.filled.rows > MOST_ROWS {
            return Err(Error::TooLarge { reason: "a sheet has more than 1,048,576 rows" });
        }
        let allowed = ALWAYS_ALLOWED_BYTES + MOST_RATIO * xml.buffer_position();
        if earlier_bytes.saturating_add(extent.bytes()) > allowed {
            let reason =
                "its repeated or far cells would fill the memory; delete them, or save it as xlsx";
            return Err(Error::TooLarge { reason });
        }
    }
}

fn number(tag: &BytesStart<'_>, name: &str) -> u64 {
    let attribute = tag.try_get_attribute(name).ok().flatten();
    attribute.and_then(|attribute| attribute.value.parse().ok()).unwrap_or(1)
}

#[derive(Default)]
struct Size {
    rows: u64,
    columns: u64,
}

/// How far one sheet reaches.
#[derive(Default)]
struct Extent {
    /// With the current cell and its repeats.
    reached: Size,
    /// Those of the current cell.
    repeats: Size,
    /// The box around the cells that hold anything.
    filled: Size,
    text_bytes: u64,
}

impl Extent {
    fn start_row(&mut self, repeats: u64) {
        self.reached = Size { rows: self.reached.rows.saturating_add(repeats), columns: 0 };
        self.repeats = Size { rows: repeats, columns: 0 };
    }

    fn end_row(&mut self) {
        self.repeats = Size::default();
    }

    fn start_cell(&mut self, repeats: u64) {
        self.reached.columns = self.reached.columns.saturating_add(repeats);
        self.repeats.columns = repeats;
    }

    /// Notes that the current cell, if there is one, holds so many `bytes` more.
    fn fill(&mut self, bytes: u64) {
        // A row that is repeated no times is still read once.
        let copies = self.repeats.rows.max(1).saturating_mul(self.repeats.columns);
        if copies > 0 {
            self.filled.rows = self.reached.rows.max(1);
            self.filled.columns = self.filled.columns.max(self.reached.columns);
            self.text_bytes = self.text_bytes.saturating_add(bytes.saturating_mul(copies));
        }
    }

    fn bytes(&self) -> u64 {
        let cells = self.filled.rows.saturating_mul(self.filled.columns);
        cells.saturating_mul(BYTES_PER_CELL).saturating_add(self.text_bytes)
    }
}

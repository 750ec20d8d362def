//! The input, read chunk by chunk so that its texts need not stay in memory.

mod dates;
mod embedder;
#[cfg(feature = "encoder")]
mod encoder;
mod layout;
mod source;

use std::borrow::Cow;
use std::path::Path;

use anyhow::{Context, Result};
use tersely::corpus::table::Row;

pub(crate) use dates::Dates;
pub(crate) use embedder::EmbeddingSource;
pub(crate) use layout::Layout;
pub(crate) use source::{Readings, Source};

use crate::args::InputArgs;

/// A chunk ends at whichever of these comes first.
const CHUNK_ROWS: usize = 32_768;
const CHUNK_BYTES: usize = 8 << 20;

pub(crate) struct Input<'a> {
    pub(crate) args: &'a InputArgs,
    source: Source,
    /// What the last reading had to guess or leave out.
    pub(crate) remarks: Vec<String>,
    /// The column of texts, unless that was named or is all there is.
    pub(crate) picked: Option<String>,
}

/// Some rows in a row. A table without any gives one empty chunk.
pub(crate) struct Chunk<'a> {
    /// The rows that came before them.
    pub(crate) before: usize,
    pub(crate) layout: &'a Layout,
    pub(crate) rows: &'a [Row],
    pub(crate) texts: Vec<Cow<'a, str>>,
}

impl<'a> Chunk<'a> {
    /// The cells of a column, or none if it was not asked for.
    pub(crate) fn cells(&self, column: Option<usize>) -> impl Iterator<Item = &'a str> {
        let rows = self.rows;
        column.into_iter().flat_map(move |column| rows.iter().map(move |row| row.cell(column)))
    }
}

impl<'a> Input<'a> {
    pub(crate) fn open(args: &'a InputArgs, readings: Readings) -> Result<Self> {
        let source = Source::open(&args.source, Layout::expected(args), readings)?;
        Ok(Self { args, source, remarks: Vec::new(), picked: None })
    }

    pub(crate) fn name(&self) -> &str {
        &self.source.name
    }

    /// Its name without the folder, which is no business of a report's reader.
    pub(crate) fn title(&self) -> String {
        Path::new(self.name()).file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Reads the file from its start, and hands each chunk to `take`.
    pub(crate) fn read(&mut self, mut take: impl FnMut(&Chunk<'_>) -> Result<()>) -> Result<()> {
        let mut table = self.source.table()?;
        let layout =
            Layout::find(self.args, &mut table).with_context(|| self.source.cannot_read())?;
        let (mut rows, mut before) = (Vec::new(), 0);
        loop {
            let (mut count, mut bytes) = (0, 0);
            while count < CHUNK_ROWS && bytes < CHUNK_BYTES {
                rows.resize_with(rows.len().max(count + 1), Row::new);
                if !table.read_row(&mut rows[count]).with_context(|| self.source.cannot_read())? {
                    break;
                }
                bytes +=
                    rows[count].cells().map(|cell| cell.len() + size_of::<usize>()).sum::<usize>();
                count += 1;
            }
            self.source.check_unchanged()?;
            if count > 0 || before == 0 {
                let texts = rows[..count].iter().map(|row| layout.text_of(row)).collect();
                take(&Chunk { before, layout: &layout, rows: &rows[..count], texts })?;
            }
            before += count;
            if bytes >= CHUNK_BYTES {
                // Reused rows would each grow to the longest that they ever held.
                rows.clear();
            } else if count < CHUNK_ROWS {
                break;
            }
        }
        self.remarks =
            table.remarks().iter().map(|remark| format!("{}: {remark}", self.title())).collect();
        self.picked = (self.args.text.is_empty() && layout.names != ["text"])
            .then(|| layout.names[layout.text[0]].clone());
        Ok(())
    }

    /// Tells the user what was guessed, then the `warnings` about the result.
    pub(crate) fn tell(&self, warnings: &[String]) {
        if let Some(column) = &self.picked {
            crate::output::terminal::note(
                "note",
                format_args!(
                    "the texts were taken from the column {column:?}; --text names another"
                ),
            );
        }
        warnings.iter().for_each(|warning| crate::output::terminal::note("warning", warning));
    }
}

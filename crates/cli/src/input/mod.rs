//! The input, read chunk by chunk so that its texts need not stay in memory.

mod dates;
mod embeddings;
mod layout;
mod source;

use std::borrow::Cow;

use anyhow::{Context, Result, ensure};
use tersely::corpus::table::Row;

pub(crate) use dates::Dates;
pub(crate) use embeddings::Embeddings;
pub(crate) use layout::Layout;
pub(crate) use source::{Readings, Source};

use crate::args::InputArgs;
use crate::output::terminal;

/// A chunk ends at whichever of these comes first.
const CHUNK_ROWS: usize = 32_768;
const CHUNK_BYTES: usize = 8 << 20;

pub(crate) struct Input<'a> {
    pub(crate) args: &'a InputArgs,
    source: Source,
    /// The most rows of a chunk.
    pub(crate) chunk_rows: usize,
    /// What the last reading had to guess or leave out.
    pub(crate) remarks: Vec<String>,
    /// The columns of texts that a model was fitted on.
    remembered: &'a [String],
    /// Those that the last reading took, and why, if that may surprise.
    pub(crate) text_columns: Vec<String>,
    note: Option<String>,
    /// The rows and the bytes of the last reading.
    extent: Option<(usize, usize)>,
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
    pub(crate) fn open(
        args: &'a InputArgs,
        remembered: &'a [String],
        readings: Readings,
    ) -> Result<Self> {
        let likely = if args.text.is_empty() { remembered } else { &[] };
        let options =
            args.source.options().expected_columns(Layout::expected(args)).likely_columns(likely);
        let source = Source::open(&args.source, options, readings)?;
        Ok(Self {
            args,
            source,
            chunk_rows: CHUNK_ROWS,
            remarks: Vec::new(),
            remembered,
            text_columns: Vec::new(),
            note: None,
            extent: None,
        })
    }

    pub(crate) fn name(&self) -> &str {
        &self.source.name
    }

    pub(crate) fn title(&self) -> &str {
        &self.source.title
    }

    /// Reads the file from its start, and hands each chunk to `take`.
    pub(crate) fn read(&mut self, mut take: impl FnMut(&Chunk<'_>) -> Result<()>) -> Result<()> {
        let mut table = self.source.table()?;
        let layout = Layout::find(self.args, self.remembered, &mut table)
            .with_context(|| self.source.cannot_read())?;
        let (mut rows, mut before, mut all_bytes) = (Vec::new(), 0, 0);
        loop {
            let (mut count, mut bytes) = (0, 0);
            while count < self.chunk_rows && bytes < CHUNK_BYTES {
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
            all_bytes += bytes;
            if bytes >= CHUNK_BYTES {
                // Reused rows would each grow to the longest that they ever held.
                rows.clear();
            } else if count < self.chunk_rows {
                break;
            }
        }
        let extent = (before, all_bytes);
        ensure!(*self.extent.get_or_insert(extent) == extent, self.source.changed());
        self.remarks =
            table.remarks().iter().map(|remark| format!("{}: {remark}", self.title())).collect();
        self.text_columns =
            layout.text.iter().map(|&column| layout.names[column].clone()).collect();
        self.note = layout.is_guess.then(|| self.note_on_guess(&layout)).flatten();
        Ok(())
    }

    fn note_on_guess(&self, layout: &Layout) -> Option<String> {
        let taken = format!(
            "the texts were taken from the column {:?}; --text names another",
            self.text_columns[0]
        );
        match self.remembered {
            [] => (layout.names != ["text"]).then_some(taken),
            columns => {
                Some(format!("the model was fitted on the columns {columns:?}, but here {taken}"))
            }
        }
    }

    /// Tells the user what was guessed, then the `warnings` about the result.
    pub(crate) fn tell(&self, warnings: &[String]) {
        self.note.iter().for_each(|note| terminal::note("note", note));
        warnings.iter().for_each(|warning| terminal::note("warning", warning));
    }
}

//! The input, read chunk by chunk so that its texts need not stay in memory.

mod buffer;
mod dates;
mod embeddings;
mod layout;
mod numbers;
mod rows;
mod source;

use std::borrow::Cow;

use anyhow::{Context, Result, ensure};
use tersely::corpus::table::Row;

pub(crate) use dates::Dates;
pub(crate) use embeddings::Embeddings;
pub(crate) use layout::{Layout, Roles, Wishes, is_table_of_assignments};
pub(crate) use numbers::{has_number, no_numbers, number};
pub(crate) use rows::{Day, Kept, Rows, Shape};
pub(crate) use source::{Readings, Source};

use buffer::Buffer;

use crate::args::InputArgs;
use crate::output::{ASSIGNMENTS_SHEET, terminal};

const CHUNK_ROWS: usize = 32_768;

/// An id or the number of a row, also as a spreadsheet may save it: `3.0` or `3,00`.
pub(crate) fn whole_number(cell: &str) -> Option<u32> {
    let cell = cell.trim();
    let (whole, decimals) = cell.split_once(['.', ',']).unwrap_or((cell, ""));
    // Three digits may be thousands.
    let is_whole = decimals.len() < 3 && decimals.bytes().all(|digit| digit == b'0');
    whole.parse().ok().filter(|_| is_whole)
}

pub(crate) struct Input<'a> {
    pub(crate) args: &'a InputArgs,
    source: Source,
    /// The most rows of a chunk.
    pub(crate) chunk_rows: usize,
    /// What the last reading had to guess or leave out.
    pub(crate) remarks: Vec<String>,
    wishes: Wishes<'a>,
    /// The columns of texts that the last reading took, and why, if that may surprise.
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
    /// Some of its rows.
    pub(crate) fn piece(&self, rows: std::ops::Range<usize>) -> Chunk<'_> {
        let texts = self.texts[rows.clone()].iter().map(|text| Cow::from(&**text)).collect();
        Chunk {
            before: self.before + rows.start,
            layout: self.layout,
            rows: &self.rows[rows],
            texts,
        }
    }

    /// The cells of a column, or none if it was not asked for.
    pub(crate) fn cells(&self, column: Option<usize>) -> impl Iterator<Item = &'a str> {
        let rows = self.rows;
        column.into_iter().flat_map(move |column| rows.iter().map(move |row| row.cell(column)))
    }
}

impl<'a> Input<'a> {
    pub(crate) fn open(
        args: &'a InputArgs,
        wishes: Wishes<'a>,
        readings: Readings,
    ) -> Result<Self> {
        let likely = if args.text.is_empty() { wishes.remembered } else { &[] };
        let mut options = args
            .source
            .options()
            .expected_columns(Layout::expected(args, &wishes))
            .likely_columns(likely);
        if wishes.may_be_ours {
            options = options.likely_sheet(ASSIGNMENTS_SHEET);
        }
        let source = Source::open(&args.source, options, readings)?;
        Ok(Self {
            args,
            source,
            chunk_rows: CHUNK_ROWS,
            remarks: Vec::new(),
            wishes,
            text_columns: Vec::new(),
            note: None,
            extent: None,
        })
    }

    pub(crate) fn name(&self) -> &str {
        &self.source.name
    }

    /// The name of the column of known topics.
    pub(crate) fn known(&self) -> Option<&'a str> {
        self.wishes.known
    }

    pub(crate) fn title(&self) -> &str {
        &self.source.title
    }

    /// Reads the file from its start, and hands each chunk to `take`.
    pub(crate) fn read(&mut self, mut take: impl FnMut(&Chunk<'_>) -> Result<()>) -> Result<()> {
        let mut table = self.source.table()?;
        let layout = Layout::find(self.args, &self.wishes, &mut table)
            .with_context(|| self.source.cannot_read())?;
        let mut current = Buffer::default();
        let mut next = Buffer::default();
        let mut before = 0;
        let mut all_bytes = 0;
        let most_rows = self.chunk_rows;
        current.fill(&mut table, most_rows).with_context(|| self.source.cannot_read())?;
        loop {
            self.source.check_unchanged()?;
            let has_more = current.is_full(most_rows);
            let mut take_current = || {
                let rows = current.rows();
                let texts = rows.iter().map(|row| layout.text_of(row)).collect();
                let is_wanted = !rows.is_empty() || before == 0;
                if is_wanted {
                    take(&Chunk { before, layout: &layout, rows, texts })
                } else {
                    Ok(())
                }
            };
            let mut fill_next = || if has_more { next.fill(&mut table, most_rows) } else { Ok(()) };
            // The next rows of a stream may be long in coming, and must not hold up these.
            let mut filled = Ok(());
            if self.source.is_stream() {
                take_current()?;
                filled = fill_next();
            } else {
                rayon::in_place_scope(|scope| {
                    scope.spawn(|_| filled = fill_next());
                    take_current()
                })?;
            }
            filled.with_context(|| self.source.cannot_read())?;
            before += current.rows().len();
            all_bytes += current.bytes();
            if !has_more {
                break;
            }
            std::mem::swap(&mut current, &mut next);
        }
        let extent = (before, all_bytes);
        let first_extent = *self.extent.get_or_insert(extent);
        ensure!(extent == first_extent, self.source.changed());
        self.remarks =
            table.remarks().iter().map(|remark| format!("{}: {remark}", self.title())).collect();
        self.take_note_of(&layout);
        Ok(())
    }

    /// Keeps what is to be told or saved about the columns.
    fn take_note_of(&mut self, layout: &Layout) {
        let lacking = |name| {
            format!(
                "{}: it lacks the column {name:?}, which is blank for its rows in the report",
                self.source.title
            )
        };
        self.remarks.extend(layout.lacking.iter().map(lacking));
        self.text_columns =
            layout.text.iter().map(|&column| layout.names[column].clone()).collect();
        self.note = if layout.is_guess { self.note_on_guess(layout) } else { None };
    }

    fn note_on_guess(&self, layout: &Layout) -> Option<String> {
        let taken = format!(
            "the texts were taken from the column {:?}; --text names another",
            self.text_columns[0]
        );
        match self.wishes.remembered {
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

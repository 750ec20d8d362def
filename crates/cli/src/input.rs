//! The input file, which can be read more than once so that its texts need not stay in memory.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use tersely::corpus::table::{Row, Table};

use crate::args::InputArgs;
use crate::failure::WrongCall;
use crate::output::terminal;

/// A batch ends at whichever of these comes first.
const BATCH_ROWS: usize = 32_768;
const BATCH_BYTES: usize = 8 << 20;

pub(crate) struct Input<'a> {
    args: &'a InputArgs,
    file: File,
    name: String,
    text_flag: &'static str,
    /// How many rows of the last reading had too few cells, and the first of them.
    short_rows: Cell<Option<(usize, usize)>>,
    opened_as: (u64, Option<SystemTime>),
}

/// The cells of one row that the command uses. Those of columns not asked for are empty.
#[derive(Debug, Clone, Default)]
pub(crate) struct Record {
    pub(crate) text: String,
    pub(crate) id: String,
    pub(crate) label: String,
}

impl AsRef<str> for Record {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl<'a> Input<'a> {
    pub(crate) fn open(args: &'a InputArgs) -> Result<Self> {
        let is_stdin = args.source.file == Path::new("-");
        let name =
            if is_stdin { "standard input".into() } else { args.source.file.display().to_string() };
        let open = || {
            if is_stdin {
                return spool(io::stdin());
            }
            let file = File::open(&args.source.file)?;
            if file.metadata()?.is_file() { Ok(file) } else { spool(file) }
        };
        let file = open().with_context(|| format!("cannot read {name}"))?;
        Ok(Self {
            args,
            opened_as: state(&file)?,
            file,
            name,
            text_flag: "--text",
            short_rows: Cell::new(None),
        })
    }

    /// Calls the column of texts by another flag in messages.
    pub(crate) fn naming_text(self, text_flag: &'static str) -> Self {
        Self { text_flag, ..self }
    }

    pub(crate) fn warn_of_short_rows(&self) {
        if let Some((count, first)) = self.short_rows.get() {
            let message = format!(
                "rows of {} with fewer cells than the header: {count}, from row {first}; is a line break not quoted?",
                self.name
            );
            terminal::note("warning", message);
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Reads the file from its start, and hands each batch to `take` with the rows before it.
    pub(crate) fn read(&self, mut take: impl FnMut(usize, &[Record]) -> Result<()>) -> Result<()> {
        let in_file = || format!("cannot read {}", self.name);
        (&self.file).rewind()?;
        self.short_rows.set(None);
        let mut table = Table::from_reader(&self.file, self.args.format()).with_context(in_file)?;
        let text = self.text_column(&table)?;
        let id = self.column(&table, "--id", self.args.id.as_deref())?;
        let label = self.column(&table, "--label", self.args.label.as_deref())?;
        if label == Some(text) {
            bail!(WrongCall(format!("--label and {} must be different columns", self.text_flag)));
        }

        let (mut row, mut batch, mut before) = (Row::new(), Vec::<Record>::new(), 0);
        loop {
            let (mut rows, mut bytes) = (0, 0);
            while rows < BATCH_ROWS
                && bytes < BATCH_BYTES
                && table.read_row(&mut row).with_context(in_file)?
            {
                if row.cells().len() < table.columns().len() {
                    let (count, first) = self.short_rows.get().unwrap_or((0, before + rows + 1));
                    self.short_rows.set(Some((count + 1, first)));
                }
                if rows == batch.len() {
                    batch.push(Record::default());
                }
                let record = &mut batch[rows];
                for (column, cell) in [
                    (Some(text), &mut record.text),
                    (id, &mut record.id),
                    (label, &mut record.label),
                ] {
                    column.map_or("", |column| row.cell(column)).clone_into(cell);
                    bytes += cell.len();
                }
                rows += 1;
            }
            ensure!(
                state(&self.file)? == self.opened_as,
                "{} changed while it was being read; run again",
                self.name
            );
            if rows == 0 {
                return Ok(());
            }
            take(before, &batch[..rows])?;
            before += rows;
            if bytes >= BATCH_BYTES {
                // Reused cells would each grow to the longest that they ever held.
                batch.clear();
            }
        }
    }

    fn text_column(&self, table: &Table<'_>) -> Result<usize> {
        match self.column(table, self.text_flag, self.args.text.as_deref())? {
            Some(column) => Ok(column),
            None if table.columns().len() == 1 => Ok(0),
            None => bail!(WrongCall(format!(
                "name the column of texts with --text; {} has {:?}",
                self.name,
                table.columns()
            ))),
        }
    }

    fn column(&self, table: &Table<'_>, flag: &str, name: Option<&str>) -> Result<Option<usize>> {
        name.map(|name| table.column(name))
            .transpose()
            .with_context(|| format!("{flag} in {}", self.name))
    }
}

/// Copies a stream into a file that vanishes when it is closed.
fn spool(mut stream: impl Read) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    io::copy(&mut stream, &mut file)?;
    Ok(file)
}

fn state(file: &File) -> io::Result<(u64, Option<SystemTime>)> {
    file.metadata().map(|metadata| (metadata.len(), metadata.modified().ok()))
}

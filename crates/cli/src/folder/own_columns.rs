//! The columns that a user has added to a table of the folder.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use anyhow::Result;
use tersely::corpus::table::{Row, Table};
use tersely::{Cell, ColumnKind};

use super::checks::Check;
use crate::output::sheet::{Heading, Sheet};
use crate::output::terminal;

/// Their cells, by the first of our columns: the number of a row, or the id of a topic.
#[derive(Default)]
pub(super) struct OwnColumns {
    names: Vec<String>,
    /// Those that have not been written yet.
    cells: HashMap<String, Vec<String>>,
    /// The columns that were written before these.
    pub(super) ours: Vec<String>,
}

impl OwnColumns {
    /// Those of the table at `path`. One that cannot be read has been changed, so a copy of it is kept anyway.
    pub(super) fn of(path: &Path, check: Option<&Check>) -> Self {
        check.and_then(|check| Self::read(path, &check.columns).ok()).unwrap_or_default()
    }

    fn read(path: &Path, ours: &[String]) -> Result<Self> {
        let key_name = ours.first().map_or("", String::as_str);
        let mut table = Table::options().expected_columns([key_name]).open(path)?;
        let key = table.column(key_name)?;
        let is_own = |(_, name): &(usize, String)| !ours.contains(name);
        let (columns, names): (Vec<usize>, Vec<String>) =
            table.columns().iter().cloned().enumerate().filter(is_own).unzip();

        let mut cells = HashMap::new();
        let mut row = Row::new();
        while !columns.is_empty() && table.read_row(&mut row)? {
            let own: Vec<String> =
                columns.iter().map(|&column| row.cell(column).to_owned()).collect();
            if own.iter().any(|cell| !cell.is_empty()) {
                cells.insert(row.cell(key).trim().to_owned(), own);
            }
        }
        Ok(Self { names, cells, ours: Vec::new() })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// Whether some of their cells had no row to go to, as after a merge.
    pub(super) fn has_leftovers(&self) -> bool {
        !self.cells.is_empty()
    }

    /// A sheet that adds them after all other columns.
    pub(super) fn after<S: Sheet>(&mut self, sheet: S) -> WithOwnColumns<'_, S> {
        WithOwnColumns { sheet, own: self, key: None }
    }
}

pub(super) struct WithOwnColumns<'a, S> {
    sheet: S,
    own: &'a mut OwnColumns,
    /// The first cell of the row under way.
    key: Option<String>,
}

impl<S: Sheet> Sheet for WithOwnColumns<'_, S> {
    fn header(&mut self, headings: &[Heading]) -> io::Result<()> {
        self.own.ours = headings.iter().map(|(name, _)| name.clone()).collect();
        // An update can bring a column of the same name.
        for name in self.own.names.iter_mut().filter(|name| self.own.ours.contains(name)) {
            terminal::note(
                "note",
                format_args!("the new rows have a column {name:?}, so yours is now \"own_{name}\""),
            );
            name.insert_str(0, "own_");
        }
        let own = self.own.names.iter().map(|name| (name.clone(), ColumnKind::Text));
        self.sheet.header(&headings.iter().cloned().chain(own).collect::<Vec<_>>())
    }

    fn cell(&mut self, cell: Cell<'_>) -> io::Result<()> {
        if !self.own.is_empty() {
            self.key.get_or_insert_with(|| cell.to_string());
        }
        self.sheet.cell(cell)
    }

    fn end_row(&mut self) -> io::Result<()> {
        let cells = self.key.take().and_then(|key| self.own.cells.remove(&key));
        for column in 0..self.own.names.len() {
            self.sheet.cell(Cell::Text(cells.as_ref().map_or("", |cells| &cells[column])))?;
        }
        self.sheet.end_row()
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sheet.flush()
    }

    fn finish(&mut self) -> io::Result<()> {
        self.sheet.finish()
    }
}

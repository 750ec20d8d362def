//! The filled cells of a sheet, in memory that follows their number.

use std::collections::BTreeMap;

use crate::table::Error;
use crate::table::remark::Tally;

/// Many cells can refer to one long text, so the size of the file does not bound this.
const MOST_TEXT_BYTES: usize = 1 << 30;
/// The columns of a sheet in Excel.
const MOST_COLUMNS: u32 = 1 << 14;
/// More blank columns than this are a gap, not a part of the table.
const MOST_BLANK_COLUMNS: u32 = 32;
/// Beyond a gap, a column with a cell in at most one of this many rows holds strays.
const ROWS_PER_STRAY: usize = 100;

#[derive(Default)]
pub(super) struct Grid {
    text: String,
    pub(super) cells: Vec<Cell>,
    pub(super) errors: Tally,
}

#[derive(Clone, Copy)]
pub(super) struct Cell {
    /// From 1, as the sheet shows it.
    pub(super) line: u32,
    pub(super) column: u32,
    start: u32,
    end: u32,
}

impl Grid {
    pub(super) fn add(&mut self, place: (u32, u32), text: &str) -> Result<(), Error> {
        if text.is_empty() { Ok(()) } else { self.push(place, text) }
    }

    /// An error is blank, but its row is still a row.
    pub(super) fn add_error(&mut self, place: (u32, u32)) -> Result<(), Error> {
        self.errors.add(1, u64::from(place.0) + 1);
        self.push(place, "")
    }

    fn push(&mut self, (row, column): (u32, u32), text: &str) -> Result<(), Error> {
        if column >= MOST_COLUMNS {
            return Err(Error::TooLarge { reason: "a sheet has more than 16,384 columns" });
        }
        let (start, end) = (self.text.len(), self.text.len() + text.len());
        let has_room = end <= MOST_TEXT_BYTES
            && self.text.try_reserve(text.len()).is_ok()
            && self.cells.try_reserve(1).is_ok();
        if !has_room {
            let reason =
                "a sheet holds over 1 GiB of text, or more than the memory; save it as CSV";
            return Err(Error::TooLarge { reason });
        }
        self.text.push_str(text);
        self.cells.push(Cell {
            line: row.saturating_add(1),
            column,
            start: start as u32,
            end: end as u32,
        });
        Ok(())
    }

    pub(super) fn text(&self, cell: &Cell) -> &str {
        &self.text[cell.start as usize..cell.end as usize]
    }

    /// Sorts the cells, numbers their columns from 0 with no gaps, and drops and counts the strays.
    pub(super) fn tidy(&mut self) -> Tally {
        self.cells.sort_unstable_by_key(|cell| (cell.line, cell.column, cell.start));
        self.cells.dedup_by_key(|cell| (cell.line, cell.column));
        let columns = self.new_columns();
        let mut strays = Tally::default();
        self.cells.retain_mut(|cell| {
            match columns.get(&cell.column) {
                Some(&column) => cell.column = column,
                None => {
                    strays.add(1, cell.line.into());
                    return false;
                }
            }
            true
        });
        strays
    }

    /// The new number of each column that stays.
    fn new_columns(&self) -> BTreeMap<u32, u32> {
        let mut filled: BTreeMap<u32, usize> = BTreeMap::new();
        for cell in &self.cells {
            *filled.entry(cell.column).or_default() += 1;
        }
        let most_strays = (filled.values().max().unwrap_or(&0) / ROWS_PER_STRAY).max(1);

        let mut columns = BTreeMap::new();
        for (column, cells) in filled {
            let number = match columns.last_key_value() {
                None => 0,
                Some((last, number)) if column - last <= MOST_BLANK_COLUMNS + 1 => {
                    number + column - last
                }
                Some(_) if cells <= most_strays => continue,
                Some((_, number)) => number + 1,
            };
            columns.insert(column, number);
        }
        columns
    }
}

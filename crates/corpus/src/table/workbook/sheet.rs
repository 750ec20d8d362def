//! A sheet's cells as rows.

use super::grid::{Cell, Grid};
use crate::table::remark::Tally;
use crate::table::sniff::{MOST_TITLES, Numbered};
use crate::table::{Error, MAX_ROW_BYTES, Remark, Row, Source};

/// More blank rows than this are a gap, not rows without a text.
const MOST_BLANK_ROWS: u64 = 1000;

pub(in crate::table) struct Sheet {
    grid: Grid,
    /// Set if there were others.
    name: Option<String>,
    /// The cells and the lines that have been given out.
    cells_done: usize,
    line: u64,
    strays: Tally,
    gaps: Tally,
}

impl Sheet {
    pub(super) fn new(mut grid: Grid) -> Self {
        let strays = grid.tidy();
        Self { grid, name: None, cells_done: 0, line: 0, strays, gaps: Tally::default() }
    }

    pub(super) fn chosen_as(self, name: String) -> Self {
        Self { name: Some(name), ..self }
    }

    /// The filled rows among which its header is.
    pub(super) fn first_rows(&self) -> Vec<Numbered> {
        let rows = self.grid.cells.chunk_by(|first, second| first.line == second.line);
        let numbered = |cells: &[Cell]| {
            let mut row = Row::new();
            self.write(cells, &mut row);
            (cells[0].line.into(), row)
        };
        rows.take(MOST_TITLES).map(numbered).collect()
    }

    /// It stops once the row is too long.
    fn write(&self, cells: &[Cell], row: &mut Row) {
        for cell in cells {
            let present = row.cells().len();
            (present..cell.column as usize).for_each(|_| row.push(""));
            row.push(self.grid.text(cell));
            row.had_content |= self.grid.text(cell).is_empty();
            if row.byte_count() > MAX_ROW_BYTES {
                break;
            }
        }
    }
}

impl Source for Sheet {
    fn next(&mut self, row: &mut Row, _: usize) -> Result<Option<u64>, Error> {
        let rest = &self.grid.cells[self.cells_done..];
        let Some(next_filled) = rest.first().map(|cell| u64::from(cell.line)) else {
            return Ok(None);
        };
        self.line += 1;
        let blank_rows = next_filled - self.line;
        if blank_rows > MOST_BLANK_ROWS {
            self.gaps.add(blank_rows, self.line);
            self.line = next_filled;
        }
        let own = rest.iter().take_while(|cell| u64::from(cell.line) == self.line).count();
        self.write(&rest[..own], row);
        self.cells_done += own;
        if row.byte_count() > MAX_ROW_BYTES {
            return Err(Error::RowTooLong { line: self.line });
        }
        Ok(Some(self.line))
    }

    fn is_grid(&self) -> bool {
        true
    }

    fn remarks(&self) -> Vec<Remark> {
        let remarks = [
            self.name.clone().map(|name| Remark::Sheet { name }),
            self.grid
                .errors
                .any()
                .map(|Tally { count, first }| Remark::ErrorCells { count, first }),
            self.strays.any().map(|Tally { count, first }| Remark::StrayCells { count, first }),
            self.gaps.any().map(|Tally { count, first }| Remark::Gap { count, first }),
        ];
        remarks.into_iter().flatten().collect()
    }
}

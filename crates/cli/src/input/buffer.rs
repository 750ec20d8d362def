//! The rows of one chunk.

use tersely::corpus::table::{Error, Row, Table};

/// A chunk ends early once it has this many bytes.
const MOST_BYTES: usize = 8 << 20;

/// Its rows keep their memory from one chunk to the next.
#[derive(Default)]
pub(super) struct Buffer {
    rows: Vec<Row>,
    count: usize,
    bytes: usize,
}

impl Buffer {
    /// Reads the next chunk.
    pub(super) fn fill(&mut self, table: &mut Table<'_>, most_rows: usize) -> Result<(), Error> {
        if self.bytes >= MOST_BYTES {
            // Reused rows would each grow to the longest that they ever held.
            self.rows.clear();
        }
        (self.count, self.bytes) = (0, 0);
        while !self.is_full(most_rows) {
            self.rows.resize_with(self.rows.len().max(self.count + 1), Row::new);
            let row = &mut self.rows[self.count];
            if !table.read_row(row)? {
                break;
            }
            self.bytes += row.cells().map(|cell| cell.len() + size_of::<usize>()).sum::<usize>();
            self.count += 1;
        }
        Ok(())
    }

    /// If it is not, the table has ended.
    pub(super) fn is_full(&self, most_rows: usize) -> bool {
        self.count >= most_rows || self.bytes >= MOST_BYTES
    }

    pub(super) fn rows(&self) -> &[Row] {
        &self.rows[..self.count]
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }
}

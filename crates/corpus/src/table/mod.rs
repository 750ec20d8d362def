//! Rows of text from files as people save them, read as a stream.
//!
//! The format, the encoding, the separator and the header row are worked out from the content, and
//! [`Options`] can settle each. [`Table::remarks`] tells what was guessed or left out.
//! Several files, a folder or a zip archive [make one table](Options::open_all).
//!
//! ```
//! use tersely_corpus::table::{Row, Table};
//!
//! let file = "Tickets in May\nid;Text\n7;paper, jammed\n";
//! let mut table = Table::options().expected_columns(["text"]).read(file.as_bytes())?;
//! let text = table.column("text")?;
//! let mut row = Row::new();
//! while table.read_row(&mut row)? {
//!     assert_eq!(row.cell(text), "paper, jammed");
//! }
//! # Ok::<(), tersely_corpus::table::Error>(())
//! ```

#[cfg(feature = "workbooks")]
mod archive;
mod columns;
mod decode;
mod delimited;
mod error;
mod files;
mod format;
mod json;
mod lines;
mod opening;
mod options;
#[cfg(feature = "parquet")]
mod parquet;
mod parts;
mod reader;
mod remark;
mod row;
mod sniff;
mod surveys;
#[cfg(feature = "workbooks")]
mod workbook;

pub use error::Error;
pub use format::Format;
pub use options::Options;
pub use reader::Table;
pub use remark::Remark;
pub use row::Row;

/// The most bytes in one row, after decompression.
pub const MAX_ROW_BYTES: usize = 16 << 20;

/// The rows of one format, before anything is known about their columns.
trait Source: Send {
    /// Fills the empty `row`, and gives the line that it starts on. `None` is the end. `width` is the
    /// number of columns, or 0 while that is unknown.
    fn next(&mut self, row: &mut Row, width: usize) -> Result<Option<u64>, Error>;

    /// Whether cells have fixed places, so that a row of another length is no sign of damage.
    fn is_grid(&self) -> bool {
        false
    }

    /// What it had to guess or leave out.
    fn remarks(&self) -> Vec<Remark> {
        Vec::new()
    }
}

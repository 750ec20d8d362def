//! Rows of text from CSV, TSV and plain lines, gzipped or not, read as a stream.
//!
//! ```
//! use tersely_corpus::table::{Format, Row, Table};
//!
//! let mut table = Table::from_reader(&b"id,Text\n7,\"paper, jammed\"\n"[..], Format::Csv)?;
//! let text = table.column("text")?;
//! let mut row = Row::new();
//! while table.read_row(&mut row)? {
//!     assert_eq!(row.cell(text), "paper, jammed");
//! }
//! # Ok::<(), tersely_corpus::table::Error>(())
//! ```

mod delimited;
mod error;
mod format;
mod lines;
mod reader;
mod row;

pub use error::Error;
pub use format::Format;
pub use reader::Table;
pub use row::Row;

/// The most bytes in one row, after decompression.
pub const MAX_ROW_BYTES: usize = 16 << 20;

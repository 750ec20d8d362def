//! CSV that is safe to open.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use tersely::Cell;

use super::{Heading, Sheet};
use crate::output::terminal;

/// A CSV writer whose text cells stay text in a spreadsheet.
pub(crate) struct Csv<W: Write> {
    csv: csv::Writer<W>,
    raw_text: bool,
    is_terminal: bool,
    cell: String,
}

impl<W: Write> Csv<W> {
    pub(crate) fn new(out: W, raw_text: bool) -> Self {
        Self {
            csv: csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(out),
            raw_text,
            is_terminal: false,
            cell: String::new(),
        }
    }

    /// On a terminal, control characters are replaced.
    pub(crate) fn on_terminal(self, is_terminal: bool) -> Self {
        Self { is_terminal, ..self }
    }

    fn text(&mut self, text: &str) -> io::Result<()> {
        let printable = self.is_terminal.then(|| terminal::printable(text));
        let text = printable.as_deref().unwrap_or(text);
        if !self.raw_text && is_formula(text) {
            return self.value(format_args!("'{text}"));
        }
        self.csv.write_field(text).map_err(into_io)
    }

    fn value(&mut self, value: impl Display) -> io::Result<()> {
        self.cell.clear();
        write!(self.cell, "{value}").map_err(io::Error::other)?;
        self.csv.write_field(&self.cell).map_err(into_io)
    }
}

impl<W: Write + Send> Sheet for Csv<W> {
    fn header(&mut self, headings: &[Heading]) -> io::Result<()> {
        headings.iter().try_for_each(|(name, _)| self.text(name))?;
        self.end_row()
    }

    fn cell(&mut self, cell: Cell<'_>) -> io::Result<()> {
        match cell {
            Cell::Text(text) => self.text(text),
            Cell::Empty => self.csv.write_field("").map_err(into_io),
            Cell::Topic(_) | Cell::Count(_) | Cell::Share(_) | Cell::Topics(_) => self.value(cell),
            // Whatever may hold a user's words is treated as text.
            _ => self.text(&cell.to_string()),
        }
    }

    fn end_row(&mut self) -> io::Result<()> {
        self.csv.write_record(None::<&str>).map_err(into_io)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.csv.flush()
    }

    fn finish(&mut self) -> io::Result<()> {
        self.flush()
    }
}

/// Keeps the kind of an I/O error, so that a closed pipe is still known as one.
fn into_io(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

/// A cell of ours as it was before an apostrophe kept it from being a formula.
pub(crate) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(cell)
}

/// A signed number such as `-5` is harmless, and must stay as it is to serve as an id.
fn is_formula(text: &str) -> bool {
    if text.as_bytes().first().is_none_or(u8::is_ascii_alphanumeric) {
        return false;
    }
    let is_number = || text.ends_with(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok();
    (text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']))
        && !is_number()
}

#[cfg(test)]
#[test]
fn no_escape_reaches_a_terminal() {
    let mut sheet = Csv::new(Vec::new(), true).on_terminal(true);
    sheet.header(&[("a\u{1b}[2J".into(), tersely::ColumnKind::Text)]).unwrap();
    assert_eq!(sheet.csv.into_inner().unwrap(), "a\u{fffd}[2J\n".as_bytes());
}

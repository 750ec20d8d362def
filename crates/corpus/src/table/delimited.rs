//! Splitting lines into cells.
//!
//! The `csv` crate would skip blank lines, which are rows in a file of one column, and would let one
//! stray quote swallow the rows after it without a word. Both shift or lose rows.

use super::decode::Decoded;
use super::lines::Lines;
use super::{Error, MAX_ROW_BYTES, Remark, Row, Source};

/// The separator of a table with one column. No UTF-8 text holds this byte.
pub(super) const NO_SEPARATOR: u8 = 0xff;

pub(super) struct Delimited<'a> {
    lines: Lines<'a>,
    separator: u8,
    /// Whether a backslash takes the meaning from a quote or a separator, as Spark and databases have it.
    has_escapes: bool,
    /// The first line of a cell whose further lines look like rows.
    suspect: Option<u64>,
}

impl<'a> Delimited<'a> {
    pub(super) fn new(text: Decoded<'a>, separator: u8, has_escapes: bool) -> Self {
        Self { lines: Lines::new(text), separator, has_escapes, suspect: None }
    }

    /// It turns true at the first quote that makes sense only as an escaped one.
    pub(super) fn has_escapes(&self) -> bool {
        self.has_escapes
    }

    /// The line on which the last row ended.
    pub(super) fn line(&self) -> u64 {
        self.lines.number()
    }
}

impl Source for Delimited<'_> {
    /// A line end inside a cell becomes `\n`.
    fn next(&mut self, row: &mut Row, width: usize) -> Result<Option<u64>, Error> {
        if !self.lines.advance()? {
            return Ok(None);
        }
        let (first_line, mut start) = (self.line(), 0);
        loop {
            let end = self.cell(start, width, row)?;
            if row.byte_count() > MAX_ROW_BYTES + 1 {
                return Err(Error::RowTooLong { line: first_line });
            } else if end == self.lines.line().len() {
                break;
            }
            start = end + 1;
        }
        let is_suspect = |cell| holds_rows(cell, self.separator, width);
        if self.line() > first_line && width > 1 && row.cells().any(is_suspect) {
            self.suspect.get_or_insert(first_line);
        }
        Ok(Some(first_line))
    }

    fn remarks(&self) -> Vec<Remark> {
        let mut remarks = self.lines.remarks();
        remarks.extend(self.suspect.map(|line| Remark::StrayQuote { line }));
        remarks.extend(self.has_escapes.then_some(Remark::Backslashes));
        remarks
    }
}

/// Two stray quotes make a legal cell of the rows between them.
fn holds_rows(cell: &str, separator: u8, width: usize) -> bool {
    let is_row = |line: &str| {
        let mut cells = line.split(char::from(separator));
        cells.next().is_some_and(|key| !key.contains(' ')) && 1 + cells.count() == width
    };
    cell.split_once('\n').is_some_and(|(_, rest)| rest.split('\n').all(is_row))
}

impl Delimited<'_> {
    /// Copies the cell at `start`, and returns where it ends on what is then the current line.
    #[inline]
    fn cell(&mut self, start: usize, width: usize, row: &mut Row) -> Result<usize, Error> {
        // Those who type a space after each comma type it before a quote too.
        let rest = &self.lines.line()[start..];
        let unpadded = if self.separator == b' ' { rest } else { rest.trim_start_matches(' ') };
        let quote = start + rest.len() - unpadded.len();
        if unpadded.starts_with('"')
            && let Some(end) = self.quoted_cell(quote, width, row)?
        {
            return Ok(end);
        }
        let line = self.lines.line();
        let end = self.copy_until(self.separator, start, row).unwrap_or(line.len());
        row.push("");
        Ok(end)
    }

    /// Copies the line from `at` to the next `sign` that is not escaped, and gives the place of that.
    #[inline]
    fn copy_until(&self, sign: u8, mut at: usize, row: &mut Row) -> Option<usize> {
        let line = self.lines.line();
        loop {
            let rest = &line.as_bytes()[at..];
            let found = if self.has_escapes {
                memchr::memchr2(sign, b'\\', rest)
            } else {
                memchr::memchr(sign, rest)
            };
            row.write(&line[at..at + found.unwrap_or(rest.len())]);
            at += found?;
            match line.as_bytes()[at..] {
                [first, ..] if first == sign => return Some(at),
                [_, next, ..] if [b'"', b'\\', self.separator].contains(&next) => {
                    row.write(&line[at + 1..at + 2]);
                    at += 2;
                }
                _ => {
                    row.write("\\");
                    at += 1;
                }
            }
        }
    }

    /// Gives `None` if the quotes are only part of the text, as in `"Hi" she said`.
    fn quoted_cell(
        &mut self,
        start: usize,
        width: usize,
        row: &mut Row,
    ) -> Result<Option<usize>, Error> {
        let first_line = self.line();
        let mut at = start + 1;
        loop {
            let Some(quote) = self.copy_until(b'"', at, row) else {
                self.go_on_in_next_line(first_line, width, row)?;
                at = 0;
                continue;
            };
            let line = self.lines.line();
            at = quote + 1;
            let end = line.len() - line[at..].trim_start_matches(' ').len();
            let is_multiline = self.line() > first_line;
            if line[at..].starts_with('"') {
                row.write("\"");
                at += 1;
            } else if line.as_bytes().get(end).is_none_or(|&next| next == self.separator) {
                row.push("");
                return Ok(Some(end));
            } else if !self.has_escapes
                && line[..quote].ends_with('\\')
                && (is_multiline || line[at..].contains('"'))
            {
                self.has_escapes = true;
                row.erase_last_character();
                row.write("\"");
            } else if is_multiline {
                return Err(Error::UnclosedQuote { line: first_line });
            } else {
                row.restart_cell();
                return Ok(None);
            }
        }
    }

    fn go_on_in_next_line(
        &mut self,
        first_line: u64,
        width: usize,
        row: &mut Row,
    ) -> Result<(), Error> {
        row.write("\n");
        if row.byte_count() > MAX_ROW_BYTES {
            return Err(Error::RowTooLong { line: first_line });
        }
        let has_more = self.lines.advance()?;
        // Tabs are rare in text, so a line with a row's worth of them is a row, not a cell's rest.
        let line = self.lines.line();
        let is_row = self.separator == b'\t'
            && width > 1
            && line.split('\t').count() == width
            && !line.contains('"');
        if has_more && !is_row { Ok(()) } else { Err(Error::UnclosedQuote { line: first_line }) }
    }
}

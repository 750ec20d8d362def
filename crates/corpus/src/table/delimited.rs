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
    /// The first line of a cell whose further lines look like rows.
    suspect: Option<u64>,
}

impl<'a> Delimited<'a> {
    pub(super) fn new(text: Decoded<'a>, separator: u8) -> Self {
        Self { lines: Lines::new(text), separator, suspect: None }
    }
}

impl Source for Delimited<'_> {
    /// A line end inside a cell becomes `\n`.
    fn next(&mut self, row: &mut Row, width: usize) -> Result<Option<u64>, Error> {
        let Self { lines, separator, suspect } = self;
        if !lines.advance()? {
            return Ok(None);
        }
        let (first_line, mut start) = (lines.number(), 0);
        loop {
            // Those who type a space after each comma type it before a quote too.
            let rest = &lines.line()[start..];
            let padding = if *separator == b' ' {
                0
            } else {
                rest.len() - rest.trim_start_matches(' ').len()
            };
            let quoted = rest[padding..]
                .starts_with('"')
                .then(|| quoted_cell(lines, start + padding, *separator, width, row));
            let end = match quoted.transpose()? {
                Some(Some(end)) => end,
                _ => bare_cell(lines.line(), start, *separator, row),
            };
            if row.byte_count() > MAX_ROW_BYTES + 1 {
                return Err(Error::RowTooLong { line: first_line });
            } else if end == lines.line().len() {
                if lines.number() > first_line
                    && width > 1
                    && row.cells().any(|cell| holds_rows(cell, *separator, width))
                {
                    suspect.get_or_insert(first_line);
                }
                return Ok(Some(first_line));
            }
            start = end + 1;
        }
    }

    fn remark(&self) -> Option<Remark> {
        self.suspect.map(|line| Remark::StrayQuote { line }).or_else(|| self.lines.remark())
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

/// Copies a cell up to the next separator, and returns where it ends.
fn bare_cell(line: &str, start: usize, separator: u8, row: &mut Row) -> usize {
    let length = memchr::memchr(separator, &line.as_bytes()[start..]);
    let end = length.map_or(line.len(), |length| start + length);
    row.push(&line[start..end]);
    end
}

/// Copies a cell that opens with a quote, and returns where it ends on what is then the current
/// line. Gives `None` if the quotes are only part of the text, as in `"Hi" she said`.
fn quoted_cell(
    lines: &mut Lines<'_>,
    start: usize,
    separator: u8,
    columns: usize,
    row: &mut Row,
) -> Result<Option<usize>, Error> {
    let first_line = lines.number();
    let mut at = start + 1;
    loop {
        let line = lines.line();
        let Some(length) = memchr::memchr(b'"', &line.as_bytes()[at..]) else {
            row.write(&line[at..]);
            row.write("\n");
            if row.byte_count() > MAX_ROW_BYTES {
                return Err(Error::RowTooLong { line: first_line });
            } else if !lines.advance()? {
                return Err(Error::UnclosedQuote { line: first_line });
            }
            // Tabs are rare in text, so a line with a row's worth of them is a row, not a cell's rest.
            if separator == b'\t'
                && columns > 1
                && lines.line().split('\t').count() == columns
                && !lines.line().contains('"')
            {
                return Err(Error::UnclosedQuote { line: first_line });
            }
            at = 0;
            continue;
        };
        row.write(&line[at..at + length]);
        at += length + 1;
        if line[at..].starts_with('"') {
            row.write("\"");
            at += 1;
            continue;
        }
        let end = line.len() - line[at..].trim_start_matches(' ').len();
        if line.as_bytes().get(end).is_none_or(|&next| next == separator) {
            row.push("");
            return Ok(Some(end));
        } else if lines.number() > first_line {
            return Err(Error::UnclosedQuote { line: first_line });
        }
        row.restart_cell();
        return Ok(None);
    }
}

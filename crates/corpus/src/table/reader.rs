//! A stream of rows under named columns.

use std::collections::VecDeque;
use std::path::Path;

use super::remark::Tally;
use super::sniff::{self, Numbered, SAMPLE};
use super::{Error, MAX_ROW_BYTES, Options, Remark, Row, Source, columns, surveys};

/// A stream of rows under named columns.
///
/// In a text table or a sheet of several columns, a row with nothing in any cell is only spacing, and
/// is skipped. Everywhere else it is an empty row.
pub struct Table<'a> {
    source: Box<dyn Source + 'a>,
    columns: Vec<String>,
    /// Rows that were read to make a guess.
    ahead: VecDeque<Numbered>,
    /// Whether people may have laid it out with blank rows.
    is_spaced: bool,
    /// The header's line, if text above it was skipped on a guess.
    titled: Option<u64>,
    blank_rows: u64,
    short_rows: Tally,
    label_rows: usize,
}

impl<'a> Table<'a> {
    /// Options with nothing settled.
    pub fn options() -> Options {
        Options::default()
    }

    /// Opens a file with those options.
    ///
    /// # Errors
    /// As [`Options::open`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::options().open(path)
    }

    pub(super) fn with_columns(source: impl Source + 'a, columns: Vec<String>) -> Self {
        Self {
            source: Box::new(source),
            columns: columns::made_distinct(columns),
            ahead: VecDeque::new(),
            is_spaced: false,
            titled: None,
            blank_rows: 0,
            short_rows: Tally::default(),
            label_rows: 0,
        }
    }

    /// A table whose columns are named by one of its rows.
    pub(super) fn with_header(source: impl Source + 'a, options: &Options) -> Result<Self, Error> {
        let mut table = Self { is_spaced: true, ..Self::with_columns(source, Vec::new()) };
        table.skip_to_filled_row(options.header_line.unwrap_or(1))?;
        let (_, first_row) = table.ahead.front().ok_or(Error::Empty)?;
        let is_header_first = options.header_line.is_some_and(|line| line > 0)
            || has_all_names(first_row, &options.expected);
        table.look_ahead(if is_header_first { 1 } else { SAMPLE })?;

        if options.header_line == Some(0) {
            table.number_columns();
        } else if is_header_first {
            table.take_header(0)?;
        } else {
            let rows = table.ahead.make_contiguous();
            let at = sniff::header(rows, &options.names_among(rows))?;
            table.take_header(at)?;
        }
        Ok(table)
    }

    /// Drops the rows above `first_line`, and the blank ones after those.
    fn skip_to_filled_row(&mut self, first_line: u64) -> Result<(), Error> {
        loop {
            self.look_ahead(1)?;
            let skipped =
                self.ahead.pop_front_if(|(line, row)| *line < first_line || row.is_blank());
            if skipped.is_none() {
                return Ok(());
            }
        }
    }

    /// Calls the columns `1`, `2`, …, as far as the widest row ahead reaches.
    fn number_columns(&mut self) {
        let width = self.widest_ahead().unwrap_or(1);
        self.columns = (1..=width).map(|number| number.to_string()).collect();
    }

    /// Names the columns by the row `at` of those ahead. Drops it, the titles above it and any
    /// labels below it.
    fn take_header(&mut self, at: usize) -> Result<(), Error> {
        let (header_line, header) = &self.ahead[at];
        let names = header.cells().map(|name| name.trim().to_owned());
        self.columns = columns::made_distinct(names.collect());

        let (_, first_row) = &self.ahead[0];
        let has_titles = at > 0 && !first_row.cell(0).starts_with("sep=");
        self.titled = has_titles.then_some(*header_line);

        self.look_ahead(at + 1 + surveys::MOST_LABEL_ROWS)?;
        self.label_rows = surveys::label_rows(&self.ahead.make_contiguous()[at..]);
        self.ahead.drain(..=at + self.label_rows);
        Ok(())
    }

    /// The names of the columns. Further ones of one name are numbered, as in `comment`, `comment.1`.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The position of the column `name`. Failing an exact match, case, spaces and underscores are ignored.
    ///
    /// # Errors
    /// If no column matches, or several do.
    pub fn column(&self, name: &str) -> Result<usize, Error> {
        columns::by_name(&self.columns, name)
    }

    /// The column that holds the texts, among those not `taken`: the one called `text`, or else the one
    /// with by far the most words in the next rows.
    ///
    /// # Errors
    /// If several could, or those rows cannot be read.
    pub fn text_column(&mut self, taken: &[usize]) -> Result<usize, Error> {
        self.look_ahead(SAMPLE)?;
        columns::of_texts(&self.columns, taken, self.ahead.iter().map(|(_, row)| row))
    }

    /// Reads the next row into `row`; false at the end of the table.
    ///
    /// # Errors
    /// If the row is malformed or too long, or the source fails.
    pub fn read_row(&mut self, row: &mut Row) -> Result<bool, Error> {
        let columns = self.columns.len();
        let line = loop {
            row.clear();
            let line = match self.ahead.pop_front() {
                Some((line, stored)) => {
                    *row = stored;
                    Some(line)
                }
                None => self.source.next(row, columns)?,
            };
            match line {
                None => return Ok(false),
                Some(_) if self.is_spaced && columns > 1 && row.is_blank() => {
                    self.blank_rows += u64::from(row.cells().len() > 1)
                }
                Some(line) => break line,
            }
        };
        let cells = row.cells().len();
        if self.source.is_grid() {
            return Ok(true);
        } else if row.cells().skip(columns).any(|cell| !cell.trim().is_empty()) {
            return Err(Error::TooManyCells { line, cells, columns });
        } else if cells < columns {
            self.short_rows.add(1, line);
        }
        Ok(true)
    }

    /// What was guessed or left out so far.
    pub fn remarks(&self) -> Vec<Remark> {
        let remarks = [
            self.titled.map(|line| Remark::Header { line }),
            (self.blank_rows > 0).then_some(Remark::BlankRows { count: self.blank_rows }),
            self.short_rows.any().map(|Tally { count, first }| Remark::ShortRows { count, first }),
            (self.label_rows > 0).then_some(Remark::SurveyLabels { count: self.label_rows }),
        ];
        self.source.remarks().into_iter().chain(remarks.into_iter().flatten()).collect()
    }

    fn look_ahead(&mut self, rows: usize) -> Result<(), Error> {
        let mut bytes = 0;
        while self.ahead.len() < rows && bytes < MAX_ROW_BYTES {
            let mut row = Row::new();
            let width = match self.columns.len() {
                0 => self.widest_ahead().unwrap_or(0),
                columns => columns,
            };
            let Some(line) = self.source.next(&mut row, width)? else { break };
            bytes += row.byte_count();
            self.ahead.push_back((line, row));
        }
        Ok(())
    }

    fn widest_ahead(&self) -> Option<usize> {
        self.ahead.iter().map(|(_, row)| row.cells().len()).max()
    }
}

/// Whether there are `names`, and `row` holds each.
fn has_all_names(row: &Row, names: &[String]) -> bool {
    let has = |name: &String| row.filled().any(|cell| columns::loose(cell) == columns::loose(name));
    !names.is_empty() && names.iter().all(has)
}

impl std::fmt::Debug for Table<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Table").field("columns", &self.columns).finish_non_exhaustive()
    }
}

//! Rows from JSON and JSON Lines.

mod document;
mod record;
mod repair;
mod scanner;

use std::collections::VecDeque;
use std::io::Read;

use serde::de::IgnoredAny;

use super::decode::Decoded;
use super::remark::Tally;
use super::{Error, MAX_ROW_BYTES, Options, Remark, Row, Source};
use crate::Vocabulary;
use document::Rows;
use record::Record;
use scanner::{Found, Scanner};

/// The keys of this many first records are the columns.
const KEY_RECORDS: usize = 10_000;
/// What a key and its cell take in memory, beside their text.
const BYTES_PER_MEMBER: usize = 48;
/// An object of up to this size is looked at whole. A larger one must wrap a list of records.
const MOST_DOCUMENT_BYTES: usize = 64 << 20;

pub(super) struct Json<'a> {
    scanner: Scanner<'a>,
    ahead: VecDeque<(u64, Record)>,
    columns: Vocabulary,
    /// The key of the records, if there were other lists.
    chosen: Option<String>,
    good_records: u64,
    bad_records: Tally,
    first_problem: String,
}

/// Whether a file that begins with `head` is JSON, whatever its name.
pub(super) fn is_json(head: &[u8]) -> bool {
    let signs: Vec<u8> =
        head.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(2).collect();
    let begins_well = || {
        let head = repair::repaired(head);
        let first = serde_json::Deserializer::from_slice(&head).into_iter::<IgnoredAny>().next();
        first.is_some_and(|first| first.err().is_none_or(|error| error.is_eof()))
    };
    matches!(signs[..], [b'{', b'"'] | [b'[', b'{' | b'"']) && begins_well()
}

/// Whether several values follow one another in `head`.
fn has_several_values(head: &[u8]) -> bool {
    let head = repair::repaired(head);
    let mut values = serde_json::Deserializer::from_slice(&head).into_iter::<IgnoredAny>();
    values.next().is_some_and(|first| first.is_ok()) && values.next().is_some()
}

impl<'a> Json<'a> {
    /// Gives the source and its columns. Nested keys are joined by dots.
    pub(super) fn open(
        input: Decoded<'a>,
        is_lines: bool,
        options: &Options,
    ) -> Result<(Self, Vec<String>), Error> {
        let mut json = Self::at_records(input, is_lines, options)?;
        let mut bytes = 0;
        while json.ahead.len() < KEY_RECORDS && bytes < MAX_ROW_BYTES {
            let Some((line, record)) = json.record()? else { break };
            bytes += record
                .iter()
                .map(|(key, cell)| BYTES_PER_MEMBER + key.len() + cell.len())
                .sum::<usize>();
            json.ahead.push_back((line, record));
        }
        for (key, _) in json.ahead.iter().take(KEY_RECORDS).flat_map(|(_, record)| record) {
            json.columns.insert(key).map_err(std::io::Error::other)?;
        }
        if json.columns.is_empty() {
            json.require_mostly_good()?;
            return Err(Error::Empty);
        }
        let columns = json.columns.iter().map(str::to_owned).collect();
        Ok((json, columns))
    }

    fn at_records(
        mut input: Decoded<'a>,
        is_lines: bool,
        options: &Options,
    ) -> Result<Self, Error> {
        let has_several = has_several_values(input.head());
        let first_sign = input.head().trim_ascii_start().first().copied();
        if has_several || is_lines || first_sign != Some(b'{') {
            options.check(super::Format::JsonLines)?;
            return Ok(Self::new(Scanner::of_values(input, has_several)?));
        }

        let mut start = Vec::new();
        input.by_ref().take(MOST_DOCUMENT_BYTES as u64 + 1).read_to_end(&mut start)?;
        let whole = (start.len() <= MOST_DOCUMENT_BYTES).then(|| repair::repaired(&start));
        let Some(Ok(text)) = whole.as_deref().map(document::parse) else {
            return Ok(Self::new(Scanner::in_wrapper(start, input, options.list.clone())?));
        };
        let (chosen, rows) = document::rows(text, options)?;
        Ok(match rows {
            Rows::List { text, line } => {
                Self { chosen, ..Self::new(Scanner::of_list(text, line, input)?) }
            }
            Rows::Made(records) => {
                let ahead = (1..).zip(records).collect();
                Self { chosen, ahead, ..Self::new(Scanner::of_list("[]", 1, input)?) }
            }
        })
    }

    fn new(scanner: Scanner<'a>) -> Self {
        Self {
            scanner,
            ahead: VecDeque::new(),
            columns: Vocabulary::new(),
            chosen: None,
            good_records: 0,
            bad_records: Tally::default(),
            first_problem: String::new(),
        }
    }

    /// The next record, which is empty if it cannot be read.
    fn record(&mut self) -> Result<Option<(u64, Record)>, Error> {
        let Some(Found { line, text }) = self.scanner.next()? else {
            return self.require_mostly_good().map(|()| None);
        };
        match record::parse(&text) {
            Ok(record) => {
                self.good_records += 1;
                Ok(Some((line, record)))
            }
            Err(problem) => {
                if self.bad_records.count == 0 {
                    self.first_problem = problem;
                }
                self.bad_records.add(1, line);
                // An endless stream of them must end too.
                if self.bad_records.count > KEY_RECORDS as u64 {
                    self.require_mostly_good()?;
                }
                self.scanner.recover(line, &text)?;
                Ok(Some((line, Record::new())))
            }
        }
    }

    fn require_mostly_good(&self) -> Result<(), Error> {
        match self.bad_records.any() {
            Some(Tally { count, first }) if count >= self.good_records => {
                let all = count + self.good_records;
                let problem =
                    format!("{}; {count} of {all} records cannot be read", self.first_problem);
                Err(Error::BadJson { line: first, problem })
            }
            _ => Ok(()),
        }
    }
}

impl Source for Json<'_> {
    fn next(&mut self, row: &mut Row, _: usize) -> Result<Option<u64>, Error> {
        let next = if self.ahead.is_empty() { self.record()? } else { self.ahead.pop_front() };
        let Some((line, record)) = next else { return Ok(None) };
        let mut cells = vec![""; self.columns.len()];
        for (key, value) in &record {
            if let Some(column) = self.columns.id(key) {
                cells[column as usize] = value;
            }
        }
        cells.into_iter().for_each(|cell| row.push(cell));
        if row.byte_count() > MAX_ROW_BYTES {
            return Err(Error::RowTooLong { line });
        }
        Ok(Some(line))
    }

    fn remarks(&self) -> Vec<Remark> {
        let problem = self.first_problem.clone();
        let remarks = [
            self.scanner.remark(),
            self.chosen.clone().map(|key| Remark::List { key }),
            self.bad_records.any().map(|Tally { count, first }| Remark::BadRecords {
                count,
                first,
                problem,
            }),
        ];
        remarks.into_iter().flatten().collect()
    }
}

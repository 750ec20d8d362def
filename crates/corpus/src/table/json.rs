//! Records from JSON and JSON Lines, cut from the stream one at a time.

use std::collections::VecDeque;
use std::io::BufRead;

use serde_json::Value;

use super::decode::Decoded;
use super::{Error, MAX_ROW_BYTES, Remark, Row, Source};
use crate::Vocabulary;

/// The keys of this many first records are the columns.
const KEY_RECORDS: usize = 10_000;
/// The list of records is sought inside this many objects.
const MOST_WRAPPERS: usize = 5;
/// Joining a long key to each of many members would multiply the input.
const MAX_KEY_BYTES: usize = 200;

type Record = Vec<(String, String)>;

pub(super) struct Json<'a> {
    input: Decoded<'a>,
    line: u64,
    place: Place,
    ahead: VecDeque<(u64, Record)>,
    columns: Vocabulary,
    /// Whether the outer object has lists or numbered keys, as a table stored by column does.
    has_columns: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// Among values that follow one another.
    Top,
    /// In the list of records, inside this many objects.
    List { depth: usize },
}

/// Whether a file that begins with `head` is JSON, whatever its name.
pub(super) fn is_json(head: &[u8]) -> bool {
    let signs: Vec<u8> =
        head.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(2).collect();
    let first = serde_json::Deserializer::from_slice(head).into_iter::<Value>().next();
    matches!(signs[..], [b'{', b'"'] | [b'[', b'{' | b'"'])
        && first.is_some_and(|first| first.err().is_none_or(|error| error.is_eof()))
}

impl<'a> Json<'a> {
    /// Gives the source and its columns. Nested keys are joined by dots.
    pub(super) fn open(input: Decoded<'a>, is_lines: bool) -> Result<(Self, Vec<String>), Error> {
        let mut values = serde_json::Deserializer::from_slice(input.head()).into_iter::<Value>();
        let is_lines = is_lines
            || (values.next().is_some_and(|first| first.is_ok()) && values.next().is_some());
        let mut json = Self {
            input,
            line: 1,
            place: Place::Top,
            ahead: VecDeque::new(),
            columns: Vocabulary::new(),
            has_columns: false,
        };
        if json.take(b'[')? {
            json.place = Place::List { depth: 0 };
        } else if !is_lines && json.take(b'{')? {
            let mut record = Record::new();
            match json.members_before_list("", 1, &mut record)? {
                // Beside a text, a list is a detail of one row and not the rows.
                Some(_) if record.iter().any(|(key, _)| key == "text") => {
                    return Err(Error::NotRecords);
                }
                Some(depth) => json.place = Place::List { depth },
                None if json.has_columns => return Err(Error::NotRecords),
                None => json.ahead.push_back((1, record)),
            }
        }
        let mut bytes = 0;
        while json.ahead.len() < KEY_RECORDS && bytes < MAX_ROW_BYTES {
            let Some(next) = json.record()? else { break };
            bytes += next.1.iter().map(|(key, value)| 48 + key.len() + value.len()).sum::<usize>();
            json.ahead.push_back(next);
        }
        for (key, _) in json.ahead.iter().flat_map(|(_, record)| record) {
            json.columns.insert(key).map_err(std::io::Error::other)?;
        }
        let columns: Vec<String> = json.columns.iter().map(str::to_owned).collect();
        if columns.is_empty() { Err(Error::Empty) } else { Ok((json, columns)) }
    }

    /// Reads the members of an object `depth` deep into `record`, to its end. If a list of objects comes
    /// first, it stops inside that and gives its depth.
    fn members_before_list(
        &mut self,
        prefix: &str,
        depth: usize,
        record: &mut Record,
    ) -> Result<Option<usize>, Error> {
        while !self.take(b'}')? {
            let key = self.value(0)?;
            let key = key.as_str().ok_or_else(|| self.expected("a key"))?;
            if record.len() >= KEY_RECORDS {
                return Err(Error::NotRecords);
            }
            if !self.take(b':')? {
                return Err(self.expected("a colon"));
            }
            self.has_columns |= key.parse::<u64>().is_ok();
            let key = format!("{prefix}{key}");
            if depth < MOST_WRAPPERS && key.len() <= MAX_KEY_BYTES && self.take(b'{')? {
                if let Some(depth) =
                    self.members_before_list(&format!("{key}."), depth + 1, record)?
                {
                    return Ok(Some(depth));
                }
            } else {
                let is_list = self.take(b'[')?;
                if is_list && self.peek()? == Some(b'{') {
                    return Ok(Some(depth));
                }
                self.has_columns |= is_list;
                flatten(key, self.value(is_list.into())?, record);
            }
            self.take(b',')?;
        }
        Ok(None)
    }

    fn record(&mut self) -> Result<Option<(u64, Record)>, Error> {
        if let Place::List { depth } = self.place
            && self.take(b']')?
        {
            for depth in (1..=depth).rev() {
                self.take(b',')?;
                if self.members_before_list("", depth, &mut Record::new())?.is_some() {
                    return Err(Error::SeveralLists);
                }
            }
            if self.peek()?.is_some() {
                return Err(Error::SeveralLists);
            }
            self.place = Place::Top;
        }
        if self.peek()?.is_none() && self.place == Place::Top {
            return Ok(None);
        }
        let (line, mut record) = (self.line, Record::new());
        match self.value(0)? {
            Value::Object(members) => {
                members.into_iter().for_each(|(key, value)| flatten(key, value, &mut record))
            }
            Value::Array(_) => {
                return Err(Error::BadJson {
                    line,
                    problem: "expected an object or a string, not a list".into(),
                });
            }
            Value::Null => {}
            other => flatten("text".into(), other, &mut record),
        }
        self.take(b',')?;
        Ok(Some((line, record)))
    }

    /// The next value, of which `depth` opening brackets have been taken already.
    fn value(&mut self, mut depth: usize) -> Result<Value, Error> {
        self.peek()?;
        let (line, mut text) = (self.line, vec![b'['; depth]);
        let (mut in_string, mut escaped) = (false, false);
        loop {
            let buffer = self.input.fill_buf()?;
            let ends = |&byte: &u8| {
                match byte {
                    _ if escaped => escaped = false,
                    b'\\' if in_string => escaped = true,
                    b'"' => in_string = !in_string,
                    _ if in_string => {}
                    b'{' | b'[' => depth += 1,
                    b'}' | b']' if depth > 0 => depth -= 1,
                    b'}' | b']' | b',' | b':' | b'\n' | b'\r' => return depth == 0,
                    _ => {}
                }
                false
            };
            let end = buffer.iter().position(ends).or(buffer.is_empty().then_some(0));
            let length = end.unwrap_or(buffer.len());
            text.extend_from_slice(&buffer[..length]);
            self.input.consume(length);
            if text.len() > MAX_ROW_BYTES {
                return Err(Error::RowTooLong { line });
            } else if end.is_some() {
                self.line += memchr::memchr_iter(b'\n', &text).count() as u64;
                return serde_json::from_slice(&text).map_err(|error| {
                    // Its place is within the record, which would mislead.
                    let problem =
                        error.to_string().split(" at line").next().unwrap_or_default().to_owned();
                    Error::BadJson { line, problem }
                });
            }
        }
    }

    /// The next byte that is not white space.
    fn peek(&mut self) -> Result<Option<u8>, Error> {
        loop {
            match self.input.fill_buf()?.first().copied() {
                Some(byte) if byte.is_ascii_whitespace() => self.line += u64::from(byte == b'\n'),
                next => return Ok(next),
            }
            self.input.consume(1);
        }
    }

    fn take(&mut self, sign: u8) -> Result<bool, Error> {
        let is_next = self.peek()? == Some(sign);
        self.input.consume(is_next.into());
        Ok(is_next)
    }

    fn expected(&self, what: &str) -> Error {
        Error::BadJson { line: self.line, problem: format!("expected {what}") }
    }
}

fn flatten(key: String, value: Value, record: &mut Record) {
    match value {
        Value::Object(members) if key.len() <= MAX_KEY_BYTES => {
            members
                .into_iter()
                .for_each(|(inner, value)| flatten(format!("{key}.{inner}"), value, record));
        }
        other => record.push((key, cell(other))),
    }
}

fn cell(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text,
        Value::Array(items) => items.into_iter().map(cell).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

impl Source for Json<'_> {
    fn next(&mut self, row: &mut Row, _: usize) -> Result<Option<u64>, Error> {
        let next = if self.ahead.is_empty() { self.record()? } else { self.ahead.pop_front() };
        let Some((line, record)) = next else { return Ok(None) };
        let mut cells = vec![""; self.columns.len()];
        for (key, value) in &record {
            self.columns.id(key).into_iter().for_each(|column| cells[column as usize] = value);
        }
        cells.into_iter().for_each(|cell| row.push(cell));
        Ok(Some(line))
    }

    fn remark(&self) -> Option<Remark> {
        self.input.remark()
    }
}

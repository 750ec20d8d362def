//! Cutting a stream of JSON into records, one at a time.

use std::io::{BufRead, Chain, Cursor, Read};

use crate::table::decode::Decoded;
use crate::table::{Error, MAX_ROW_BYTES, Remark};

/// The list of records is sought inside this many objects.
pub(super) const MOST_WRAPPERS: usize = 5;
/// An object with more members is no wrapper.
const MOST_MEMBERS: usize = 10_000;

pub(super) struct Scanner<'a> {
    /// What was read ahead, and the rest.
    input: Chain<Cursor<Vec<u8>>, Decoded<'a>>,
    line: u64,
    place: Place,
    /// The key of the list to read, if it was given.
    wanted: Option<String>,
    /// The keys of the lists of objects so far.
    lists: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// Among values that follow one another, each on its line or not.
    Top { in_lines: bool },
    /// In the list of records, inside this many objects.
    List { depth: usize },
}

/// The text of a record, and the line that it starts on.
pub(super) struct Found {
    pub(super) line: u64,
    pub(super) text: Vec<u8>,
}

impl<'a> Scanner<'a> {
    fn new(start: Vec<u8>, input: Decoded<'a>) -> Self {
        let input = Cursor::new(start).chain(input);
        Self {
            input,
            line: 1,
            place: Place::Top { in_lines: false },
            wanted: None,
            lists: Vec::new(),
        }
    }

    /// One for a bare list, or for values that follow one another.
    pub(super) fn of_values(input: Decoded<'a>, has_several: bool) -> Result<Self, Error> {
        let is_record =
            |line: &[u8]| line.starts_with(b"{") && line.trim_ascii_end().ends_with(b"}");
        let in_lines = input.head().split(|&byte| byte == b'\n').any(is_record);
        let mut scanner = Self { place: Place::Top { in_lines }, ..Self::new(Vec::new(), input) };
        if !(has_several && in_lines) && scanner.take(b'[')? {
            scanner.place = Place::List { depth: 0 };
        }
        Ok(scanner)
    }

    /// One for a `list` that begins on `line` of the exhausted `input`.
    pub(super) fn of_list(list: &str, line: u64, input: Decoded<'a>) -> Result<Self, Error> {
        let mut scanner =
            Self { line, place: Place::List { depth: 0 }, ..Self::new(list.into(), input) };
        scanner.take(b'[')?;
        Ok(scanner)
    }

    /// One for the `wanted` or the only list of objects in an object that begins with `start`.
    pub(super) fn in_wrapper(
        start: Vec<u8>,
        input: Decoded<'a>,
        wanted: Option<String>,
    ) -> Result<Self, Error> {
        let mut scanner = Self { wanted, ..Self::new(start, input) };
        scanner.take(b'{')?;
        match (scanner.members_before_list("", 1)?, &scanner.wanted) {
            (Some(depth), _) => Ok(Self { place: Place::List { depth }, ..scanner }),
            (None, Some(key)) => Err(Error::MissingList { key: key.clone(), keys: scanner.lists }),
            (None, None) => Err(Error::NotRecords),
        }
    }

    pub(super) fn remark(&self) -> Option<Remark> {
        self.input.get_ref().1.remark()
    }

    pub(super) fn next(&mut self) -> Result<Option<Found>, Error> {
        if let Place::List { depth } = self.place
            && self.take(b']')?
        {
            self.leave_wrappers(depth)?;
        }
        match (self.peek()?, self.place) {
            (None, Place::Top { .. }) => return Ok(None),
            (None, Place::List { .. }) => {
                return Err(self.expected("the end of the list, but the file ends"));
            }
            (Some(_), _) => {}
        }
        let (line, text) = (self.line, self.value()?);
        if self.input.fill_buf()?.starts_with(b",") {
            self.input.consume(1);
        } else if self.place != (Place::Top { in_lines: true }) {
            self.take(b',')?;
        }
        Ok(Some(Found { line, text }))
    }

    /// Moves on after the `text` of a record on `line` that cannot be read.
    pub(super) fn recover(&mut self, line: u64, text: &[u8]) -> Result<(), Error> {
        if self.place == (Place::Top { in_lines: true }) {
            let skipped = self.input.by_ref().take(MAX_ROW_BYTES as u64).skip_until(b'\n')?;
            self.line += 1;
            return if skipped == MAX_ROW_BYTES { Err(Error::RowTooLong { line }) } else { Ok(()) };
        }
        // Without lines, only a whole value shows where the next one begins.
        let text = super::repair::repaired(text);
        match serde_json::from_str::<serde::de::IgnoredAny>(&String::from_utf8_lossy(&text)) {
            Ok(_) => Ok(()),
            Err(error) => Err(Error::BadJson { line, problem: super::record::problem(&error) }),
        }
    }

    /// Skips the members of an object `depth` deep. If the list to read comes before its end, it stops inside
    /// that and gives its depth.
    fn members_before_list(&mut self, prefix: &str, depth: usize) -> Result<Option<usize>, Error> {
        for _ in 0..MOST_MEMBERS {
            if self.take(b'}')? {
                return Ok(None);
            }
            let name: String =
                serde_json::from_slice(&self.value()?).map_err(|_| self.expected("a key"))?;
            if !self.take(b':')? {
                return Err(self.expected("a colon"));
            }
            let key = format!(
                "{prefix}{}",
                &name[..name.floor_char_boundary(super::record::MAX_KEY_BYTES)]
            );
            if depth < MOST_WRAPPERS && self.take(b'{')? {
                if let Some(depth) = self.members_before_list(&format!("{key}."), depth + 1)? {
                    return Ok(Some(depth));
                }
            } else if self.take(b'[')? {
                if self.peek()? == Some(b'{') && self.note_list(key) {
                    return Ok(Some(depth));
                }
                self.skip_items()?;
            } else {
                self.value()?;
            }
            self.take(b',')?;
        }
        Err(Error::NotRecords)
    }

    /// Notes a list of objects, and tells whether it is the one to read.
    fn note_list(&mut self, key: String) -> bool {
        let is_sought = matches!(self.place, Place::Top { .. });
        let is_wanted = self.wanted.as_ref().is_none_or(|wanted| *wanted == key);
        if self.lists.len() < MOST_MEMBERS {
            self.lists.push(key);
        }
        is_sought && is_wanted
    }

    fn skip_items(&mut self) -> Result<(), Error> {
        while !self.take(b']')? {
            if self.value()?.is_empty() {
                return Err(self.expected("a value"));
            }
            self.take(b',')?;
        }
        Ok(())
    }

    fn leave_wrappers(&mut self, depth: usize) -> Result<(), Error> {
        for depth in (1..=depth).rev() {
            self.take(b',')?;
            self.members_before_list("", depth)?;
        }
        if self.wanted.is_none() && self.lists.len() > 1 {
            return Err(Error::AmbiguousList { keys: self.lists.clone() });
        }
        if self.peek()?.is_some() {
            return Err(Error::SeveralLists);
        }
        self.place = Place::Top { in_lines: false };
        Ok(())
    }

    /// The text of the next value, which may not be valid.
    fn value(&mut self) -> Result<Vec<u8>, Error> {
        self.peek()?;
        let in_lines = self.place == Place::Top { in_lines: true };
        let mut nesting = Nesting::default();
        let mut text = Vec::new();
        loop {
            let buffer = self.input.fill_buf()?;
            let ends_value = |&byte: &u8| (in_lines && byte == b'\n') || nesting.ends_at(byte);
            let end = buffer.iter().position(ends_value);
            let is_whole = end.is_some() || buffer.is_empty();
            let length = end.unwrap_or(buffer.len());
            text.extend_from_slice(&buffer[..length]);
            self.input.consume(length);
            if text.len() > MAX_ROW_BYTES {
                return Err(Error::RowTooLong { line: self.line });
            }
            if is_whole {
                self.line += memchr::memchr_iter(b'\n', &text).count() as u64;
                return Ok(text);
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

/// How deep inside one value a scan is.
#[derive(Default)]
struct Nesting {
    /// The objects and lists that are open.
    depth: usize,
    in_string: bool,
    is_escaped: bool,
}

impl Nesting {
    /// Takes in the next `byte`, and tells whether the value ended before it.
    #[inline]
    fn ends_at(&mut self, byte: u8) -> bool {
        match byte {
            _ if self.is_escaped => self.is_escaped = false,
            b'\\' if self.in_string => self.is_escaped = true,
            b'"' => self.in_string = !self.in_string,
            _ if self.in_string => {}
            b'{' | b'[' => self.depth += 1,
            b'}' | b']' if self.depth > 0 => self.depth -= 1,
            b'}' | b']' | b',' | b':' | b'\n' | b'\r' => return self.depth == 0,
            _ => {}
        }
        false
    }
}

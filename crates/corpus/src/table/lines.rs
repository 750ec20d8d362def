//! Lines of bounded length, whatever ends them.

use std::io::BufRead;

use super::decode::Decoded;
use super::{Error, MAX_ROW_BYTES, Remark, Row, Source};

pub(super) struct Lines<'a> {
    input: Decoded<'a>,
    line: String,
    number: u64,
}

impl<'a> Lines<'a> {
    pub(super) fn new(input: Decoded<'a>) -> Self {
        Self { input, line: String::new(), number: 0 }
    }

    /// The current line, without its end.
    pub(super) fn line(&self) -> &str {
        &self.line
    }

    /// The current line's number, from 1.
    pub(super) fn number(&self) -> u64 {
        self.number
    }

    /// Moves to the next line; false at the end of the input.
    pub(super) fn advance(&mut self) -> Result<bool, Error> {
        let mut bytes = std::mem::take(&mut self.line).into_bytes();
        bytes.clear();
        if self.input.fill_buf()?.is_empty() {
            return Ok(false);
        }
        self.number += 1;
        loop {
            let buffer = self.input.fill_buf()?;
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let length = end.unwrap_or(buffer.len());
            if bytes.len() + length > MAX_ROW_BYTES {
                return Err(Error::RowTooLong { line: self.number });
            }
            bytes.extend_from_slice(&buffer[..length]);
            let (exhausted, terminator) = (buffer.is_empty(), end.map(|end| buffer[end]));
            self.input.consume(length + usize::from(end.is_some()));
            if terminator == Some(b'\r') && self.input.fill_buf()?.first() == Some(&b'\n') {
                self.input.consume(1);
            }
            if exhausted || terminator.is_some() {
                break;
            }
        }
        let text = String::from_utf8(bytes).ok();
        self.line =
            text.ok_or_else(|| Error::NotText { line: self.number, encoding: self.input.name() })?;
        Ok(true)
    }
}

impl Source for Lines<'_> {
    fn next(&mut self, row: &mut Row, _: usize) -> Result<Option<u64>, Error> {
        Ok(self.advance()?.then(|| {
            row.push(&self.line);
            self.number
        }))
    }

    fn remarks(&self) -> Vec<Remark> {
        Vec::from_iter(self.input.remark())
    }
}

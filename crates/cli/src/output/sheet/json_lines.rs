//! One object of JSON for each row.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use tersely::Cell;

use super::{Heading, Sheet, Value};

pub(super) struct JsonLines<'a> {
    out: BufWriter<&'a File>,
    /// Each name as JSON.
    keys: Vec<String>,
    column: usize,
}

impl<'a> JsonLines<'a> {
    pub(super) fn new(file: &'a File) -> Self {
        Self { out: BufWriter::new(file), keys: Vec::new(), column: 0 }
    }
}

impl Sheet for JsonLines<'_> {
    fn header(&mut self, headings: &[Heading]) -> io::Result<()> {
        self.keys = headings
            .iter()
            .map(|(name, _)| serde_json::to_string(name))
            .collect::<Result<_, _>>()?;
        Ok(())
    }

    fn cell(&mut self, cell: Cell<'_>) -> io::Result<()> {
        let before = if self.column == 0 { '{' } else { ',' };
        write!(self.out, "{before}{}:", self.keys[self.column])?;
        self.column += 1;
        match Value::from(cell) {
            Value::Null => self.out.write_all(b"null"),
            Value::Whole(number) => write!(self.out, "{number}"),
            Value::Real(number) => Ok(serde_json::to_writer(&mut self.out, &number)?),
            Value::Text(text) => Ok(serde_json::to_writer(&mut self.out, &text)?),
        }
    }

    fn end_row(&mut self) -> io::Result<()> {
        self.column = 0;
        self.out.write_all(b"}\n")
    }

    fn finish(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

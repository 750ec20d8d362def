//! Opening a table.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::columns::loose;
use super::decode::Decoded;
use super::delimited::Delimited;
use super::json::{Json, is_json};
use super::lines::Lines;
use super::{Error, Format, Table, sniff};
use crate::input::{Input, decompressed, peek};

/// What is known about a file beforehand. The rest is worked out from its content.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[must_use]
pub struct Options {
    format: Option<Format>,
    name: Option<PathBuf>,
    separator: Option<char>,
    encoding: Option<String>,
    sheet: Option<String>,
    pub(super) header_line: Option<u64>,
    pub(super) expected: Vec<String>,
}

impl Options {
    /// How the file holds its rows.
    pub fn format(self, format: impl Into<Option<Format>>) -> Self {
        Self { format: format.into(), ..self }
    }

    /// The name of the file that a stream comes from, as a hint at its format.
    pub fn name(self, name: impl Into<PathBuf>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// The sign between cells.
    pub fn separator(self, separator: impl Into<Option<char>>) -> Self {
        Self { separator: separator.into(), ..self }
    }

    /// The encoding of a text file, such as `windows-1252`. A byte-order mark overrules it.
    pub fn encoding(self, encoding: impl Into<String>) -> Self {
        Self { encoding: Some(encoding.into()), ..self }
    }

    /// A workbook's sheet, by its name or its number from 1.
    pub fn sheet(self, sheet: impl Into<String>) -> Self {
        Self { sheet: Some(sheet.into()), ..self }
    }

    /// The line of the header, from 1. With 0 there is none, and the columns are called `1`, `2`, ….
    pub fn header_line(self, line: impl Into<Option<u64>>) -> Self {
        Self { header_line: line.into(), ..self }
    }

    /// Names of columns that will be asked for. They give away the header, its separator and its sheet.
    pub fn expected_columns(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.expected.extend(names.into_iter().map(Into::into));
        self
    }

    /// Opens a file, gzipped or not.
    ///
    /// # Errors
    /// If it cannot be read, an option does not suit it, or its header or sheet is unclear.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Table<'static>, Error> {
        let (path, mut head) = (path.as_ref(), Vec::new());
        if path.is_file() {
            File::open(path)?.take(8).read_to_end(&mut head)?;
        }
        match Format::from_magic(&head)?
            .filter(|&format| self.format.is_none_or(|given| given == format))
        {
            Some(format) => self.binary(format, || Ok(File::open(path)?)),
            None => self.clone().name(path).read(File::open(path)?),
        }
    }

    /// Reads any source of bytes. A workbook or a Parquet file is first copied to a temporary file.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn read<'a>(&self, source: impl Read + Send + 'a) -> Result<Table<'a>, Error> {
        let (head, input) = peek(decompressed(source)?, 8)?;
        match self.format.map_or_else(|| Format::from_magic(&head), |given| Ok(Some(given)))? {
            Some(format @ (Format::Workbook | Format::Parquet)) => {
                self.binary(format, || spool(input))
            }
            _ => self.text(input),
        }
    }

    fn text<'a>(&self, input: Input<'a>) -> Result<Table<'a>, Error> {
        let known = |name: &String| {
            Encoding::for_label_no_replacement(name.as_bytes())
                .ok_or(Error::UnknownEncoding { name: name.clone() })
        };
        let text = Decoded::new(input, self.encoding.as_ref().map(known).transpose()?)?;
        let head = text.head();
        // One stray NUL is no reason to refuse an export.
        if 50 * memchr::memchr_iter(0, head).count() > head.len().max(100) {
            return Err(Error::Unsupported { kind: "binary data, not text" });
        }
        let sniffed = || sniff::separator(head, &self.expected, self.header_line != Some(0));
        // Plain lines have the column `text` too, and a table of that one column has no separator.
        let is_text = |name: &str| loose(name) == "text";
        let is_table = || {
            let first_line = head.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
            self.separator.is_some()
                || self.header_line.is_some()
                || !self.expected.iter().all(|name| is_text(name))
                || sniffed().is_some()
                || is_text(String::from_utf8_lossy(first_line).trim_matches('"'))
        };
        let named = || self.name.as_deref().and_then(Format::from_path);
        let format = self.format.or_else(named).unwrap_or_else(|| match () {
            () if is_json(head) => Format::Json,
            () if is_table() => Format::Csv,
            () => Format::Lines,
        });
        self.check(format)?;
        let separator = match (format, self.separator) {
            (Format::Lines, _) => {
                return Ok(Table::with_columns(Lines::new(text), vec!["text".into()]));
            }
            (Format::Json | Format::JsonLines, _) => {
                return Json::open(text, format == Format::JsonLines)
                    .map(|(json, columns)| Table::with_columns(json, columns));
            }
            (_, Some(separator)) => separator as u8,
            (Format::Tsv, None) => b'\t',
            (_, None) => sniffed().unwrap_or_else(|| sniff::of_first_line(head)),
        };
        Table::with_header(Delimited::new(text, separator), self)
    }

    #[allow(unused_variables, reason = "no reader may be turned on")]
    fn binary(
        &self,
        format: Format,
        file: impl FnOnce() -> Result<File, Error>,
    ) -> Result<Table<'static>, Error> {
        self.check(format)?;
        match format {
            #[cfg(feature = "parquet")]
            Format::Parquet => super::parquet::Parquet::open(file()?)
                .map(|(rows, columns)| Table::with_columns(rows, columns)),
            #[cfg(feature = "workbooks")]
            Format::Workbook => Table::with_header(
                super::workbook::Sheet::open(file()?, self.sheet.as_deref(), &self.expected)?,
                self,
            ),
            _ => Err(Error::Disabled {
                format,
                feature: if format == Format::Parquet { "parquet" } else { "workbooks" },
            }),
        }
    }

    fn check(&self, format: Format) -> Result<(), Error> {
        if let Some(separator) = self
            .separator
            .filter(|&c| c == '"' || !c.is_ascii() || c.is_alphanumeric() || "\r\n".contains(c))
        {
            return Err(Error::BadSeparator { separator });
        }
        let useless = [
            ("separator", self.separator.is_some() && format != Format::Csv),
            (
                "encoding",
                self.encoding.is_some() && matches!(format, Format::Workbook | Format::Parquet),
            ),
            ("sheet", self.sheet.is_some() && format != Format::Workbook),
            (
                "header_line",
                self.header_line.is_some()
                    && !matches!(format, Format::Csv | Format::Tsv | Format::Workbook),
            ),
        ];
        useless
            .into_iter()
            .find(|&(_, useless)| useless)
            .map_or(Ok(()), |(name, _)| Err(Error::Inapplicable { name, format }))
    }
}

#[cfg(any(feature = "parquet", feature = "workbooks"))]
fn spool(mut input: Input<'_>) -> Result<File, Error> {
    let mut file = tempfile::tempfile()?;
    std::io::copy(&mut input, &mut file)?;
    std::io::Seek::rewind(&mut file)?;
    Ok(file)
}

#[cfg(not(any(feature = "parquet", feature = "workbooks")))]
fn spool(_: Input<'_>) -> Result<File, Error> {
    Err(Error::Unsupported { kind: "binary data, not text" })
}

//! From paths and bytes to the reader of their format.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

use encoding_rs::Encoding;

use super::columns::loose;
use super::decode::Decoded;
use super::delimited::Delimited;
use super::files::Files;
use super::format::ZIP_MAGIC;
use super::json::{Json, is_json};
use super::lines::Lines;
use super::parts::Parts;
use super::{Error, Format, Options, Table, sniff};
use crate::input::{Input, decompressed, peek};

/// The first bytes of a file, which give away a binary format.
const MAGIC_BYTES: usize = 8;
/// A stray NUL is no reason to refuse an export: a text may have one in so many bytes, and a few
/// however short it is.
const BYTES_PER_NUL: usize = 50;
const ALWAYS_ALLOWED_NULS: usize = 2;

impl Options {
    /// Opens a file, gzipped or not. A folder or a zip archive is read as by [`open_all`](Self::open_all).
    ///
    /// # Errors
    /// If it cannot be read, an option does not suit it, or its header, sheet or list is unclear.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Table<'static>, Error> {
        self.open_all(&[path])
    }

    /// Opens files, folders and zip archives as one table, whose columns are matched by name.
    ///
    /// The paths are read in the given order, and the files in each in the order of their names. Hidden files,
    /// those that begin with `_`, and those of other kinds are skipped. A folder called `key=value` gives its rows that
    /// cell. Archives need the feature `workbooks`.
    ///
    /// # Errors
    /// As [`open`](Self::open), or if a file lacks an expected column.
    pub fn open_all(&self, paths: &[impl AsRef<Path>]) -> Result<Table<'static>, Error> {
        if let [path] = paths
            && !path.as_ref().is_dir()
        {
            let (options, file) = (self.clone().name(path.as_ref()), File::open(path)?);
            // A pipe cannot be read twice.
            return if path.as_ref().is_file() {
                options.file_or_archive(file)
            } else {
                options.read(file)
            };
        }
        Parts::open(Files::of_paths(paths)?, self)
    }

    /// Reads any source of bytes. A workbook, an archive or a Parquet file is first copied to a temporary file.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn read<'a>(&self, source: impl Read + Send + 'a) -> Result<Table<'a>, Error> {
        let (head, input) = peek(decompressed(source)?, MAGIC_BYTES)?;
        if self.binary_format(&head)?.is_some() || head.starts_with(ZIP_MAGIC) {
            self.file_or_archive(spool(input)?)
        } else {
            self.text(input)
        }
    }

    fn file_or_archive(&self, file: File) -> Result<Table<'static>, Error> {
        match Files::of_archive(&file)? {
            Some(files) => Parts::open(files, self),
            None => self.file(file),
        }
    }

    /// Opens one table, never an archive of them.
    pub(super) fn file(&self, mut file: File) -> Result<Table<'static>, Error> {
        file.rewind()?;
        let (head, _) = peek(&file, MAGIC_BYTES)?;
        file.rewind()?;
        if let Some(format) = Format::from_magic(&head)?
            .filter(|&format| self.format.is_none_or(|given| given == format))
        {
            return self.binary(format, file);
        }
        let (head, input) = peek(decompressed(file)?, MAGIC_BYTES)?;
        match self.binary_format(&head)? {
            Some(format) => self.binary(format, spool(input)?),
            None => self.text(input),
        }
    }

    /// The format that was given, or that `head` shows, unless it is one of text.
    fn binary_format(&self, head: &[u8]) -> Result<Option<Format>, Error> {
        let format =
            self.format.map_or_else(|| Format::from_magic(head), |given| Ok(Some(given)))?;
        Ok(format.filter(|format| matches!(format, Format::Workbook | Format::Parquet)))
    }

    fn text<'a>(&self, input: Input<'a>) -> Result<Table<'a>, Error> {
        let text = Decoded::new(input, self.given_encoding()?)?;
        let head = text.head();
        if is_binary(head) {
            return Err(Error::Unsupported { kind: "binary data, not text" });
        }
        let format = self.text_format(head);
        self.check(format)?;
        match format {
            Format::Lines => Ok(Table::with_columns(Lines::new(text), vec!["text".into()])),
            Format::Json | Format::JsonLines => {
                let (json, columns) = Json::open(text, format == Format::JsonLines, self)?;
                Ok(Table::with_columns(json, columns))
            }
            _ => {
                let separator = self.separator_of(format, head);
                let has_escapes = sniff::has_escapes(head, separator);
                Table::with_header(Delimited::new(text, separator, has_escapes), self)
            }
        }
    }

    fn given_encoding(&self) -> Result<Option<&'static Encoding>, Error> {
        let Some(name) = &self.encoding else { return Ok(None) };
        match Encoding::for_label_no_replacement(name.as_bytes()) {
            Some(encoding) => Ok(Some(encoding)),
            None => Err(Error::UnknownEncoding { name: name.clone() }),
        }
    }

    /// The format that was given, or that the file's name promises, or that its `head` shows.
    fn text_format(&self, head: &[u8]) -> Format {
        let promised = self.name.as_deref().and_then(Format::from_path);
        match self.format.or(promised) {
            Some(format) => format,
            None if is_json(head) => Format::Json,
            None if self.is_table(head) => Format::Csv,
            None => Format::Lines,
        }
    }

    /// Whether the text that begins with `head` has columns, and is not just plain lines.
    fn is_table(&self, head: &[u8]) -> bool {
        // Plain lines have the column `text` too, so expecting that one says nothing.
        let is_text = |name: &str| loose(name) == "text";
        let options_need_table = self.separator.is_some()
            || self.header_line.is_some()
            || !self.expected.iter().all(|name| is_text(name));
        if options_need_table || self.sniffed_separator(head).is_some() {
            return true;
        }
        // A table of one column has no separator, so only its header gives it away.
        let first_line = head.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
        let first_line = String::from_utf8_lossy(first_line);
        let first_cell = first_line.trim_matches('"');
        is_text(first_cell) || self.likely.iter().any(|name| loose(name) == loose(first_cell))
    }

    fn separator_of(&self, format: Format, head: &[u8]) -> u8 {
        match self.separator {
            Some(given) => given as u8,
            None if format == Format::Tsv => b'\t',
            None => self.sniffed_separator(head).unwrap_or_else(|| sniff::of_first_line(head)),
        }
    }

    fn sniffed_separator(&self, head: &[u8]) -> Option<u8> {
        let has_header = self.header_line != Some(0);
        sniff::separator(head, &self.expected, has_header)
    }

    #[allow(unused_variables, reason = "no reader may be turned on")]
    fn binary(&self, format: Format, file: File) -> Result<Table<'static>, Error> {
        self.check(format)?;
        match format {
            #[cfg(feature = "parquet")]
            Format::Parquet => super::parquet::Parquet::open(file)
                .map(|(rows, columns)| Table::with_columns(rows, columns)),
            #[cfg(feature = "workbooks")]
            Format::Workbook => Table::with_header(super::workbook::open(file, self)?, self),
            _ => Err(Error::Disabled {
                format,
                feature: if format == Format::Parquet { "parquet" } else { "workbooks" },
            }),
        }
    }
}

fn is_binary(head: &[u8]) -> bool {
    let nuls = memchr::memchr_iter(0, head).count();
    nuls > ALWAYS_ALLOWED_NULS && BYTES_PER_NUL * nuls > head.len()
}

#[cfg(any(feature = "parquet", feature = "workbooks"))]
fn spool(mut input: Input<'_>) -> Result<File, Error> {
    let mut file = tempfile::tempfile()?;
    std::io::copy(&mut input, &mut file)?;
    file.rewind()?;
    Ok(file)
}

#[cfg(not(any(feature = "parquet", feature = "workbooks")))]
fn spool(_: Input<'_>) -> Result<File, Error> {
    Err(Error::Unsupported { kind: "binary data, not text" })
}

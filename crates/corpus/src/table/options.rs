//! What is known about a table beforehand.

use std::path::PathBuf;

use super::sniff::{Numbered, named_header};
use super::{Error, Format};

/// What is known about a file beforehand. The rest is worked out from its content.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[must_use]
pub struct Options {
    pub(super) format: Option<Format>,
    pub(super) name: Option<PathBuf>,
    pub(super) separator: Option<char>,
    pub(super) encoding: Option<String>,
    pub(super) sheet: Option<String>,
    pub(super) likely_sheet: Option<String>,
    pub(super) list: Option<String>,
    pub(super) header_line: Option<u64>,
    pub(super) expected: Vec<String>,
    pub(super) likely: Vec<String>,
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

    /// The sheet to take if several have the [expected columns](Self::expected_columns), and this is one of them.
    pub fn likely_sheet(self, name: impl Into<String>) -> Self {
        Self { likely_sheet: Some(name.into()), ..self }
    }

    /// The key of the records in a JSON file with several lists. Nested keys are joined by dots.
    pub fn list(self, key: impl Into<String>) -> Self {
        Self { list: Some(key.into()), ..self }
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

    /// Names of columns that the table may have. They count as expected if one row holds them all.
    pub fn likely_columns(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.likely.extend(names.into_iter().map(Into::into));
        self
    }

    /// The names to look for in a header among `rows`.
    pub(super) fn names_among(&self, rows: &[Numbered]) -> Vec<String> {
        let has_likely =
            named_header(rows, &self.likely).is_some_and(|(_, names)| names == self.likely.len());
        let likely = if has_likely { &self.likely[..] } else { &[] };
        [&self.expected, likely].concat()
    }

    /// Refuses the options that do not suit `format`.
    pub(super) fn check(&self, format: Format) -> Result<(), Error> {
        let is_unfit = |c: char| !c.is_ascii() || c.is_alphanumeric() || "\"\r\n".contains(c);
        if let Some(separator) = self.separator
            && is_unfit(separator)
        {
            return Err(Error::BadSeparator { separator });
        }
        let is_binary = matches!(format, Format::Workbook | Format::Parquet);
        let has_header = matches!(format, Format::Csv | Format::Tsv | Format::Workbook);
        let options = [
            ("separator", self.separator.is_some(), format == Format::Csv),
            ("encoding", self.encoding.is_some(), !is_binary),
            ("sheet", self.sheet.is_some(), format == Format::Workbook),
            ("list", self.list.is_some(), format == Format::Json),
            ("header_line", self.header_line.is_some(), has_header),
        ];
        for (name, is_given, applies) in options {
            if is_given && !applies {
                return Err(Error::Inapplicable { name, format });
            }
        }
        Ok(())
    }
}

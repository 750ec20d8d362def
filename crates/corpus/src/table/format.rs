use std::path::Path;

use super::Error;

pub(super) const ZIP_MAGIC: &[u8] = b"PK\x03\x04";

/// How a file holds its rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Cells under a header, separated by commas, semicolons, tabs or bars.
    Csv,
    /// Cells under a header, separated by tabs.
    Tsv,
    /// One text a line and no header. The only column is called `text`.
    Lines,
    /// A list of objects or of strings, records under their ids, or columns. Other objects may wrap them.
    Json,
    /// One object or string a line.
    JsonLines,
    /// Excel or ODS. It needs the feature `workbooks`.
    Workbook,
    /// It needs the feature `parquet`.
    Parquet,
}

impl Format {
    /// The format that a file's name promises, looking past `.gz`. A `.txt` file can be anything.
    pub(super) fn from_path(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        match name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.')?.1 {
            "csv" | "tsv" | "tab" => Some(Self::Csv),
            "json" => Some(Self::Json),
            "jsonl" | "ndjson" => Some(Self::JsonLines),
            _ => None,
        }
    }

    /// Whether a file's name promises rows, in any format.
    pub(super) fn is_promised_by(path: &Path) -> bool {
        const BINARY: [&str; 7] = ["parquet", "pq", "xlsx", "xlsm", "xlsb", "xls", "ods"];
        let extension = path.extension().unwrap_or_default();
        Self::from_path(path).is_some()
            || BINARY.iter().any(|known| extension.eq_ignore_ascii_case(known))
    }

    /// The binary format that begins with `head`, if any.
    pub(super) fn from_magic(head: &[u8]) -> Result<Option<Self>, Error> {
        let kind = match head {
            [b'P', b'A', b'R', b'1', 0..0x20, ..] => return Ok(Some(Self::Parquet)),
            [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
                return Ok(Some(Self::Workbook));
            }
            [b'%', b'P', b'D', b'F', b'-', ..] => "a PDF document",
            [0x28, 0xb5, 0x2f, 0xfd, ..]
            | [0xfd, b'7', b'z', b'X', b'Z', ..]
            | [b'B', b'Z', b'h', _, b'1', b'A', ..] => "compressed, but not with gzip",
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => "UTF-32 text",
            _ => return Ok(None),
        };
        Err(Error::Unsupported { kind })
    }
}

impl std::fmt::Display for Format {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Csv => "csv",
            Self::Tsv => "tsv",
            Self::Lines => "lines",
            Self::Json => "json",
            Self::JsonLines => "jsonl",
            Self::Workbook => "workbook",
            Self::Parquet => "parquet",
        })
    }
}

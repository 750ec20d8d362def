use std::path::Path;

/// How a file holds its rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Cells separated by commas, under a header.
    Csv,
    /// Cells separated by tabs, under a header.
    Tsv,
    /// One text a line and no header. The only column is called `text`.
    Lines,
}

impl Format {
    /// The format that a file's name promises, looking past `.gz`.
    pub fn from_path(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        match name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.')?.1 {
            "csv" => Some(Self::Csv),
            "tsv" | "tab" => Some(Self::Tsv),
            "txt" => Some(Self::Lines),
            _ => None,
        }
    }
}

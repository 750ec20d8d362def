use std::path::PathBuf;

use clap::{Args, ValueEnum};
use tersely::corpus::table::Format;

#[derive(Debug, Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct InputArgs {
    #[command(flatten)]
    pub(crate) source: SourceArgs,

    /// The column that holds the texts; a file of one column needs none
    #[arg(long, value_name = "COL")]
    pub(crate) text: Option<String>,

    /// A column to copy into the assignments
    #[arg(long, value_name = "COL")]
    pub(crate) id: Option<String>,

    /// A column of known classes, used only to score the result
    #[arg(long, value_name = "COL")]
    pub(crate) label: Option<String>,
}

#[derive(Debug, Clone, Args)]
pub(crate) struct SourceArgs {
    /// CSV, TSV or plain lines, gzipped or not; - is standard input
    #[arg(value_name = "FILE")]
    pub(crate) file: PathBuf,

    /// How the file holds its rows [default: by its name; or else csv if a column is named, and lines if not]
    #[arg(long)]
    format: Option<FormatName>,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum FormatName {
    Csv,
    Tsv,
    Lines,
}

impl InputArgs {
    pub(crate) fn format(&self) -> Format {
        let names_column = self.text.is_some() || self.id.is_some() || self.label.is_some();
        match self.source.format {
            Some(FormatName::Csv) => Format::Csv,
            Some(FormatName::Tsv) => Format::Tsv,
            Some(FormatName::Lines) => Format::Lines,
            None => Format::from_path(&self.source.file).unwrap_or(if names_column {
                Format::Csv
            } else {
                Format::Lines
            }),
        }
    }
}

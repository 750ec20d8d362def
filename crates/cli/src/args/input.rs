use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};
use tersely::corpus::table::{Format, Options, Table};
use tersely::report::DateOrder;

#[derive(Debug, Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct InputArgs {
    /// The column of texts; several are joined [default: the model's, or the one that plainly holds them]
    #[arg(long, value_name = "COL")]
    pub(crate) text: Vec<String>,

    /// A column to copy into the assignments
    #[arg(long, value_name = "COL")]
    pub(crate) id: Option<String>,

    /// A column of known classes, used only to score the result
    #[arg(long, value_name = "COL")]
    pub(crate) label: Option<String>,

    /// A column of dates, to find what is rising, falling or new
    #[arg(long, value_name = "COL")]
    pub(crate) date: Option<String>,

    /// What comes first in a date such as 03/04/25 [default: what the other dates show]
    #[arg(long, requires = "date")]
    pub(crate) date_order: Option<OrderName>,

    /// A column of categories, such as a shop, to find where topics differ; it may be given several times
    #[arg(long, value_name = "COL")]
    pub(crate) segment: Vec<String>,

    /// A column of numbers, such as a rating, to give each topic's mean
    #[arg(long, value_name = "COL")]
    pub(crate) mean: Option<String>,

    /// Your own embeddings: a matrix of floats with a row for each row
    #[arg(long, value_name = "FILE.npy")]
    pub(crate) embeddings: Option<PathBuf>,

    /// Group by meaning, with a pretrained model that is downloaded unless it is on this machine
    ///
    /// auto takes a small one for the language of the texts. A name is one on Hugging Face. A model remembers its encoder.
    #[arg(long, value_name = "auto|NAME|DIR", conflicts_with = "embeddings")]
    pub(crate) encoder: Option<String>,

    #[command(flatten)]
    pub(crate) source: SourceArgs,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "File (worked out from its content, unless given)")]
pub(crate) struct SourceArgs {
    /// CSV, TSV, Excel, ODS, JSON, JSON Lines, Parquet or plain lines, gzipped or not; - is standard input
    ///
    /// Several files, a folder or a zip archive are read as one table.
    #[arg(value_name = "FILE", required = true, help_heading = None)]
    pub(crate) files: Vec<PathBuf>,

    /// How the file holds its rows
    #[arg(long)]
    format: Option<FormatName>,

    /// The sign between cells, or the word tab
    #[arg(long, value_name = "SIGN", value_parser = separator)]
    separator: Option<char>,

    /// The encoding of a text file, such as utf-8 or windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,

    /// A workbook's sheet, by its name or its number from 1
    #[arg(long, value_name = "NAME|N")]
    sheet: Option<String>,

    /// The key of the records, in a JSON file with several lists
    #[arg(long, value_name = "KEY")]
    list: Option<String>,

    /// The line of the header; with 0 there is none, and the columns are called 1, 2, …
    #[arg(long, value_name = "N")]
    header_line: Option<u64>,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum FormatName {
    Csv,
    Tsv,
    Lines,
    Json,
    Jsonl,
    Workbook,
    Parquet,
}

#[derive(Debug, Clone, Copy, ValueEnum, Serialize, Deserialize)]
pub(crate) enum OrderName {
    Dmy,
    Mdy,
    Ymd,
}

impl From<OrderName> for DateOrder {
    fn from(name: OrderName) -> Self {
        match name {
            OrderName::Dmy => Self::DayFirst,
            OrderName::Mdy => Self::MonthFirst,
            OrderName::Ymd => Self::YearFirst,
        }
    }
}

impl InputArgs {
    /// Those of the given flags that only a report uses.
    pub(crate) fn flags_of_report(&self) -> impl Iterator<Item = &'static str> {
        let flags = [
            ("--date", self.date.is_some()),
            ("--segment", !self.segment.is_empty()),
            ("--mean", self.mean.is_some()),
        ];
        flags.into_iter().filter(|&(_, is_given)| is_given).map(|(flag, _)| flag)
    }

    /// The files that these flags name.
    pub(crate) fn files(&self) -> impl Iterator<Item = &std::path::Path> {
        self.source.files.iter().map(PathBuf::as_path).chain(self.embeddings.as_deref())
    }
}

impl SourceArgs {
    pub(crate) fn options(&self) -> Options {
        let format = self.format.map(|format| match format {
            FormatName::Csv => Format::Csv,
            FormatName::Tsv => Format::Tsv,
            FormatName::Lines => Format::Lines,
            FormatName::Json => Format::Json,
            FormatName::Jsonl => Format::JsonLines,
            FormatName::Workbook => Format::Workbook,
            FormatName::Parquet => Format::Parquet,
        });
        let options = Table::options()
            .name(&self.files[0])
            .format(format)
            .separator(self.separator)
            .header_line(self.header_line);
        let options = self.encoding.iter().fold(options, Options::encoding);
        let options = self.list.iter().fold(options, Options::list);
        self.sheet.iter().fold(options, Options::sheet)
    }
}

fn separator(sign: &str) -> Result<char, &'static str> {
    match sign {
        "tab" | "\\t" => Ok('\t'),
        _ => sign.parse().map_err(|_| "expected one sign, or the word tab"),
    }
}

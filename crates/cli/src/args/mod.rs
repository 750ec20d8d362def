//! The command line, as plain values.

mod input;
mod settings;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

pub(crate) use input::{InputArgs, SourceArgs};
pub(crate) use settings::SettingsArgs;

/// Finds the topics in short texts: tickets, queries, headlines, posts.
#[derive(Debug, Parser)]
#[command(name = "tersely", version, max_term_width = 100)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,

    /// Threads to use; the result is the same for any number [default: one per core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(crate) threads: Option<u16>,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Find the topics in a file, and label its rows
    #[command(
        allow_negative_numbers = true,
        after_help = "\
Examples:
  tersely fit tickets.csv --text body --out topics
  tersely fit titles.txt --topics 50 --ignore acme,hello --out topics"
    )]
    Fit(Box<FitArgs>),

    /// Score any tool's assignments against known classes
    #[command(
        after_help = "Example:\n  tersely evaluate results.csv --label team --predicted topic"
    )]
    Evaluate(EvaluateArgs),
}

#[derive(Debug, Args)]
pub(crate) struct EvaluateArgs {
    #[command(flatten)]
    pub(crate) source: SourceArgs,

    /// The column of known classes; rows where it is blank are left out
    #[arg(long, value_name = "COL")]
    pub(crate) label: String,

    /// The column of topics; a blank cell is a row without a topic
    #[arg(long, value_name = "COL")]
    pub(crate) predicted: String,

    /// Print the scores as one JSON object
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Debug, Args)]
pub(crate) struct FitArgs {
    /// The folder to write the results into
    #[arg(long, value_name = "DIR")]
    pub(crate) out: PathBuf,

    /// Print one JSON object with the summary, the scores and the seconds per stage
    #[arg(long)]
    pub(crate) json: bool,

    /// Write cells as they are, even those that a spreadsheet would run as formulas
    #[arg(long)]
    pub(crate) raw_text: bool,

    #[command(flatten)]
    pub(crate) input: InputArgs,

    #[command(flatten)]
    pub(crate) settings: SettingsArgs,
}

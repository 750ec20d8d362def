//! The command line, as plain values.

mod input;
mod settings;
mod table_flags;

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};

pub(crate) use input::{InputArgs, SourceArgs};
pub(crate) use settings::SettingsArgs;

/// The name of the model in the folder that a fit writes.
pub(crate) const MODEL_FILE: &str = "model.tersely";
pub(crate) const ASSIGNMENTS_FILE: &str = "assignments.csv";
/// The files in that folder that show the model.
pub(crate) const RESULT_FILES: [&str; 3] = ["report.html", ASSIGNMENTS_FILE, "topics.csv"];

/// Finds the topics in short texts: tickets, queries, headlines, posts.
#[derive(Debug, Parser)]
#[command(
    name = "tersely",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  tersely fit tickets.csv --out topics
  tersely topics topics/model.tersely rename 3 'Late parcels'
  tersely predict topics/model.tersely week.csv --out labelled.csv"
)]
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
  tersely fit tickets.xlsx --out topics
  tersely fit tickets.csv --text subject --text body --date created --out topics
  tersely fit exports/ may.zip --out topics
  tersely fit titles.txt --topics 50 --ignore acme,hello --out topics"
    )]
    Fit(Box<FitArgs>),

    /// Label the rows of a file with a model's topics
    #[command(after_help = "\
Examples:
  tersely predict topics/model.tersely week.csv --out labelled.csv --report week.html
  echo 'card declined abroad' | tersely predict topics/model.tersely -")]
    Predict(Box<PredictArgs>),

    /// Learn from more rows; topics keep their ids and names, and new ones can open
    #[command(after_help = "Example:\n  tersely update topics/model.tersely week.csv")]
    Update(Box<UpdateArgs>),

    /// List a model's topics, name them, or merge some
    #[command(after_help = "\
Examples:
  tersely topics topics/model.tersely
  tersely topics topics/model.tersely rename 3 'Late parcels'
  tersely topics topics/model.tersely merge 3 7
  tersely topics topics name --command './name.sh'")]
    Topics(TopicsArgs),

    /// Score any tool's assignments against known classes
    #[command(
        after_help = "Example:\n  tersely evaluate results.csv --label team --predicted topic"
    )]
    Evaluate(EvaluateArgs),

    /// Print the script that completes this command in a shell
    #[command(after_help = "Example:\n  source <(tersely completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Debug, Args)]
pub(crate) struct FitArgs {
    /// The folder to write the results into
    #[arg(long, value_name = "DIR")]
    pub(crate) out: PathBuf,

    /// Print one JSON object with the summary, the scores and the seconds per stage
    #[arg(long)]
    pub(crate) json: bool,

    #[command(flatten)]
    pub(crate) sheet: SheetArgs,

    #[command(flatten)]
    pub(crate) input: InputArgs,

    #[command(flatten)]
    pub(crate) settings: SettingsArgs,
}

#[derive(Debug, Args)]
pub(crate) struct PredictArgs {
    /// A model that fit wrote, or its folder
    #[arg(value_parser = model_path())]
    pub(crate) model: PathBuf,

    /// The file to write the assignments into: .xlsx, .parquet, .jsonl, or else CSV [default: standard output]
    #[arg(long, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,

    /// Also write a report of these rows
    #[arg(long, value_name = "FILE")]
    pub(crate) report: Option<PathBuf>,

    /// Print one JSON object with the rows of each topic and the scores
    #[arg(long, requires = "out")]
    pub(crate) json: bool,

    #[command(flatten)]
    pub(crate) sheet: SheetArgs,

    #[command(flatten)]
    pub(crate) input: InputArgs,
}

#[derive(Debug, Args)]
pub(crate) struct UpdateArgs {
    /// A model that fit wrote, or its folder
    #[arg(value_parser = model_path())]
    pub(crate) model: PathBuf,

    /// Where to save the updated model [default: in its place]
    #[arg(long, value_name = "MODEL", value_parser = model_path())]
    pub(crate) out: Option<PathBuf>,

    /// Print one JSON object with the summary, the scores and the seconds per stage
    #[arg(long)]
    pub(crate) json: bool,

    #[command(flatten)]
    pub(crate) input: InputArgs,
}

#[derive(Debug, Args)]
#[command(disable_help_subcommand = true)]
pub(crate) struct TopicsArgs {
    /// A model that fit wrote, or its folder
    #[arg(value_parser = model_path())]
    pub(crate) model: PathBuf,

    /// Print the topics as one JSON object
    #[arg(long, global = true)]
    pub(crate) json: bool,

    #[command(subcommand)]
    pub(crate) edit: Option<EditCommand>,
}

#[derive(Debug, Subcommand)]
pub(crate) enum EditCommand {
    /// Give a topic a name
    Rename {
        id: u32,
        #[arg(allow_hyphen_values = true)]
        name: String,
    },
    /// Merge topics into the first; the other ids are never used again
    Merge {
        #[arg(value_name = "ID", required = true, num_args = 2..)]
        ids: Vec<u32>,
    },
    /// Have a program, such as a language model, name the groups and the topics that you have not named
    ///
    /// It runs once for each, with no shell. It reads one JSON object with the keywords, examples and neighbouring
    /// names, and prints the name on one line. If it fails for any, nothing changes.
    Name {
        /// The program and its arguments, quoted as for a POSIX shell
        #[arg(long, value_name = "CMD")]
        command: String,
        /// How long each run may take
        #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
        timeout: u32,
    },
}

#[derive(Debug, Args)]
pub(crate) struct EvaluateArgs {
    /// The column of known classes; rows where it is blank are left out
    #[arg(long, value_name = "COL")]
    pub(crate) label: String,

    /// The column of topics; a blank cell is a row without a topic
    #[arg(long, value_name = "COL")]
    pub(crate) predicted: String,

    /// Print the scores as one JSON object
    #[arg(long)]
    pub(crate) json: bool,

    #[command(flatten)]
    pub(crate) source: SourceArgs,
}

#[derive(Debug, Clone, Copy, Args)]
pub(crate) struct SheetArgs {
    /// Copy the input's columns into the assignments
    #[arg(long)]
    pub(crate) keep_columns: bool,

    /// Write cells as they are, even those that a spreadsheet would run as formulas
    #[arg(long)]
    pub(crate) raw_text: bool,
}

fn model_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(|path| {
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            path.join(MODEL_FILE)
        } else {
            path
        }
    })
}

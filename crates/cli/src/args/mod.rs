//! The command line, as plain values.

mod edits;
mod input;
mod place;
mod settings;
mod table_flags;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

pub(crate) use edits::EditCommand;
pub(crate) use input::{InputArgs, OrderName, SourceArgs};
pub(crate) use place::{MODEL_FILE, ModelPlace};
pub(crate) use settings::SettingsArgs;

/// Finds the topics in short texts: tickets, queries, headlines, posts.
#[derive(Debug, Parser)]
#[command(
    name = "tersely",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  tersely fit tickets.csv --out topics
  tersely topics topics rename 3 'Late parcels'
  tersely teach topics topics/assignments.csv --known name
  tersely predict topics week.csv --out labelled.csv"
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
  tersely fit survey.csv --date day --segment shop --mean rating --workbook --out topics
  tersely fit tickets.csv --known category --out topics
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
    ///
    /// Given a folder, it adds the rows to the files in it, and labels the old ones anew.
    #[command(after_help = "Example:\n  tersely update topics week.csv")]
    Update(Box<UpdateArgs>),

    /// Learn from rows whose topics you know, such as a corrected assignments.csv
    ///
    /// A taught text keeps its topic for good, and rows like it follow. Given a folder, it labels all rows in it anew.
    #[command(after_help = "\
Examples:
  tersely teach topics topics/assignments.csv --known name
  tersely teach topics checked.xlsx --known category")]
    Teach(Box<TeachArgs>),

    /// List a model's topics, or edit them
    ///
    /// Given a folder, an edit also rewrites the tables and the report in it.
    #[command(after_help = "\
Examples:
  tersely topics topics
  tersely topics topics rename 3 'Late parcels'
  tersely topics topics merge 3 7
  tersely topics topics split 5 --into 3
  tersely topics topics apply topics/topics.csv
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

    /// A column with the name of a row's topic, blank where that is not known; other topics are found beside those
    #[arg(long, value_name = "COL")]
    pub(crate) known: Option<String>,

    /// Carry the names that you gave the folder's earlier model over to topics with mostly the same rows
    #[arg(long)]
    pub(crate) keep_names: bool,

    /// Also write the report as a workbook, report.xlsx
    #[arg(long)]
    pub(crate) workbook: bool,

    /// Leave every text out of the report and the workbook; names and keywords stay
    #[arg(long)]
    pub(crate) no_texts: bool,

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
    pub(crate) model: ModelPlace,

    /// The file to write the assignments into: .xlsx, .parquet, .jsonl, or else CSV [default: standard output]
    #[arg(long, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,

    /// Also write a report of these rows: a workbook if it ends in .xlsx, or else a page
    #[arg(long, value_name = "FILE")]
    pub(crate) report: Option<PathBuf>,

    /// Leave every text out of the report; names and keywords stay
    #[arg(long, requires = "report")]
    pub(crate) no_texts: bool,

    /// The share of rows like those of the fit that is flagged as off-topic [default: the model's]
    #[arg(long, value_name = "SHARE", allow_negative_numbers = true)]
    pub(crate) off_topic: Option<f64>,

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
    pub(crate) model: ModelPlace,

    /// Where to save the new model [default: in its place]
    #[arg(long, value_name = "MODEL")]
    pub(crate) out: Option<ModelPlace>,

    /// The share of rows like those of the fit that is flagged as off-topic, from now on [default: the model's]
    #[arg(long, value_name = "SHARE", allow_negative_numbers = true)]
    pub(crate) off_topic: Option<f64>,

    /// Print one JSON object with the summary, the scores and the seconds per stage
    #[arg(long)]
    pub(crate) json: bool,

    #[command(flatten)]
    pub(crate) input: InputArgs,
}

#[derive(Debug, Args)]
pub(crate) struct TeachArgs {
    /// The column with the name or the id of a row's topic; a new name opens one
    ///
    /// In a table that Tersely wrote, only the rows that you changed count.
    #[arg(long, value_name = "COL")]
    pub(crate) known: String,

    #[command(flatten)]
    pub(crate) learning: UpdateArgs,
}

#[derive(Debug, Args)]
#[command(disable_help_subcommand = true)]
pub(crate) struct TopicsArgs {
    /// A model that fit wrote, or its folder
    pub(crate) model: ModelPlace,

    /// Print the topics as one JSON object
    #[arg(long, global = true)]
    pub(crate) json: bool,

    #[command(subcommand)]
    pub(crate) edit: Option<EditCommand>,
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

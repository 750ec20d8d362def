//! The edits of `tersely topics`.

use clap::Subcommand;

use super::SourceArgs;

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
    /// Refit the rows of a topic into new topics; no other row moves. It needs the folder
    Split {
        id: u32,
        /// The number of new topics
        #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u16).range(2..=400))]
        into: u16,
    },
    /// Put a topic in another group
    Move {
        id: u32,
        /// The id or the name of a group; a new name opens one
        #[arg(allow_hyphen_values = true)]
        group: String,
    },
    /// Mark a topic as noise: its rows are flagged off-topic, and totals leave them out
    Drop {
        id: u32,
        /// Take the mark off again
        #[arg(long)]
        undo: bool,
    },
    /// Take names and groups from an edited topics.csv or workbook; equal names merge
    Apply(Box<SourceArgs>),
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

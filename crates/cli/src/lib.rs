#![doc = include_str!("../README.md")]

mod args;
mod commands;
mod failure;
mod folder;
mod input;
mod interrupt;
mod output;
mod scores;

use std::ffi::OsString;

use clap::Parser;

use args::{Cli, Command};

/// Runs the command with `args`, the first of which is its name, and gives its exit status:
/// 0 when done, 2 for a wrong call, and 1 for anything else.
///
/// It takes over Ctrl-C, which then removes its temporary files and ends the process.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    match Cli::try_parse_from(args) {
        Ok(cli) => execute(cli).map_or_else(|error| failure::report(&error), |()| 0),
        Err(error) => {
            // With both streams closed there is no one left to tell.
            let _ = error.print();
            if error.use_stderr() { failure::WRONG_CALL } else { 0 }
        }
    }
}

fn execute(cli: Cli) -> anyhow::Result<()> {
    interrupt::install();
    let threads = cli.threads.map_or(0, usize::from);
    rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| match cli.command {
        Command::Fit(args) => commands::fit::run(&args),
        Command::Predict(args) => commands::predict::run(&args),
        Command::Update(args) => commands::update::run(&args),
        Command::Teach(args) => commands::teach::run(&args),
        Command::Topics(args) => commands::topics::run(&args),
        Command::Evaluate(args) => commands::evaluate::run(&args),
        Command::Completions { shell } => commands::completions::run(shell),
    })
}

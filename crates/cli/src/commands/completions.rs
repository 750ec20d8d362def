//! `tersely completions`.

use std::io::Write;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::args::Cli;

pub(crate) fn run(shell: Shell) -> Result<()> {
    // The generator panics if its output fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "tersely", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}

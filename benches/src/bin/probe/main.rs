//! Times single library calls for the side-by-side suites, and prints one JSON object.

mod baselines;
mod dense;
mod graphs;
mod kernels;
mod models;
mod tokens;
mod transport;

use std::io::Write;

use clap::Parser;

#[derive(Parser)]
enum Probe {
    /// Solves transport problems
    Transport(transport::Args),
    /// Builds a neighbour graph
    Graph(graphs::Args),
    /// Builds the graph of the embeddings in a `.npy` file
    Dense { file: std::path::PathBuf },
    /// Counts words, and fits plain DMM to them
    Tokens(tokens::Args),
    /// Sets the hot loops beside the limits of this machine
    Kernels(kernels::Args),
    /// Fits and scores a topic model
    Model(models::Args),
}

fn main() -> anyhow::Result<()> {
    // On the pool, like the command. From outside it, every parallel step is handed to another thread.
    let result = rayon::scope(|_| match Probe::parse() {
        Probe::Transport(args) => transport::run(&args),
        Probe::Graph(args) => graphs::run(&args),
        Probe::Dense { file } => dense::forest(&file),
        Probe::Tokens(args) => tokens::run(&args),
        Probe::Kernels(args) => kernels::run(&args),
        Probe::Model(args) => models::run(&args),
    })?;
    Ok(writeln!(std::io::stdout(), "{result}")?)
}

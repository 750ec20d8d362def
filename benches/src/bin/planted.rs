//! Writes planted topics as CSV on standard output.

use std::io::{BufWriter, Write};

use clap::Parser;
use tersely_benches::Planted;

/// Writes texts with known topics as CSV. The defaults are shaped like the LapDMM paper's Tweets set.
#[derive(Parser)]
struct Args {
    #[arg(long, default_value_t = 10_000_000)]
    rows: usize,
    #[arg(long, default_value_t = 100)]
    topics: u32,
    #[arg(long, default_value_t = 110_000)]
    vocabulary: u32,
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let mut out = BufWriter::new(std::io::stdout().lock());
    writeln!(out, "label,text")?;
    for (topic, words) in Planted::new(args.topics, args.vocabulary, args.seed)?.take(args.rows) {
        write!(out, "{topic},")?;
        words.iter().try_for_each(|word| write!(out, "w{word} "))?;
        writeln!(out)?;
    }
    Ok(out.flush()?)
}

//! Embeds the column `text` of a table, and writes the vectors as `.npy`.

use std::io::{BufWriter, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Parser;
use serde_json::json;
use tersely_benches::{best_time, read_column};
use tersely_encoder::{Encoder, fetch};

#[derive(Parser)]
struct Args {
    model: String,
    /// The folder to keep the model in
    models: PathBuf,
    file: PathBuf,
    out: PathBuf,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let encoder =
        Encoder::open(fetch(&args.model, &args.models, |_, _| ControlFlow::Continue(()))?)?;
    let texts = read_column(&args.file, "text")?;
    let (seconds, vectors) = best_time(1, || Ok(encoder.encode(&texts)?))?;

    let mut out = BufWriter::new(std::fs::File::create(&args.out)?);
    let header =
        format!("{{'descr': '<f4', 'fortran_order': False, 'shape': {:?}}}", vectors.dim());
    out.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
    writeln!(out, "{header:117}")?;
    vectors.iter().try_for_each(|value| out.write_all(&value.to_le_bytes()))?;
    out.flush()?;
    Ok(writeln!(std::io::stdout(), "{}", json!({ "seconds": seconds }))?)
}

//! Embeds the column `text` of a table, and writes the vectors as `.npy`.

use std::io::{BufWriter, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::Parser;
use serde_json::json;
use tersely_benches::{best_time, read_column};
use tersely_encoder::{Encoder, Hub};

#[derive(Parser)]
struct Args {
    /// A name on the hub, or a folder
    model: String,
    file: PathBuf,
    out: PathBuf,
    /// Computes in floats, as the models of format 1 need
    #[arg(long)]
    floats: bool,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let folder = if Path::new(&args.model).is_dir() {
        PathBuf::from(&args.model)
    } else {
        Hub::from_environment().fetch(&args.model, |_, _| ControlFlow::Continue(()))?
    };
    let encoder = Encoder::open(folder)?.with_own_prompt();
    let encoder = if args.floats { encoder } else { encoder.quantized() };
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

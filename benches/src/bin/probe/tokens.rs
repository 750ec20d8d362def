use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};
use tersely::corpus::{Documents, Subset};
use tersely::dmm_cvb::{Dmm, TopicPrior};
use tersely_benches::{best_time, count_words, read_column};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A table with the column `text`
    file: PathBuf,
    /// Write the bags there as rows of three `u32`: document, word and count
    #[arg(long)]
    dump: Option<PathBuf>,
    /// Dump only the first copy of each bag
    #[arg(long)]
    distinct: bool,
    /// Time plain DMM with this many topics instead, and give its labels
    #[arg(long)]
    topics: Option<usize>,
    #[arg(long, default_value_t = 30)]
    iterations: usize,
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub(crate) fn run(args: &Args) -> Result<Value> {
    let texts = read_column(&args.file, "text")?;
    let (seconds, (corpus, vocabulary)) = best_time(1, || count_words(&texts))?;
    if let Some(path) = &args.dump {
        let distinct = Subset::distinct(&corpus);
        let documents: &dyn Documents = if args.distinct { &distinct } else { &corpus };
        let entries = (0..documents.document_count() as u32).flat_map(|id| {
            documents.document(id).iter().map(move |(word, count)| [id, word, count])
        });
        std::fs::write(path, entries.flatten().flat_map(u32::to_le_bytes).collect::<Vec<_>>())?;
    }
    let Some(topics) = args.topics else {
        return Ok(json!({ "seconds": seconds, "words": vocabulary.len() }));
    };
    let dmm = Dmm::builder(topics)
        .prior(TopicPrior::Uniform)
        .beta(0.1)
        .max_iterations(args.iterations)
        .seed(args.seed)
        .build()?;
    let (seconds, labels) = best_time(1, || Ok(dmm.fit(&corpus)?.model().predict(&corpus)?))?;
    Ok(
        json!({ "seconds": seconds, "labels": labels.iter().map(|label| label.topic).collect::<Value>() }),
    )
}

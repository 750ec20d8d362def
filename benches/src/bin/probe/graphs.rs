use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};
use tersely::corpus::vectors::WordVectors;
use tersely::corpus::{Documents, Subset};
use tersely::docgraph::wmd::{Cost, WordMovers};
use tersely::docgraph::{Knn, Wmd, WordCosine};
use tersely_benches::{best_time, read_corpus};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A table with the column `text`
    file: PathBuf,
    /// Word vectors, for the graph of Word Mover's Distance
    #[arg(long)]
    vectors: Option<PathBuf>,
}

pub(crate) fn run(args: &Args) -> Result<Value> {
    let (corpus, vocabulary) = read_corpus(&args.file)?;
    let documents = Subset::distinct(&corpus);
    let texts = documents.document_count();
    if let Some(path) = &args.vectors {
        let movers = WordMovers::new(WordVectors::open(path, &vocabulary)?.matrix(), Cost::Cosine)?;
        let wmd = Wmd::new(&documents, &movers)?;
        let (seconds, _) = best_time(1, || Ok(Knn::new(9).wmd(&wmd)?))?;
        return Ok(json!({ "texts": texts, "seconds": seconds, "solved": wmd.solved_pairs() }));
    }
    let (seconds, _) =
        best_time(1, || Ok(Knn::new(9).word_cosine(&WordCosine::new(&documents)?)?))?;
    Ok(json!({ "texts": texts, "seconds": seconds }))
}

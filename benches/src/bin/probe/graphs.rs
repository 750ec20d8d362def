use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};
use tersely::corpus::vectors::WordVectors;
use tersely::corpus::{Documents, Subset};
use tersely::docgraph::wmd::{Cost, WordMovers};
use tersely::docgraph::{Gnns, Graph, Knn, Neighbors, Wmd, WordCosine};
use tersely_benches::{best_time, read_corpus};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A table with the column `text`
    file: PathBuf,
    /// Word vectors, for the graph of Word Mover's Distance
    #[arg(long)]
    vectors: Option<PathBuf>,
    /// Also build the approximate word graph, and give its recall
    #[arg(long)]
    approximate: bool,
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
    let (seconds, exact) =
        best_time(1, || Ok(Knn::new(9).word_cosine(&WordCosine::new(&documents)?)?))?;
    let mut result = json!({ "texts": texts, "seconds": seconds });
    if args.approximate {
        let search =
            || Ok(Knn::new(9).approximate(&WordCosine::new(&documents)?, Gnns::default(), 1)?);
        let (seconds, found) = best_time(1, search)?;
        result["approximate"] = json!({ "seconds": seconds, "recall": recall(&found, &exact) });
    }
    Ok(result)
}

/// A neighbour counts as right if it is as near as the true last one.
fn recall(found: &Graph, exact: &Graph) -> f64 {
    let hits = |id| {
        let farthest = exact.distances(id).last().unwrap_or(&0.0);
        found.distances(id).iter().filter(|&distance| distance <= farthest).count()
    };
    (0..exact.node_count() as u32).map(hits).sum::<usize>() as f64 / exact.edge_count() as f64
}

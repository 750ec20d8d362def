use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};
use tersely::corpus::vectors::WordVectors;
use tersely::corpus::{Documents, Subset, npy};
use tersely::docgraph::wmd::{Cost, WordMovers};
use tersely::docgraph::{DenseCosine, Gnns, Graph, Knn, Neighbors, Wmd, WordCosine};
use tersely_benches::{best_time, read_corpus};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A table with the column `text`, or a .npy file of vectors
    file: PathBuf,
    /// Word vectors, for the graph of Word Mover's Distance
    #[arg(long)]
    vectors: Option<PathBuf>,
    /// Also build the approximate word graph, and give its recall
    #[arg(long)]
    approximate: bool,
    /// Build only that one, and write the nine distances of each text there as `f32`
    #[arg(long)]
    distances: Option<PathBuf>,
}

pub(crate) fn run(args: &Args) -> Result<Value> {
    if args.file.extension().is_some_and(|ending| ending == "npy") {
        let vectors = npy::Reader::new(std::fs::File::open(&args.file)?)?.read(usize::MAX)?;
        let (seconds, _) =
            best_time(1, || Ok(Knn::new(9).dense_cosine(&DenseCosine::new(vectors.view())?)?))?;
        return Ok(json!({ "texts": vectors.nrows(), "seconds": seconds }));
    }
    let (corpus, vocabulary) = read_corpus(&args.file)?;
    let documents = Subset::distinct(&corpus);
    let texts = documents.document_count();
    if let Some(path) = &args.vectors {
        let movers = WordMovers::new(WordVectors::open(path, &vocabulary)?.matrix(), Cost::Cosine)?;
        let wmd = Wmd::new(&documents, &movers)?;
        let (seconds, _) = best_time(1, || Ok(Knn::new(9).wmd(&wmd)?))?;
        return Ok(json!({ "texts": texts, "seconds": seconds, "solved": wmd.solved_pairs() }));
    }
    let search =
        || Ok(Knn::new(9).approximate(&WordCosine::new(&documents)?, Gnns::default(), 1)?);
    if let Some(path) = &args.distances {
        let (seconds, graph) = best_time(1, search)?;
        let padded = |id| {
            graph
                .distances(id)
                .iter()
                .chain(&[1.0; 9])
                .take(9)
                .flat_map(|distance| distance.to_le_bytes())
        };
        std::fs::write(path, (0..texts as u32).flat_map(padded).collect::<Vec<_>>())?;
        return Ok(json!({ "texts": texts, "seconds": seconds }));
    }
    let (seconds, exact) =
        best_time(1, || Ok(Knn::new(9).word_cosine(&WordCosine::new(&documents)?)?))?;
    let mut result = json!({ "texts": texts, "seconds": seconds });
    if args.approximate {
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

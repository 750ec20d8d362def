use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};
use tersely::corpus::{Documents, Subset};
use tersely::docgraph::{Knn, WordCosine};
use tersely_benches::{Kernels, best_time, iteration_seconds, read_corpus};
use tersely_numerics::{Rows, add_scaled};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A table with the column `text`
    file: PathBuf,
}

pub(crate) fn run(args: &Args) -> Result<Value> {
    let corpus = read_corpus(&args.file)?.0;
    let documents = Subset::distinct(&corpus);
    let (graph, texts) =
        (Knn::new(9).word_cosine(&WordCosine::new(&documents)?)?, documents.document_count());
    let bags = (0..texts as u32).map(|id| documents.document(id));
    // For each topic: 3 operations a distinct word, 4 a token, and 10 to weigh and normalise.
    let operations: usize =
        bags.map(|bag| 3 * bag.words.len() + 4 * bag.token_count() as usize + 10).sum();
    let mut sizes = Vec::new();
    for topics in [20, 100, 500] {
        let mut kernels = Kernels::new(&documents, &graph, topics)?;
        sizes.push(json!({
            "topics": topics,
            "dense": iteration_seconds(&documents, &graph, topics, false)?,
            "sparse": iteration_seconds(&documents, &graph, topics, true)?,
            "cvb0": fastest(|| kernels.cvb0())?,
            "smoothing": fastest(|| kernels.smooth())?,
            "cvb0_operations": operations * topics,
            "smoothing_bytes": (graph.edge_count() + 2 * texts) * 4 * topics,
        }));
    }
    Ok(json!({ "sizes": sizes, "bandwidth": bandwidth()?, "peak": peak()? }))
}

fn fastest(mut work: impl FnMut()) -> Result<f64> {
    let run = || {
        work();
        Ok(())
    };
    Ok(best_time(5, run)?.0)
}

/// Bytes a second, read and written, in adding one matrix of 256 MiB to another.
fn bandwidth() -> Result<f64> {
    let values = Rows::from_view(ndarray::Array2::ones((1 << 16, 1 << 10)).view());
    let mut sums = values.clone();
    let seconds =
        fastest(|| drop(sums.update(|| (), |(), id, row| add_scaled(row, 2.0, values.row(id)))))?;
    Ok(3.0 * f64::from(1 << 28) / seconds)
}

/// Operations a second in multiplying matrices that stay in the cache, on blocks of eight floats.
fn peak() -> Result<f64> {
    let (values, ids) =
        (Rows::from_view(ndarray::Array2::ones((24, 1024)).view()), (0..24).collect::<Vec<u32>>());
    let mut products = Rows::zeros(2048, 24 * 24);
    let seconds = fastest(|| {
        drop(products.update(|| (), |(), _, out| values.products(&ids, &values, &ids, out)))
    })?;
    Ok(2.0 * 2048.0 * 24.0 * 24.0 * 1024.0 / seconds)
}

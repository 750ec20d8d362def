//! The graph of embeddings.

use std::fs::File;
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};
use tersely::corpus::{DocId, npy};
use tersely::docgraph::{DenseCosine, Distance, Knn, Neighbors, Query};
use tersely_benches::best_time;

const NEIGHBORS: usize = 9;
/// The points whose true neighbours are found, by comparing them with all.
const CHECKED: usize = 300;

/// The seconds of the approximate graph of the vectors in a `.npy` file, and its recall.
pub(crate) fn forest(file: &Path) -> Result<Value> {
    let mut reader = npy::Reader::new(File::open(file)?)?;
    let count = reader.row_count();
    let cosine = DenseCosine::new(reader.read(count)?.view())?;
    let (seconds, graph) = best_time(2, || Ok(Knn::new(NEIGHBORS).dense_forest(&cosine, 0)?))?;

    let (mut found, mut wanted) = (0, 0);
    for id in (0..count as DocId).step_by(count.div_ceil(CHECKED)) {
        let mut query = cosine.query(id);
        let others = (0..count as DocId).filter(|&other| other != id);
        let mut distances: Vec<f32> =
            others.filter_map(|other| query.distance_to(other, f32::INFINITY)).collect();
        distances.sort_by(f32::total_cmp);
        let Some(&farthest) = distances.get(NEIGHBORS - 1) else { continue };
        let is_true = |&&other: &&DocId| {
            query.distance_to(other, f32::INFINITY).is_some_and(|own| own <= farthest)
        };
        found += graph.neighbors(id).iter().filter(is_true).count();
        wanted += NEIGHBORS;
    }
    Ok(json!({ "seconds": seconds, "recall": found as f64 / wanted as f64 }))
}

//! Finding and judging groups of nodes.

use foldhash::HashMap;
use ndarray::{Array2, Axis};
use rayon::prelude::*;
use tersely_numerics::{Rows, hash, spherical_kmeans};

use crate::error::require_count;
use crate::{DocId, Error, Graph, Neighbors, validate};

/// Rounds of the power iteration, and the products in each before the vectors are made orthogonal.
const ROUNDS: usize = 5;
const PRODUCTS: usize = 8;
const KMEANS_STARTS: u64 = 2;

/// The share of edges that stay within a group, less the share expected if they were drawn at random
/// between the same nodes. It is at most 1, and 0 for a single group or a graph with no edges.
///
/// It judges a grouping without labels. `groups` has one entry for each node.
///
/// # Errors
/// If `graph` breaks its contract, or `groups` has another length.
pub fn modularity(graph: &dyn Neighbors, groups: &[usize]) -> Result<f64, Error> {
    validate(graph)?;
    if groups.len() != graph.node_count() {
        return Err(Error::GroupCount { groups: groups.len(), nodes: graph.node_count() });
    }
    // For each group, the edges that leave its nodes and those that reach them.
    let mut ends = HashMap::<usize, (u64, u64)>::default();
    let (mut inside, mut edges) = (0u64, 0u64);
    for (node, &group) in (0..).zip(groups) {
        let neighbors = graph.neighbors(node);
        ends.entry(group).or_default().0 += neighbors.len() as u64;
        edges += neighbors.len() as u64;
        for &other in neighbors {
            ends.entry(groups[other as usize]).or_default().1 += 1;
            inside += u64::from(groups[other as usize] == group);
        }
    }
    let expected: u128 =
        ends.values().map(|&(leaving, reaching)| u128::from(leaving) * u128::from(reaching)).sum();
    let edges = edges.max(1) as f64;
    Ok(inside as f64 / edges - expected as f64 / (edges * edges))
}

/// Regularised spectral clustering into at most `count` groups, from 1 to 1,000: k-means on the
/// leading eigenvectors of the symmetric graph, with the mean degree added to every degree.
///
/// The eigenvectors come from a fixed number of block power iterations, which find repeated
/// eigenvalues, and so the parts of a disconnected graph. The cost is `O(count · (edges + count · nodes))`.
///
/// # Errors
/// If `graph` breaks its contract, or `count` is out of range.
pub fn spectral_clusters(
    graph: &dyn Neighbors,
    count: usize,
    seed: u64,
) -> Result<Vec<usize>, Error> {
    require_count("groups", count)?;
    let nodes = graph.node_count();
    let graph =
        Graph::from_lists((0..nodes as DocId).map(|node| graph.neighbors(node)))?.to_symmetric();
    let extra = (graph.edge_count() as f32 / nodes as f32).max(1.0);
    let masses: Vec<f32> =
        (0..nodes as DocId).map(|node| graph.neighbors(node).len() as f32 + extra).collect();
    let ones = vec![1; nodes];

    let noise = |(node, axis): (usize, usize)| {
        (hash(seed, (node * count + axis) as u64) >> 40) as f32 / (1 << 23) as f32 - 1.0
    };
    let mut vectors = Rows::from_view(Array2::from_shape_fn((nodes, count), noise).view());
    let mut next = vectors.clone();
    for _ in 0..ROUNDS {
        for _ in 0..PRODUCTS {
            next.update(
                || (),
                |(), node, row| {
                    let neighbors = graph.neighbors(node as DocId);
                    vectors.weighted_sum(neighbors, &ones[..neighbors.len()], row);
                    // The shift keeps negative eigenvalues from leading.
                    let scale = masses[node].recip();
                    row.iter_mut()
                        .zip(vectors.row(node))
                        .for_each(|(sum, own)| *sum = *sum * scale + 0.2 * own);
                },
            );
            std::mem::swap(&mut vectors, &mut next);
        }
        orthonormalize(&mut vectors, &masses);
    }
    for node in (0..nodes).filter(|&node| graph.neighbors(node as DocId).is_empty()) {
        vectors.row_mut(node).fill(0.0);
    }
    vectors.normalize();
    let tries = (0..KMEANS_STARTS)
        .into_par_iter()
        .map(|start| spherical_kmeans(&vectors, count, hash(!seed, start)));
    Ok(tries.max_by(|a, b| a.1.total_cmp(&b.1)).map_or_else(Vec::new, |best| best.0))
}

/// Makes the columns orthonormal under the weights `masses`, by Gram-Schmidt on their small matrix of
/// products. A column that the others already span becomes zero.
fn orthonormalize(vectors: &mut Rows, masses: &[f32]) {
    let weighted = &vectors.view() * &ndarray::aview1(masses).insert_axis(Axis(1));
    let gram = vectors.view().t().dot(&weighted).mapv(f64::from);
    // Row `i` holds the mix of old columns that makes new column `i`.
    let mut mixes = Array2::<f64>::eye(vectors.width());
    for column in 0..vectors.width() {
        let (earlier, mut later) = mixes.view_mut().split_at(Axis(0), column);
        let mut mix = later.row_mut(0);
        mix -= &earlier.t().dot(&earlier.dot(&gram.row(column)));
        let square = mix.dot(&gram.dot(&mix));
        mix *= if square > 1e-6 * gram[[column, column]] { square.sqrt().recip() } else { 0.0 };
    }
    let mixed = vectors.view().dot(&mixes.mapv(|weight| weight as f32).t());
    vectors.view_mut().assign(&mixed);
}

//! Groups of nodes from the leading eigenvectors of a graph.

use ndarray::{Array2, Axis};
use rayon::prelude::*;
use tersely_numerics::{Rows, hash, spherical_kmeans, uniform_f32};

use crate::error::require_count;
use crate::{CoarseGraph, DocId, Error, Graph, Neighbors};

/// Rounds of the power iteration, and the products in each before the vectors are made orthogonal.
const ROUNDS: usize = 5;
const PRODUCTS: usize = 8;
const KMEANS_STARTS: u64 = 2;
/// Added to every eigenvalue, it keeps negative ones from leading.
const SHIFT: f32 = 0.2;
/// A column that keeps no more than this share of its squared length lies in the span of the earlier ones.
const LEAST_NEW_SHARE: f64 = 1e-6;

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
    let graph = Graph::symmetric_of(graph)?;
    let extra = (graph.edge_count() as f32 / nodes as f32).max(1.0);
    let ones = vec![1; nodes];
    let links = |node: usize| {
        let neighbors = graph.neighbors(node as DocId);
        (neighbors, &ones[..neighbors.len()])
    };
    let masses = (0..nodes).map(|node| links(node).0.len() as f32 + extra).collect();
    Ok(Walk { links, masses, staying: vec![SHIFT; nodes] }.clusters(count, seed))
}

impl CoarseGraph {
    /// The cluster of each node, by [`spectral_clusters`] that keep each group whole. The cost follows the groups, not the nodes.
    ///
    /// # Errors
    /// If `count` is not from 1 to 1,000.
    pub fn spectral_clusters(&self, count: usize, seed: u64) -> Result<Vec<usize>, Error> {
        require_count("groups", count)?;
        let ends: u64 = self.degrees.iter().sum();
        let extra = (ends as f32 / self.groups().len() as f32).max(1.0);
        let mut masses: Vec<f32> = self.degrees.iter().map(|&degree| degree as f32).collect();
        self.groups().iter().for_each(|&group| masses[group] += extra);

        let is_coarsened = self.group_count() < self.groups().len();
        let staying = |group: usize| {
            if !is_coarsened {
                return SHIFT;
            }
            // The edges inside a group do the work of the shift.
            let leaving: u64 = self.links(group).1.iter().copied().map(u64::from).sum();
            (self.degrees[group] - leaving) as f32 / masses[group]
        };
        let staying = (0..self.group_count()).map(staying).collect();
        let clusters =
            Walk { links: |group| self.links(group), masses, staying }.clusters(count, seed);
        Ok(self.groups().iter().map(|&group| clusters[group]).collect())
    }
}

/// A random walk on a weighted graph.
struct Walk<L> {
    /// The neighbours of a node, and the weight of each.
    links: L,
    /// What the weights of each node are divided by.
    masses: Vec<f32>,
    /// The share of its own value that each node keeps in a step.
    staying: Vec<f32>,
}

impl<'a, L: Fn(usize) -> (&'a [DocId], &'a [u32]) + Sync> Walk<L> {
    fn clusters(&self, count: usize, seed: u64) -> Vec<usize> {
        let mut vectors = self.eigenvectors(count, seed);
        for node in 0..vectors.count() {
            // The vector of a node without edges is still the noise that it began as.
            let is_alone = (self.links)(node).0.is_empty() && self.staying[node] <= SHIFT;
            if is_alone {
                vectors.row_mut(node).fill(0.0);
            }
        }
        vectors.normalize();
        let tries = (0..KMEANS_STARTS)
            .into_par_iter()
            .map(|start| spherical_kmeans(&vectors, count, hash(!seed, start)));
        let best = tries.max_by(|(_, score), (_, other_score)| score.total_cmp(other_score));
        best.map_or_else(Vec::new, |(clusters, _)| clusters)
    }

    /// Nodes × `count`.
    fn eigenvectors(&self, count: usize, seed: u64) -> Rows {
        let draw = |(node, axis): (usize, usize)| noise(seed, node * count + axis);
        let start = Array2::from_shape_fn((self.masses.len(), count), draw);
        let mut vectors = Rows::from_view(start.view());
        drop(start);
        let mut next = vectors.clone();
        for _ in 0..ROUNDS {
            for _ in 0..PRODUCTS {
                next.update(|| (), |(), node, row| self.step(&vectors, node, row));
                std::mem::swap(&mut vectors, &mut next);
            }
            orthonormalize(&mut vectors, &self.masses);
        }
        vectors
    }

    fn step(&self, vectors: &Rows, node: usize, row: &mut [f32]) {
        let (others, weights) = (self.links)(node);
        vectors.weighted_sum(others, weights, row);
        let (scale, staying) = (self.masses[node].recip(), self.staying[node]);
        for (sum, own) in row.iter_mut().zip(vectors.row(node)) {
            *sum = *sum * scale + staying * own;
        }
    }
}

/// A random number from −1 to 1.
fn noise(seed: u64, item: usize) -> f32 {
    2.0 * uniform_f32(seed, item as u64) - 1.0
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
        let overlaps = earlier.dot(&gram.row(column));
        mix -= &earlier.t().dot(&overlaps);
        let square = mix.dot(&gram.dot(&mix));
        let is_new = square > LEAST_NEW_SHARE * gram[[column, column]];
        mix *= if is_new { square.sqrt().recip() } else { 0.0 };
    }
    let mixed = vectors.view().dot(&mixes.mapv(|weight| weight as f32).t());
    vectors.view_mut().assign(&mixed);
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn noise_is_centred(seed: u64) {
        let mean = (0..1000).map(|item| noise(seed, item)).sum::<f32>() / 1000.0;
        proptest::prop_assert!(mean.abs() < 0.1);
    }

    #[test]
    fn columns_come_out_orthonormal(columns in 1..8usize, seed: u64) {
        let start = Array2::from_shape_fn((40, columns), |(row, column)| 0.5 + noise(seed, 8 * row + column));
        let masses = ndarray::Array1::linspace(1.0, 4.0, 40);
        let mut vectors = Rows::from_view(start.view());
        orthonormalize(&mut vectors, &masses.to_vec());
        let products = vectors.view().t().dot(&(&vectors.view() * &masses.insert_axis(Axis(1))));
        proptest::prop_assert!((products - Array2::<f32>::eye(columns)).iter().all(|gap| gap.abs() < 1e-3));
    }
}

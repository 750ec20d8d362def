//! Spreading vectors along the edges of a graph.

use ndarray::{Array2, ArrayView2};
use tersely_numerics::{add_scaled, dot};

use crate::dense::unit_rows;
use crate::{DocId, Error, Graph, Neighbors, validate};

/// Draws each node's vector towards those of its neighbours, so that dense regions close up.
///
/// Vectors are scaled to unit length. In each of the `rounds`, one becomes the direction of its sum with the
/// mean of its neighbours. Edges count both ways.
///
/// ```
/// use docgraph::{Graph, diffuse, ndarray::array};
///
/// let graph = Graph::from_lists([vec![1], vec![], vec![]])?;
/// let spread = diffuse(&graph, array![[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]].view(), 1)?;
/// assert_eq!(spread.row(0), spread.row(1));
/// assert_eq!(spread.row(2), array![-1.0, 0.0]);
/// # Ok::<(), docgraph::Error>(())
/// ```
///
/// # Errors
/// If `graph` breaks its contract, there is not one vector for each node, or a value is not finite.
pub fn diffuse(
    graph: &dyn Neighbors,
    vectors: ArrayView2<'_, f32>,
    rounds: usize,
) -> Result<Array2<f32>, Error> {
    validate(graph)?;
    let nodes = graph.node_count();
    if vectors.nrows() != nodes {
        return Err(Error::VectorCount { vectors: vectors.nrows(), nodes });
    }
    let mut current = unit_rows(vectors)?;
    let graph = Graph::symmetric_of(graph)?;

    let ones = vec![1; nodes];
    let mut next = current.clone();
    for _ in 0..rounds {
        next.update(
            || (),
            |(), node, row| {
                let neighbors = graph.neighbors(node as DocId);
                current.weighted_sum(neighbors, &ones[..neighbors.len()], row);
                // Only the direction counts, so the node's own vector is scaled up in place of their sum down.
                add_scaled(row, neighbors.len().max(1) as f32, current.row(node));
                let length = dot(row, row).sqrt();
                let scale = if length.is_normal() { length.recip() } else { 0.0 };
                row.iter_mut().for_each(|value| *value *= scale);
            },
        );
        std::mem::swap(&mut current, &mut next);
    }
    drop(next);
    Ok(current.view().to_owned())
}

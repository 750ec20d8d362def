//! Spreading vectors along the edges of a graph.

use ndarray::{Array2, ArrayView2};
use tersely_numerics::add_scaled;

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
    let graph =
        Graph::from_lists((0..nodes as DocId).map(|node| graph.neighbors(node)))?.to_symmetric();

    let mut next = current.clone();
    for _ in 0..rounds {
        next.update(
            || (),
            |(), node, row| {
                let neighbors = graph.neighbors(node as DocId);
                row.copy_from_slice(current.row(node));
                for &other in neighbors {
                    add_scaled(row, 1.0 / neighbors.len() as f32, current.row(other as usize));
                }
            },
        );
        next.normalize();
        std::mem::swap(&mut current, &mut next);
    }
    drop(next);
    Ok(current.view().to_owned())
}

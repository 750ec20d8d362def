//! Coarsening a graph by local moves (Blondel and others 2008).

use crate::{CoarseGraph, Error, Neighbors};

/// Further levels move few nodes.
const MOST_LEVELS: usize = 8;

/// Gathers the nodes of a graph into groups, and those into larger ones, in time linear in its edges.
///
/// At each level, every node moves to the neighbouring group where it adds most to the modularity, and the groups
/// then become the nodes of the next level. A higher `resolution` keeps them smaller; 1 is plain modularity.
/// Edges count both ways. Nothing is random: nodes move in their order.
///
/// It gives at least one level, the finest first. Each has the group of every node, numbered from 0 with no gap,
/// and fewer groups than the one before.
///
/// ```
/// use docgraph::{Graph, coarsen};
///
/// let triangles = Graph::from_lists([vec![1, 2], vec![2], vec![3], vec![4, 5], vec![5], vec![]])?;
/// assert_eq!(coarsen(&triangles, 1.0)?, [[0, 0, 0, 1, 1, 1]]);
/// # Ok::<(), docgraph::Error>(())
/// ```
///
/// # Errors
/// If `graph` breaks its contract, or `resolution` is not above 0 and finite.
pub fn coarsen(graph: &dyn Neighbors, resolution: f64) -> Result<Vec<Vec<usize>>, Error> {
    let mut coarse = CoarseGraph::new(graph)?.coarser(resolution, None)?;
    let mut levels = vec![coarse.groups().to_vec()];
    while levels.len() < MOST_LEVELS {
        let coarser = coarse.coarser(resolution, None)?;
        if coarser.group_count() == coarse.group_count() {
            break;
        }
        levels.push(coarser.groups().to_vec());
        coarse = coarser;
    }
    Ok(levels)
}

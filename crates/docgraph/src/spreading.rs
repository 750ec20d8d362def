//! Spreading a few known labels along the edges of a graph.

use ndarray::{Array2, Axis};
use tersely_numerics::Rows;

use crate::{DocId, Error, Graph, Neighbors, validate};

/// Nodes × `labels`: the share of each label in each node, given those of a few `known` nodes.
///
/// In each of the `steps`, every other node takes the mean of its neighbours. Edges count both ways. Each label is then
/// divided by its total, so that one with many known nodes does not flood the rest. A node that none reaches has zeros.
///
/// ```
/// use docgraph::{Graph, ndarray::array, spread_labels};
///
/// let graph = Graph::from_lists([vec![1], vec![], vec![3], vec![], vec![]])?;
/// let shares = spread_labels(&graph, &[(0, 0), (3, 1)], 2, 5)?;
/// assert_eq!(shares, array![[1.0, 0.0], [1.0, 0.0], [0.0, 1.0], [0.0, 1.0], [0.0, 0.0]]);
/// # Ok::<(), docgraph::Error>(())
/// ```
///
/// # Errors
/// If `graph` breaks its contract, or a known node or label is out of range.
pub fn spread_labels(
    graph: &dyn Neighbors,
    known: &[(DocId, usize)],
    labels: usize,
    steps: usize,
) -> Result<Array2<f32>, Error> {
    validate(graph)?;
    let count = graph.node_count();
    let mut label_of = vec![None; count];
    for &(node, label) in known {
        if label >= labels {
            let allowed = "below the number of labels";
            return Err(Error::Parameter { name: "a label", value: label as f64, allowed });
        }
        let slot = label_of.get_mut(node as usize).ok_or(Error::NodeOutOfRange { node, count })?;
        *slot = Some(label);
    }
    let graph = Graph::symmetric_of(graph)?;

    let mut current = Rows::zeros(count, labels);
    let mut next = current.clone();
    // The first round only sets the known nodes.
    for _ in 0..=steps {
        next.update(
            || (),
            |(), node, row| match label_of[node] {
                Some(label) => row[label] = 1.0,
                None => current.blend_with_mean(node, graph.neighbors(node as DocId), 1.0, row),
            },
        );
        std::mem::swap(&mut current, &mut next);
    }
    drop(next);
    Ok(balanced(current.view().to_owned()))
}

/// Divides each column by its total, and then each row by its own.
fn balanced(mut shares: Array2<f32>) -> Array2<f32> {
    let totals = shares.sum_axis(Axis(0)).mapv(|total| total.max(1.0));
    for mut row in shares.rows_mut() {
        row /= &totals;
        let total = row.sum();
        if total > 0.0 {
            row /= total;
        }
    }
    shares
}

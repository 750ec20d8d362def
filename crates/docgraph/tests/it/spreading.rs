//! Spreading known labels over a graph.

use docgraph::ndarray::{Array2, Axis};
use docgraph::{Error, Graph, spread_labels};
use proptest::collection::{btree_map, btree_set};
use proptest::prelude::*;

const NODES: usize = 10;
const LABELS: usize = 3;

proptest! {
    #[test]
    fn it_follows_its_formula(
        edges in btree_set((0..NODES, 0..NODES), 0..20),
        known in btree_map(0..NODES as u32, 0..LABELS, 0..5),
        steps in 0..5_usize,
    ) {
        let others = |node: usize| (0..NODES).filter(move |&other| other != node);
        let list = |node| others(node).filter(|&other| edges.contains(&(node, other))).map(|other| other as u32).collect::<Vec<_>>();
        let graph = Graph::from_lists((0..NODES).map(list))?;

        let is_known = |node: usize, label| known.get(&(node as u32)).map(|&own| f32::from(own == label));
        let mut expected = Array2::from_shape_fn((NODES, LABELS), |(node, label)| is_known(node, label).unwrap_or(0.0));
        for _ in 0..steps {
            expected = Array2::from_shape_fn((NODES, LABELS), |(node, label)| {
                let joined = others(node).filter(|&other| edges.contains(&(node, other)) || edges.contains(&(other, node)));
                let shares: Vec<f32> = joined.map(|other| expected[(other, label)]).collect();
                is_known(node, label).unwrap_or(shares.iter().sum::<f32>() / shares.len().max(1) as f32)
            });
        }
        expected /= &expected.sum_axis(Axis(0)).mapv(|total| total.max(1e-20));
        expected /= &expected.sum_axis(Axis(1)).mapv(|total| total.max(1e-20)).insert_axis(Axis(1));

        let found = spread_labels(&graph, &known.clone().into_iter().collect::<Vec<_>>(), LABELS, steps)?;
        prop_assert!((&found - &expected).iter().all(|gap| gap.abs() < 1e-4), "{found} {expected}");
    }
}

#[test]
fn what_is_out_of_range_is_refused() {
    let graph = Graph::from_lists([[1], [0]]).unwrap();
    assert!(matches!(
        spread_labels(&graph, &[(2, 0)], 1, 1),
        Err(Error::NodeOutOfRange { node: 2, .. })
    ));
    assert!(matches!(spread_labels(&graph, &[(0, 1)], 1, 1), Err(Error::Parameter { .. })));
}

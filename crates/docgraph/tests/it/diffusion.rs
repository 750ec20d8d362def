//! Spreading vectors over a graph.

use docgraph::ndarray::{Array1, Array2, array};
use docgraph::{Error, Graph, diffuse};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;

const NODES: usize = 12;
const WIDTH: usize = 5;

fn unit(vector: Array1<f32>) -> Array1<f32> {
    &vector / vector.dot(&vector).sqrt()
}

proptest! {
    #[test]
    fn it_follows_its_formula(
        edges in btree_set((0..NODES, 0..NODES), 0..30),
        values in vec(0.1..1.0_f32, NODES * WIDTH),
        rounds in 0..4_usize,
    ) {
        let others = |node: usize| (0..NODES).filter(move |&other| other != node);
        let list = |node| others(node).filter(|&other| edges.contains(&(node, other))).map(|other| other as u32).collect::<Vec<_>>();
        let graph = Graph::from_lists((0..NODES).map(list))?;
        let vectors = Array2::from_shape_vec((NODES, WIDTH), values)?;

        let mut expected: Vec<_> = vectors.rows().into_iter().map(|row| unit(row.to_owned())).collect();
        for _ in 0..rounds {
            let spread = |node: usize| {
                let is_joined = |&other: &usize| edges.contains(&(node, other)) || edges.contains(&(other, node));
                let joined: Vec<usize> = others(node).filter(is_joined).collect();
                unit(joined.iter().fold(expected[node].clone(), |sum, &other| sum + &expected[other] / joined.len() as f32))
            };
            expected = (0..NODES).map(spread).collect();
        }
        for (found, expected) in diffuse(&graph, vectors.view(), rounds)?.rows().into_iter().zip(expected) {
            prop_assert!((&found - &expected).iter().all(|gap| gap.abs() < 1e-5));
        }
    }
}

#[test]
fn wrong_vectors_are_refused() {
    let graph = Graph::from_lists([[1], [0]]).unwrap();
    assert!(matches!(diffuse(&graph, array![[1.0]].view(), 1), Err(Error::VectorCount { .. })));
    let broken = diffuse(&graph, array![[1.0], [f32::NAN]].view(), 1);
    assert!(matches!(broken, Err(Error::NonFiniteVector { row: 1 })));
}

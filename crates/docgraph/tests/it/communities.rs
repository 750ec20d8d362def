//! Modularity and spectral clustering.

use docgraph::{Error, Graph, modularity, spectral_clusters};
use proptest::prelude::*;

/// `parts` separate cliques of eight nodes; node `n` is in part `n % parts`.
fn cliques(parts: u32) -> Graph {
    let list = |node| {
        (0..8 * parts)
            .filter(|&other| other != node && other % parts == node % parts)
            .collect::<Vec<_>>()
    };
    Graph::from_lists((0..8 * parts).map(list)).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(32))]

    /// The leading eigenvalue is repeated once for each part, which Krylov solvers can miss.
    #[test]
    fn every_part_of_a_disconnected_graph_is_found(parts in 1..12u32, seed: u64) {
        let groups = spectral_clusters(&cliques(parts), parts as usize, seed)?;
        prop_assert!((modularity(&cliques(parts), &groups)? - (1.0 - 1.0 / f64::from(parts))).abs() < 1e-12);
    }
}

#[test]
fn modularity_follows_its_formula() {
    // Three of four edges stay inside; two leave each group, and three and one reach them.
    let graph = Graph::from_lists([[1], [0], [3], [0]]).unwrap();
    assert_eq!(modularity(&graph, &[5, 5, 9, 9]), Ok(0.75 - (2.0 * 3.0 + 2.0 * 1.0) / 16.0));
    assert_eq!(modularity(&graph, &[0; 4]), Ok(0.0));
    assert_eq!(modularity(&graph, &[0]), Err(Error::GroupCount { groups: 1, nodes: 4 }));
}

#[test]
fn more_groups_than_nodes_and_no_edges_are_no_trouble() {
    assert_eq!(spectral_clusters(&Graph::from_lists([[0; 0]; 3]).unwrap(), 7, 0), Ok(vec![0; 3]));
}

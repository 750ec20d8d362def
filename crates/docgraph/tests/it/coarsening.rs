//! Coarsening, and the map equation.

use std::collections::{BTreeMap, BTreeSet};

use docgraph::{CoarseGraph, Error, Flows, Graph, Neighbors, coarsen, modularity};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;

/// Any graph, with a group below 6 for each node.
fn grouped_graphs() -> impl Strategy<Value = (Graph, Vec<usize>)> {
    (1..40u32).prop_flat_map(|nodes| {
        vec((btree_set(0..nodes, 0..4), 0..6usize), nodes as usize).prop_map(|rows| {
            let (lists, groups): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
            let without_loop = |(node, list): (u32, BTreeSet<u32>)| {
                list.into_iter().filter(|&other| other != node).collect::<Vec<_>>()
            };
            (Graph::from_lists((0..).zip(lists).map(without_loop)).unwrap(), groups)
        })
    })
}

/// `parts` cliques of five nodes, each with one edge to the next. Node `n` is in part `n / 5`.
fn ring_of_cliques(parts: u32) -> Graph {
    let list = |node: u32| {
        let clique = (node / 5 * 5..node / 5 * 5 + 5).filter(|&other| other != node);
        clique.chain(node.is_multiple_of(5).then_some((node + 6) % (5 * parts))).collect::<Vec<_>>()
    };
    Graph::from_lists((0..5 * parts).map(list)).unwrap()
}

/// The map equation as its authors give it: the entropy of each codebook, times how often that is used.
fn by_codebooks(graph: &Graph, groups: &[usize], time: f64) -> f64 {
    let step = 0.5 / graph.edge_count() as f64;
    let mut visits = vec![0.0; groups.len()];
    let mut exits: BTreeMap<usize, f64> = groups.iter().map(|&group| (group, 0.0)).collect();
    for node in 0..groups.len() {
        for other in graph.neighbors(node as u32).iter().map(|&other| other as usize) {
            for end in [node, other] {
                visits[end] += step;
                if groups[node] != groups[other] {
                    *exits.get_mut(&groups[end]).unwrap() += time * step;
                }
            }
        }
    }
    let bits = |rates: Vec<f64>| {
        let total: f64 = rates.iter().sum();
        rates
            .iter()
            .filter(|&&rate| rate > 0.0)
            .map(|rate| -rate * (rate / total).log2())
            .sum::<f64>()
    };
    let within = exits.iter().map(|(&group, &exit)| {
        let own = (0..groups.len()).filter(|&node| groups[node] == group);
        bits(own.map(|node| visits[node]).chain([exit]).collect())
    });
    within.sum::<f64>() + bits(exits.values().copied().collect())
}

proptest! {
    #[test]
    fn a_coarser_graph_joins_whole_groups_and_keeps_their_edges((graph, _) in grouped_graphs(), seed: Option<u64>) {
        let graph = graph.to_symmetric();
        let finer = CoarseGraph::new(&graph)?.coarser(2.0, seed)?;
        let coarser = finer.coarser(1.0, seed)?;
        let pairs: BTreeSet<_> = finer.groups().iter().zip(coarser.groups()).collect();
        prop_assert_eq!(pairs.len(), finer.group_count());
        prop_assert_eq!(BTreeSet::from_iter(coarser.groups().iter().copied()), BTreeSet::from_iter(0..coarser.group_count()));

        // Moves are made on the weights between groups, and must raise the modularity of the nodes.
        let score = |level: &CoarseGraph| modularity(&graph, level.groups()).unwrap();
        prop_assert!(score(&coarser) >= score(&finer) - 1e-9);
    }

    #[test]
    fn spectral_clusters_of_groups_find_the_parts_of_a_graph(parts in 2..6usize, seed: u64) {
        // A part is two cliques of five, and each node has an edge to its twin in the other.
        let list = |node: u32| {
            let clique = (node / 5 * 5..node / 5 * 5 + 5).filter(|&other| other != node);
            clique.chain([node / 10 * 10 + (node + 5) % 10]).collect::<Vec<_>>()
        };
        let graph = Graph::from_lists((0..10 * parts as u32).map(list))?;
        let groups = CoarseGraph::new(&graph)?.coarser(parts as f64, Some(seed))?;
        prop_assert!(groups.group_count() > parts);
        let clusters = groups.spectral_clusters(parts, seed)?;
        prop_assert_eq!(BTreeSet::from_iter(&clusters).len(), parts);
        prop_assert!(clusters.chunks(10).all(|part| part.iter().all(|&own| own == part[0])));
    }

    #[test]
    fn spectral_clusters_of_single_nodes_keep_both_sides_of_a_part_together(parts in 2..6usize, seed: u64) {
        // In a part, each of three nodes has an edge to each of three others.
        let other_side = |node: u32| [0, 1, 2].map(|place| ((node / 3) ^ 1) * 3 + place);
        let graph = Graph::from_lists((0..6 * parts as u32).map(other_side))?;
        let clusters = CoarseGraph::new(&graph)?.spectral_clusters(parts, seed)?;
        prop_assert!(clusters.chunks(6).all(|part| part.iter().all(|&own| own == part[0])));
    }

    #[test]
    fn the_map_equation_is_the_length_of_its_codes((graph, groups) in grouped_graphs(), time in 0.0..3.0) {
        let flows = Flows::new(&graph, &groups)?;
        prop_assert!((flows.map_equation(time) - by_codebooks(&graph, &groups, time)).abs() < 1e-9);
        prop_assert!((flows.modularity() - modularity(&graph, &groups)?).abs() < 1e-12);
    }

    #[test]
    fn a_join_gives_the_flows_of_the_joined_groups(
        (graph, mut groups) in grouped_graphs(),
        joins in vec((0..6usize, 0..6usize), 1..5),
    ) {
        let mut flows = Flows::new(&graph, &groups)?;
        for (kept, gone) in joins {
            flows.join(kept, gone);
            groups.iter_mut().filter(|group| **group == gone).for_each(|group| *group = kept);
            prop_assert_eq!(&flows, &Flows::new(&graph, &groups)?);
        }
    }

    #[test]
    fn levels_nest_and_never_lose_modularity((graph, _) in grouped_graphs()) {
        let levels = coarsen(&graph, 1.0)?;
        // Local moves count each edge both ways, which the graph of mutual edges does too.
        let mutual = graph.to_symmetric();
        let mut finer: Vec<usize> = (0..graph.node_count()).collect();
        for level in coarsen(&mutual, 1.0)? {
            prop_assert!(modularity(&mutual, &level)? >= modularity(&mutual, &finer)? - 1e-9);
            finer = level;
        }
        for level in &levels {
            let numbers = BTreeSet::from_iter(level.iter().copied());
            prop_assert!(level.len() == graph.node_count() && numbers.iter().copied().eq(0..numbers.len()));
        }
        for pair in levels.windows(2) {
            let count = |level: &[usize]| level.iter().max().unwrap() + 1;
            prop_assert!(count(&pair[1]) < count(&pair[0]));
            prop_assert_eq!(BTreeSet::from_iter(pair[0].iter().zip(&pair[1])).len(), count(&pair[0]));
        }
    }

    /// Modularity would rather pair the cliques of a long ring.
    #[test]
    fn small_groups_are_seen_in_a_large_graph(pairs in 30..60u32) {
        let graph = ring_of_cliques(2 * pairs);
        let [cliques, paired] = [5, 10].map(|size| Vec::from_iter((0..graph.node_count()).map(|node| node / size)));
        prop_assert!(modularity(&graph, &paired)? > modularity(&graph, &cliques)?);
        prop_assert!(Flows::new(&graph, &cliques)?.map_equation(1.0) < Flows::new(&graph, &paired)?.map_equation(1.0));
        prop_assert_eq!(coarsen(&graph, 10.0)?, [cliques]);
        prop_assert!(coarsen(&graph, 1.0)?.len() > 1);
    }
}

#[test]
fn staying_edges_are_counted_and_input_is_checked() {
    let graph = Graph::from_lists([[1], [0], [3], [0]]).unwrap();
    let flows = Flows::new(&graph, &[5, 5, 9, 9]).unwrap();
    assert_eq!([5, 9, 7].map(|group| flows.staying_share(group)), [1.0, 0.5, 0.0]);
    assert_eq!(Flows::new(&graph, &[0]), Err(Error::GroupCount { groups: 1, nodes: 4 }));
    for resolution in [0.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(
            coarsen(&graph, resolution),
            Err(Error::Parameter { name: "resolution", .. })
        ));
    }
}

//! Judging groups of nodes.

use foldhash::HashMap;

use crate::{Error, Neighbors, validate};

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
    let mut numbers = HashMap::default();
    let number = |&group: &usize| {
        let next = numbers.len();
        *numbers.entry(group).or_insert(next)
    };
    let groups: Vec<usize> = groups.iter().map(number).collect();
    // For each group, the edges that leave its nodes and those that reach them.
    let mut ends = vec![(0u64, 0u64); numbers.len()];
    let (mut inside, mut edges) = (0u64, 0u64);
    for (node, &group) in (0..).zip(&groups) {
        let neighbors = graph.neighbors(node);
        ends[group].0 += neighbors.len() as u64;
        edges += neighbors.len() as u64;
        for &other in neighbors {
            ends[groups[other as usize]].1 += 1;
            inside += u64::from(groups[other as usize] == group);
        }
    }
    let expected: u128 =
        ends.iter().map(|&(leaving, reaching)| u128::from(leaving) * u128::from(reaching)).sum();
    let edges = edges.max(1) as f64;
    Ok(inside as f64 / edges - expected as f64 / (edges * edges))
}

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
    let mut leaving = vec![0u64; numbers.len()];
    let mut reaching = vec![0u64; numbers.len()];
    let mut inside = 0u64;
    for (node, &group) in (0..).zip(&groups) {
        let neighbors = graph.neighbors(node);
        leaving[group] += neighbors.len() as u64;
        for &other in neighbors {
            let other_group = groups[other as usize];
            reaching[other_group] += 1;
            inside += u64::from(other_group == group);
        }
    }
    let ends = leaving.iter().zip(&reaching);
    let by_chance: u128 = ends.map(|(&from, &to)| u128::from(from) * u128::from(to)).sum();
    let edges = leaving.iter().sum::<u64>().max(1) as f64;
    Ok(inside as f64 / edges - by_chance as f64 / (edges * edges))
}

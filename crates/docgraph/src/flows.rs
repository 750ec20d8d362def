//! The edges within and between groups of nodes, and the map equation.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::{DocId, Error, Neighbors, validate};

/// How the edges of a graph run between groups of its nodes. It judges a grouping without labels, and again
/// after each [join](Self::join), without another look at the graph.
///
/// ```
/// use docgraph::{Flows, Graph};
///
/// let pairs = Graph::from_lists([[1], [0], [3], [2]])?;
/// let mut flows = Flows::new(&pairs, &[0, 0, 1, 1])?;
/// assert_eq!(flows.map_equation(1.0), 1.0);
/// flows.join(0, 1);
/// assert_eq!(flows.map_equation(1.0), 2.0);
/// # Ok::<(), docgraph::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Flows {
    groups: BTreeMap<usize, Group>,
    edges: u64,
    /// The bits that name a node, if each is named as often as an edge ends there.
    node_entropy: f64,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Group {
    /// The edges from its nodes, those to its nodes, and those that are both.
    from: u64,
    to: u64,
    inside: u64,
    /// The edges that it shares with each other group, in either direction.
    shared: HashMap<usize, u64>,
}

impl Flows {
    /// Counts the edges. `groups` has an entry for each node, which may be any number.
    ///
    /// # Errors
    /// If `graph` breaks its contract, or `groups` has another length.
    pub fn new(graph: &dyn Neighbors, groups: &[usize]) -> Result<Self, Error> {
        validate(graph)?;
        if groups.len() != graph.node_count() {
            return Err(Error::GroupCount { groups: groups.len(), nodes: graph.node_count() });
        }
        let mut degrees = vec![0; groups.len()];
        let mut pairs = HashMap::<(usize, usize), u64>::default();
        for (node, &group) in groups.iter().enumerate() {
            for &other in graph.neighbors(node as DocId) {
                degrees[node] += 1;
                degrees[other as usize] += 1;
                *pairs.entry((group, groups[other as usize])).or_default() += 1;
            }
        }

        let edges: u64 = pairs.values().sum();
        let terms = degrees.into_iter().map(|degree| entropy_term(share_of_ends(degree, edges)));
        let mut flows = Self { groups: BTreeMap::new(), edges, node_entropy: terms.sum() };
        for ((from, to), count) in pairs {
            flows.group(from).from += count;
            flows.group(to).to += count;
            flows.link(from, to, count);
        }
        Ok(flows)
    }

    /// Puts the nodes of the group `gone` into the group `kept`.
    pub fn join(&mut self, kept: usize, gone: usize) {
        if kept == gone {
            return;
        }
        let Some(joined) = self.groups.remove(&gone) else { return };
        self.group(kept).from += joined.from;
        self.group(kept).to += joined.to;
        self.group(kept).inside += joined.inside;
        for (other, count) in joined.shared {
            self.group(other).shared.remove(&gone);
            self.link(kept, other, count);
        }
    }

    /// The map equation (Rosvall and Bergstrom 2008): the bits that describe a step of a random walk, if each group
    /// has its own code for its nodes. Fewer are better. Unlike modularity, it sees small groups in a large graph.
    ///
    /// Edges count both ways. The flow out of each group is multiplied by `markov_time`, which is 1 in the plain
    /// equation and must not be negative; a longer time favours larger groups (Kheirkhahzadeh and others 2016).
    pub fn map_equation(&self, markov_time: f64) -> f64 {
        let mut bits = self.node_entropy;
        let mut all_exits = 0.0;
        for group in self.groups.values() {
            let ends = group.from + group.to;
            let visits = share_of_ends(ends, self.edges);
            let exits = markov_time * share_of_ends(ends - 2 * group.inside, self.edges);
            // An exit has a code in its own group, and another among the groups.
            bits += 2.0 * entropy_term(exits) - entropy_term(visits + exits);
            all_exits += exits;
        }
        bits - entropy_term(all_exits)
    }

    /// The grouping's [modularity](crate::modularity).
    pub fn modularity(&self) -> f64 {
        let edges = self.edges.max(1) as f64;
        let term = |group: &Group| {
            let by_chance = group.from as f64 * group.to as f64 / edges;
            (group.inside as f64 - by_chance) / edges
        };
        self.groups.values().map(term).sum()
    }

    /// The share of the edges from a group's nodes that stay in it, or 0 if there are none.
    pub fn staying_share(&self, group: usize) -> f64 {
        self.groups.get(&group).map_or(0.0, |group| group.inside as f64 / group.from.max(1) as f64)
    }

    fn group(&mut self, number: usize) -> &mut Group {
        self.groups.entry(number).or_default()
    }

    fn link(&mut self, first: usize, second: usize, edges: u64) {
        if first == second {
            self.group(first).inside += edges;
        } else {
            *self.group(first).shared.entry(second).or_default() += edges;
            *self.group(second).shared.entry(first).or_default() += edges;
        }
    }
}

fn share_of_ends(ends: u64, edges: u64) -> f64 {
    ends as f64 / (2 * edges).max(1) as f64
}

/// `−p · log₂ p`, which is 0 at 0.
fn entropy_term(share: f64) -> f64 {
    if share > 0.0 { -share * share.log2() } else { 0.0 }
}

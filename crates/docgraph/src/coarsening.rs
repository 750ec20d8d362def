//! Coarsening a graph by local moves (Blondel and others 2008).

use crate::{DocId, Error, Neighbors, validate};

/// Further sweeps and levels move few nodes.
const SWEEPS: usize = 3;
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
    validate(graph)?;
    if !(resolution > 0.0 && resolution.is_finite()) {
        let allowed = "above 0 and finite";
        return Err(Error::Parameter { name: "resolution", value: resolution, allowed });
    }
    let mut weighted = Weighted::of(graph);
    let mut levels: Vec<Vec<usize>> = Vec::new();
    while levels.len() < MOST_LEVELS {
        let (groups, count) = renumbered(&weighted.local_moves(resolution));
        let level = match levels.last() {
            None => groups.clone(),
            Some(_) if count == groups.len() => break,
            Some(finer) => finer.iter().map(|&group| groups[group]).collect(),
        };
        levels.push(level);
        weighted = weighted.gathered(&groups, count);
    }
    Ok(levels)
}

/// An undirected graph whose nodes may stand for groups.
struct Weighted {
    /// For each node, its neighbours with the edges to each. A neighbour may be listed twice.
    links: Vec<Vec<(DocId, f32)>>,
    /// The ends of edges at each node, those inside it too.
    degrees: Vec<f64>,
}

impl Weighted {
    fn of(graph: &dyn Neighbors) -> Self {
        let nodes = 0..graph.node_count() as DocId;
        let mut degrees: Vec<usize> =
            nodes.clone().map(|node| graph.neighbors(node).len()).collect();
        for &other in nodes.clone().flat_map(|node| graph.neighbors(node)) {
            degrees[other as usize] += 1;
        }
        let mut links: Vec<Vec<_>> = degrees.iter().copied().map(Vec::with_capacity).collect();
        for node in nodes {
            for &other in graph.neighbors(node) {
                links[node as usize].push((other, 1.0));
                links[other as usize].push((node, 1.0));
            }
        }
        Self { links, degrees: degrees.into_iter().map(|degree| degree as f64).collect() }
    }

    /// The group of each node, after each has had its chances to move.
    fn local_moves(&self, resolution: f64) -> Vec<usize> {
        let total: f64 = self.degrees.iter().sum();
        let mut groups: Vec<usize> = (0..self.links.len()).collect();
        let mut group_degrees = self.degrees.clone();
        let mut tally = Tally::new(groups.len());
        for _ in 0..SWEEPS {
            for (node, links) in self.links.iter().enumerate() {
                let (own, degree) = (groups[node], self.degrees[node]);
                group_degrees[own] -= degree;
                for &(other, weight) in links {
                    tally.add(groups[other as usize], weight);
                }
                let by_chance = resolution * degree / total;
                let gain = |group: usize, weight: f32| {
                    f64::from(weight) - by_chance * group_degrees[group]
                };

                let (mut best, mut best_gain) = (own, gain(own, tally.weights[own]));
                for (group, weight) in tally.drain() {
                    if gain(group, weight) > best_gain {
                        (best, best_gain) = (group, gain(group, weight));
                    }
                }
                groups[node] = best;
                group_degrees[best] += degree;
            }
        }
        groups
    }

    /// The graph with a node for each of `count` groups.
    fn gathered(&self, groups: &[usize], count: usize) -> Self {
        let mut members = vec![Vec::new(); count];
        let mut degrees = vec![0.0; count];
        for (node, &group) in groups.iter().enumerate() {
            members[group].push(node);
            degrees[group] += self.degrees[node];
        }
        let mut tally = Tally::new(count);
        let mut links = Vec::with_capacity(count);
        for (own, members) in members.iter().enumerate() {
            for &(other, weight) in members.iter().flat_map(|&node| &self.links[node]) {
                tally.add(groups[other as usize], weight);
            }
            let leaving = tally.drain().filter(|&(group, _)| group != own);
            links.push(leaving.map(|(group, weight)| (group as DocId, weight)).collect());
        }
        Self { links, degrees }
    }
}

/// Sums of weights for a few of many groups.
struct Tally {
    weights: Vec<f32>,
    touched: Vec<usize>,
}

impl Tally {
    fn new(groups: usize) -> Self {
        Self { weights: vec![0.0; groups], touched: Vec::new() }
    }

    fn add(&mut self, group: usize, weight: f32) {
        if self.weights[group] == 0.0 {
            self.touched.push(group);
        }
        self.weights[group] += weight;
    }

    /// Gives the sums. Once all are read, the tally is empty.
    fn drain(&mut self) -> impl Iterator<Item = (usize, f32)> {
        self.touched.drain(..).map(|group| (group, std::mem::take(&mut self.weights[group])))
    }
}

/// The groups numbered in the order of their first nodes, and how many there are.
fn renumbered(groups: &[usize]) -> (Vec<usize>, usize) {
    let mut numbers = vec![None; groups.len()];
    let mut count = 0;
    let mut renumbered = Vec::with_capacity(groups.len());
    for &group in groups {
        let number = *numbers[group].get_or_insert(count);
        count = count.max(number + 1);
        renumbered.push(number);
    }
    (renumbered, count)
}

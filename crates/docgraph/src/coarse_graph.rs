//! A graph whose nodes are gathered into groups.

use tersely_numerics::{permutation, prefetch};

use crate::{DocId, Error, Neighbors, validate};

/// Further sweeps move few nodes.
const SWEEPS: usize = 3;

/// The groups of a graph's nodes, and the edges between them, which count both ways. Work on it costs a fraction of that on the nodes.
///
/// ```
/// use docgraph::{CoarseGraph, Graph};
///
/// let triangles = Graph::from_lists([vec![1, 2], vec![2], vec![3], vec![4, 5], vec![5], vec![]])?;
/// let coarse = CoarseGraph::new(&triangles)?.coarser(1.0, None)?;
/// assert_eq!(coarse.groups(), [0, 0, 0, 1, 1, 1]);
/// # Ok::<(), docgraph::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CoarseGraph {
    /// The group of each node.
    groups: Vec<usize>,
    /// Where the links of each group begin.
    offsets: Vec<usize>,
    /// The other group of each link, and its edges. A group may be listed twice.
    others: Vec<DocId>,
    weights: Vec<u32>,
    /// The ends of edges at each group, those inside it too.
    pub(crate) degrees: Vec<u64>,
}

impl CoarseGraph {
    /// Each node as a group of its own.
    ///
    /// # Errors
    /// If `graph` breaks its contract.
    pub fn new(graph: &dyn Neighbors) -> Result<Self, Error> {
        validate(graph)?;
        let nodes = 0..graph.node_count() as DocId;
        let mut degrees: Vec<u64> =
            nodes.clone().map(|node| graph.neighbors(node).len() as u64).collect();
        for &other in nodes.clone().flat_map(|node| graph.neighbors(node)) {
            degrees[other as usize] += 1;
        }
        let mut offsets = vec![0; degrees.len() + 1];
        for (node, &degree) in degrees.iter().enumerate() {
            offsets[node + 1] = offsets[node] + degree as usize;
        }

        let mut next = offsets.clone();
        let mut others = vec![0; offsets[degrees.len()]];
        for node in nodes {
            for &other in graph.neighbors(node) {
                for (from, to) in [(node, other), (other, node)] {
                    others[next[from as usize]] = to;
                    next[from as usize] += 1;
                }
            }
        }
        let groups = (0..degrees.len()).collect();
        let weights = vec![1; others.len()];
        Ok(Self { groups, offsets, others, weights, degrees })
    }

    /// The group of each node, numbered in the order of their first nodes.
    pub fn groups(&self) -> &[usize] {
        &self.groups
    }

    /// The number of groups.
    pub fn group_count(&self) -> usize {
        self.degrees.len()
    }

    /// One level of [`coarsen`](crate::coarsen): each group in turn joins the neighbour where it adds most to the modularity.
    /// With a `seed`, they take their turns in a random order.
    ///
    /// # Errors
    /// If `resolution` is not above 0 and finite.
    pub fn coarser(&self, resolution: f64, seed: Option<u64>) -> Result<Self, Error> {
        if !(resolution > 0.0 && resolution.is_finite()) {
            let allowed = "above 0 and finite";
            return Err(Error::Parameter { name: "resolution", value: resolution, allowed });
        }
        let order = match seed {
            Some(seed) => permutation(self.group_count(), seed),
            None => (0..self.group_count() as DocId).collect(),
        };
        let (parents, count) = renumbered(&self.local_moves(resolution, &order));
        Ok(self.gathered(&parents, count))
    }

    /// The other groups that `group` has edges with, and their number.
    #[inline]
    pub(crate) fn links(&self, group: usize) -> (&[DocId], &[u32]) {
        let span = self.offsets[group]..self.offsets[group + 1];
        (&self.others[span.clone()], &self.weights[span])
    }

    /// The parent of each group, after each has had its chances to move.
    fn local_moves(&self, resolution: f64, order: &[DocId]) -> Vec<DocId> {
        let mut parents: Vec<DocId> = (0..self.group_count() as DocId).collect();
        let mut parent_degrees: Vec<f64> =
            self.degrees.iter().map(|&degree| degree as f64).collect();
        let total: f64 = parent_degrees.iter().sum();
        let mut tally = Tally::new(parents.len());
        for _ in 0..SWEEPS {
            for (turn, group) in order.iter().map(|&group| group as usize).enumerate() {
                self.prefetch_turns(&order[turn..]);
                let own = parents[group];
                let degree = self.degrees[group] as f64;
                parent_degrees[own as usize] -= degree;
                tally.add(self.links(group), &parents);
                let by_chance = resolution * degree / total;
                let gain = |parent: DocId, weight: u32| {
                    f64::from(weight) - by_chance * parent_degrees[parent as usize]
                };

                let mut best = own;
                let mut best_gain = gain(own, tally.weights[own as usize]);
                for (parent, weight) in tally.drain() {
                    let gain = gain(parent, weight);
                    best = std::hint::select_unpredictable(gain > best_gain, parent, best);
                    best_gain = if gain > best_gain { gain } else { best_gain };
                }
                parents[group] = best;
                parent_degrees[best as usize] += degree;
            }
        }
        parents
    }

    /// Groups that take their turns at random would each wait for their offsets, and then for their links.
    #[inline]
    fn prefetch_turns(&self, coming: &[DocId]) {
        const AHEAD: usize = 4;
        if let (Some(&near), Some(&far)) = (coming.get(AHEAD), coming.get(2 * AHEAD)) {
            prefetch(&self.offsets[far as usize..][..2]);
            prefetch(&self.degrees[far as usize..][..1]);
            let (others, weights) = self.links(near as usize);
            prefetch(others);
            prefetch(weights);
        }
    }

    /// The graph of `count` parents.
    fn gathered(&self, parents: &[DocId], count: usize) -> Self {
        let mut members = vec![Vec::new(); count];
        let mut degrees = vec![0; count];
        for (group, &parent) in parents.iter().enumerate() {
            members[parent as usize].push(group);
            degrees[parent as usize] += self.degrees[group];
        }
        let mut offsets = vec![0];
        let mut others = Vec::new();
        let mut weights = Vec::new();
        let mut tally = Tally::new(count);
        for (own, members) in (0..).zip(&members) {
            for &group in members {
                tally.add(self.links(group), parents);
            }
            for (other, weight) in tally.drain().filter(|&(other, _)| other != own) {
                others.push(other);
                weights.push(weight);
            }
            offsets.push(others.len());
        }
        let groups = self.groups.iter().map(|&group| parents[group] as usize).collect();
        Self { groups, offsets, others, weights, degrees }
    }
}

/// Sums of weights for a few of many parents.
struct Tally {
    weights: Vec<u32>,
    /// The first `count` are the parents with a weight. There is a spare place after all of them.
    touched: Vec<DocId>,
    count: usize,
}

impl Tally {
    fn new(parents: usize) -> Self {
        Self { weights: vec![0; parents], touched: vec![0; parents + 1], count: 0 }
    }

    #[inline]
    fn add(&mut self, (others, weights): (&[DocId], &[u32]), parents: &[DocId]) {
        let mut count = self.count;
        for (&other, &weight) in others.iter().zip(weights) {
            let parent = parents[other as usize];
            let sum = &mut self.weights[parent as usize];
            // Whether a parent is new cannot be predicted, so each is written down, and only a new one stays.
            self.touched[count] = parent;
            count += usize::from(*sum == 0);
            *sum = sum.saturating_add(weight);
        }
        self.count = count;
    }

    /// Gives the sums. Once all are read, the tally is empty.
    #[inline]
    fn drain(&mut self) -> impl Iterator<Item = (DocId, u32)> {
        let touched = &self.touched[..std::mem::take(&mut self.count)];
        touched.iter().map(|&parent| (parent, std::mem::take(&mut self.weights[parent as usize])))
    }
}

/// The parents numbered in the order of their first groups, and how many there are.
fn renumbered(parents: &[DocId]) -> (Vec<DocId>, usize) {
    let mut numbers = vec![None; parents.len()];
    let mut count = 0;
    let mut renumbered = Vec::with_capacity(parents.len());
    for &parent in parents {
        let number = *numbers[parent as usize].get_or_insert(count);
        count = count.max(number + 1);
        renumbered.push(number);
    }
    (renumbered, count as usize)
}

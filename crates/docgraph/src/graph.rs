//! Neighbour lists.

use std::ops::Range;

use rayon::prelude::*;

use crate::error::node_count;
use crate::nearest::Neighbor;
use crate::{DocId, Error};

/// All that a model knows about a graph.
///
/// The calls must give the same answer every time. Whatever takes `Neighbors` checks the rest of
/// the contract once, with [`validate`].
pub trait Neighbors: Sync {
    /// The number of nodes.
    fn node_count(&self) -> usize;
    /// The neighbours of `id`: distinct, and never `id` itself. The list may be short or empty.
    /// `id` is below [`node_count`](Self::node_count).
    fn neighbors(&self, id: DocId) -> &[DocId];
}

/// Lets a pointer stand for what it points to.
macro_rules! forward {
    ($($pointer:ty),+) => {$(
        impl<T: Neighbors + ?Sized> Neighbors for $pointer where Self: Sync {
            fn node_count(&self) -> usize {
                (**self).node_count()
            }

            fn neighbors(&self, id: DocId) -> &[DocId] {
                (**self).neighbors(id)
            }
        }
    )+};
}
forward!(&T, &mut T, Box<T>, std::sync::Arc<T>);

/// Checks every list of `graph`.
///
/// # Errors
/// The first node that breaks the contract of [`Neighbors`].
pub fn validate(graph: &dyn Neighbors) -> Result<(), Error> {
    let nodes = (0..node_count(graph.node_count())?).into_par_iter();
    nodes.find_map_first(|node| validate_node(graph, node).err()).map_or(Ok(()), Err)
}

/// Checks the list of one node.
///
/// # Errors
/// If there is no such node, or its list breaks the contract of [`Neighbors`].
pub fn validate_node(graph: &dyn Neighbors, node: DocId) -> Result<(), Error> {
    let count = graph.node_count();
    if node as usize >= count {
        return Err(Error::NodeOutOfRange { node, count });
    }
    let list = graph.neighbors(node);
    if let Some(&neighbor) = list.iter().find(|&&id| id as usize >= count) {
        Err(Error::NeighborOutOfRange { node, neighbor, count })
    } else if list.contains(&node) {
        Err(Error::SelfLoop { node })
    } else {
        first_repeat(list)
            .map_or(Ok(()), |neighbor| Err(Error::RepeatedNeighbor { node, neighbor }))
    }
}

fn first_repeat(list: &[DocId]) -> Option<DocId> {
    if list.len() <= 32 {
        return (0..list.len()).find(|&at| list[..at].contains(&list[at])).map(|at| list[at]);
    }
    let mut seen = foldhash::HashSet::default();
    list.iter().copied().find(|&id| !seen.insert(id))
}

/// A directed graph whose lists are ordered nearest first.
#[derive(Debug, Clone, PartialEq)]
pub struct Graph {
    offsets: Vec<usize>,
    ids: Vec<DocId>,
    distances: Vec<f32>,
}

impl Graph {
    /// A graph from your own lists, one for each node. They keep their order, and every edge gets
    /// the distance 1.
    ///
    /// # Errors
    /// If a list breaks the contract of [`Neighbors`].
    pub fn from_lists(lists: impl IntoIterator<Item = impl AsRef<[DocId]>>) -> Result<Self, Error> {
        let mut graph = Self::empty();
        for list in lists {
            graph.push(list.as_ref().iter().map(|&id| (id, 1.0)));
        }
        validate(&graph)?;
        Ok(graph)
    }

    /// The distance to each of the [neighbours](Neighbors::neighbors) of `id`.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn distances(&self, id: DocId) -> &[f32] {
        &self.distances[self.span(id)]
    }

    /// The number of directed edges.
    pub fn edge_count(&self) -> usize {
        self.ids.len()
    }

    /// The graph with each edge in both directions: `W` of the LapDMM paper's Eq 1.
    #[must_use]
    pub fn to_symmetric(&self) -> Self {
        let nodes = 0..self.node_count() as DocId;
        let mut degrees: Vec<usize> = nodes.clone().map(|node| self.span(node).len()).collect();
        self.ids.iter().for_each(|&other| degrees[other as usize] += 1);
        let mut lists: Vec<Vec<Neighbor>> = degrees.into_iter().map(Vec::with_capacity).collect();
        for node in nodes {
            for (&other, &distance) in self.neighbors(node).iter().zip(self.distances(node)) {
                lists[node as usize].push(Neighbor::new(node, other, distance));
                if !self.neighbors(other).contains(&node) {
                    lists[other as usize].push(Neighbor::new(other, node, distance));
                }
            }
        }
        lists.par_iter_mut().for_each(|list| list.sort_unstable_by(Neighbor::order));
        let mut graph = Self::empty();
        lists.iter().for_each(|list| graph.push(list.iter().map(|n| (n.id, n.distance))));
        graph
    }

    /// A copy of any `graph`, in which edges count both ways.
    pub(crate) fn symmetric_of(graph: &dyn Neighbors) -> Result<Self, Error> {
        let lists = (0..graph.node_count() as DocId).map(|node| graph.neighbors(node));
        Ok(Self::from_lists(lists)?.to_symmetric())
    }

    pub(crate) fn empty() -> Self {
        Self { offsets: vec![0], ids: Vec::new(), distances: Vec::new() }
    }

    /// Adds the next node.
    pub(crate) fn push(&mut self, neighbors: impl Iterator<Item = (DocId, f32)>) {
        for (id, distance) in neighbors {
            self.ids.push(id);
            self.distances.push(distance);
        }
        self.offsets.push(self.ids.len());
    }

    /// Adds the nodes of `other`, whose neighbours keep their ids.
    pub(crate) fn append(&mut self, other: &Self) {
        let base = self.ids.len();
        self.offsets.extend(other.offsets[1..].iter().map(|offset| base + offset));
        self.ids.extend_from_slice(&other.ids);
        self.distances.extend_from_slice(&other.distances);
    }

    #[inline]
    fn span(&self, id: DocId) -> Range<usize> {
        self.offsets[id as usize]..self.offsets[id as usize + 1]
    }
}

impl Neighbors for Graph {
    #[inline]
    fn node_count(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    fn neighbors(&self, id: DocId) -> &[DocId] {
        &self.ids[self.span(id)]
    }
}

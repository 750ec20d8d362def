//! The up-to-date graph (Algorithm 3).

use std::ops::Range;

use rayon::prelude::*;
use tersely_numerics::hash;

use super::Gnns;
use super::walk::Walker;
use crate::error::{node_count, require_count};
use crate::nearest::{Nearest, Neighbor};
use crate::{Distance, DocId, Error, Graph, Neighbors, Query};

/// The most points that the first batch is compared with in full.
const EXACT_START: usize = 1024;

/// What OLapDMM asks of its graph: one over a fixed corpus, whose lists fill in as it goes.
pub trait GrowingGraph: Neighbors {
    /// Finds neighbours for the documents of `batch` that are new, and refines those of the others.
    ///
    /// # Errors
    /// If an id is out of range, or the distance behind the graph breaks its contract.
    fn visit(&mut self, batch: &[DocId]) -> Result<(), Error>;
}

/// A graph of approximate neighbours that improves with every visit. It takes `8R + 7` bytes a point.
///
/// The searches of one batch run in parallel on the graph as it was before the batch. Their results
/// then enter it from both ends, where a new neighbour replaces only the farthest.
///
/// ```
/// use docgraph::{FnDistance, Gnns, GnnsGraph, GrowingGraph, Neighbors};
///
/// let line = FnDistance::new(100, |a, b| Some(a.abs_diff(b) as f32));
/// let mut graph = GnnsGraph::new(&line, 2, Gnns::default())?;
/// graph.visit(&[10, 20, 30, 80])?;
/// assert_eq!(graph.neighbors(10), [20, 30]);
/// # Ok::<(), docgraph::Error>(())
/// ```
#[derive(Debug)]
pub struct GnnsGraph<'a, D> {
    distance: &'a D,
    gnns: Gnns,
    capacity: usize,
    ids: Vec<DocId>,
    distances: Vec<f32>,
    lengths: Vec<u16>,
    /// The points visited so far, from which random starts are drawn.
    members: Vec<DocId>,
    states: Vec<State>,
    visits: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum State {
    New,
    Visited,
    /// A second search from proposed starts found nothing nearer, or two found nothing at all, so further ones would not either.
    Settled,
}

impl<'a, D: Distance> GnnsGraph<'a, D> {
    /// A graph with no edges yet, and room for `neighbors` at each point, from 1 to 1,000.
    ///
    /// # Errors
    /// If `neighbors` is out of range.
    pub fn new(distance: &'a D, neighbors: usize, gnns: Gnns) -> Result<Self, Error> {
        require_count("neighbors", neighbors)?;
        let count = node_count(distance.point_count())? as usize;
        Ok(Self {
            distance,
            gnns,
            capacity: neighbors,
            ids: vec![0; count * neighbors],
            distances: vec![0.0; count * neighbors],
            lengths: vec![0; count],
            members: Vec::new(),
            states: vec![State::New; count],
            visits: 0,
        })
    }

    /// The approximate neighbours of a query from outside the graph, nearest first.
    ///
    /// # Errors
    /// If the query breaks its contract.
    pub fn search(&self, mut query: impl Query) -> Result<Vec<(DocId, f32)>, Error> {
        let mut nearest = Nearest::for_point(DocId::MAX, self.capacity);
        Walker::default().search(self, &self.members, self.gnns, &mut query, &mut nearest)?;
        Ok(nearest.iter().collect())
    }

    /// A copy of the graph as it is now.
    pub fn to_graph(&self) -> Graph {
        let mut graph = Graph::empty();
        (0..self.node_count() as DocId).for_each(|id| graph.push(self.edges(id)));
        graph
    }

    #[inline]
    fn span(&self, id: DocId) -> Range<usize> {
        let start = id as usize * self.capacity;
        start..start + usize::from(self.lengths[id as usize])
    }

    fn edges(&self, id: DocId) -> impl Iterator<Item = (DocId, f32)> {
        self.span(id).map(|slot| (self.ids[slot], self.distances[slot]))
    }

    /// Algorithm 2 for a point of the corpus.
    fn find(
        &self,
        walker: &mut Walker,
        id: DocId,
        batch: &[DocId],
    ) -> Result<(Nearest, State), Error> {
        let (mut query, mut nearest) =
            (self.distance.query(id), Nearest::for_point(id, self.capacity));
        self.edges(id).for_each(|(other, distance)| nearest.offer(other, distance));
        let gnns =
            Gnns { seed: hash(self.gnns.seed, self.visits << 32 | u64::from(id)), ..self.gnns };
        if !walker.search(self, &self.members, gnns, &mut query, &mut nearest)? {
            // With nowhere to start, the first batch gets its exact graph.
            let mut others = batch
                .iter()
                .take(EXACT_START)
                .filter(|&&other| other != id && self.members.is_empty());
            others.try_for_each(|&other| nearest.measure(&mut query, other).map(drop))?;
        }
        let is_futile = self.states[id as usize] == State::Visited
            && (!walker.was_blind() || nearest.iter().next().is_none())
            && nearest.iter().eq(self.edges(id));
        Ok((nearest, if is_futile { State::Settled } else { State::Visited }))
    }

    /// Enters `id` in the list of `of`, if it is new there and near enough.
    fn offer(&mut self, of: DocId, id: DocId, distance: f32) {
        let (span, new) = (self.span(of), Neighbor::new(of, id, distance));
        let is_farther = |slot: usize| match self.distances[slot].total_cmp(&distance) {
            std::cmp::Ordering::Equal => {
                Neighbor::new(of, self.ids[slot], distance).order(&new).is_gt()
            }
            order => order.is_gt(),
        };
        let slot = span.end - span.clone().rev().take_while(|&slot| is_farther(slot)).count();
        let end = (span.end + 1).min(span.start + self.capacity);
        if slot < end && !self.ids[span.clone()].contains(&id) {
            self.ids.copy_within(slot..end - 1, slot + 1);
            self.distances.copy_within(slot..end - 1, slot + 1);
            (self.ids[slot], self.distances[slot]) = (id, distance);
            self.lengths[of as usize] = (end - span.start) as u16;
        }
    }
}

impl<D: Distance> Neighbors for GnnsGraph<'_, D> {
    fn node_count(&self) -> usize {
        self.lengths.len()
    }

    #[inline]
    fn neighbors(&self, id: DocId) -> &[DocId] {
        &self.ids[self.span(id)]
    }
}

impl<D: Distance> GrowingGraph for GnnsGraph<'_, D> {
    fn visit(&mut self, batch: &[DocId]) -> Result<(), Error> {
        let count = self.node_count();
        if let Some(&node) = batch.iter().find(|&&id| id as usize >= count) {
            return Err(Error::NodeOutOfRange { node, count });
        }
        let open = batch.par_iter().filter(|&&id| self.states[id as usize] != State::Settled);
        let searches = open.map_init(Walker::default, |walker, &id| self.find(walker, id, batch));
        for (nearest, state) in
            searches.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, _>>()?
        {
            let id = nearest.of();
            // Reading from every list first starts all their loads at once.
            let ends = nearest.iter().map(|(other, _)| other as usize * self.capacity);
            std::hint::black_box(
                ends.fold(0, |any, start| any | self.ids[start] | self.distances[start].to_bits()),
            );
            for (other, distance) in nearest.iter() {
                self.offer(id, other, distance);
                self.offer(other, id, distance);
            }
            if std::mem::replace(&mut self.states[id as usize], state) == State::New {
                self.members.push(id);
            }
        }
        self.visits += 1;
        Ok(())
    }
}

//! The up-to-date graph (Algorithm 3).

use rayon::prelude::*;
use tersely_numerics::hash;

use super::Gnns;
use super::lists::Lists;
use super::walk::Walker;
use crate::error::{node_count, require_count};
use crate::nearest::Nearest;
use crate::{Distance, DocId, Error, Graph, Neighbors, Query};

/// The most points that the first batch is compared with in full.
const EXACT_START: usize = 1024;

/// What OLapDMM asks of its graph: one over a fixed corpus, whose lists fill in as it goes.
pub trait GrowingGraph: Neighbors {
    /// Finds neighbours for the documents of `batch` that are new, and refines those of the others.
    ///
    /// # Errors
    /// If an id is out of range, or the distance behind the graph breaks its contract. A failure of
    /// your own is an [`Error::Custom`].
    fn visit(&mut self, batch: &[DocId]) -> Result<(), Error>;
}

impl<T: GrowingGraph + ?Sized> GrowingGraph for &mut T {
    fn visit(&mut self, batch: &[DocId]) -> Result<(), Error> {
        (**self).visit(batch)
    }
}

impl<T: GrowingGraph + ?Sized> GrowingGraph for Box<T> {
    fn visit(&mut self, batch: &[DocId]) -> Result<(), Error> {
        (**self).visit(batch)
    }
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
    lists: Lists,
    /// The points visited so far, from which random starts are drawn.
    members: Vec<DocId>,
    states: Vec<State>,
    visits: u64,
    may_settle: bool,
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
            lists: Lists::empty(count, neighbors),
            members: Vec::new(),
            states: vec![State::New; count],
            visits: 0,
            may_settle: true,
        })
    }

    /// Whether a point is searched for no more once a second search from proposed starts has found nothing nearer, which is
    /// the default. Otherwise every visit searches, as in the paper.
    #[must_use]
    pub fn settling(self, may_settle: bool) -> Self {
        Self { may_settle, ..self }
    }

    /// The approximate neighbours of a query from outside the graph, nearest first.
    ///
    /// # Errors
    /// If the query breaks its contract.
    pub fn search(&self, mut query: impl Query) -> Result<Vec<(DocId, f32)>, Error> {
        let mut nearest = Nearest::for_point(DocId::MAX, self.lists.capacity);
        Walker::default().search(self, &self.members, self.gnns, &mut query, &mut nearest)?;
        Ok(nearest.iter().collect())
    }

    /// A copy of the graph as it is now.
    pub fn to_graph(&self) -> Graph {
        let mut graph = Graph::empty();
        (0..self.node_count() as DocId).for_each(|id| graph.push(self.lists.edges(id)));
        graph
    }

    /// Algorithm 2 for a point of the corpus.
    fn find(
        &self,
        walker: &mut Walker,
        id: DocId,
        batch: &[DocId],
    ) -> Result<(Nearest, State), Error> {
        let (mut query, mut nearest) =
            (self.distance.query(id), Nearest::for_point(id, self.lists.capacity));
        self.lists.edges(id).for_each(|(other, distance)| nearest.offer(other, distance));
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
        let is_futile = self.may_settle
            && self.states[id as usize] == State::Visited
            && (!walker.was_blind() || nearest.iter().next().is_none())
            && nearest.iter().eq(self.lists.edges(id));
        Ok((nearest, if is_futile { State::Settled } else { State::Visited }))
    }
}

impl<D: Distance> Neighbors for GnnsGraph<'_, D> {
    fn node_count(&self) -> usize {
        self.lists.count()
    }

    #[inline]
    fn neighbors(&self, id: DocId) -> &[DocId] {
        self.lists.ids(id)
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
        let (found, states): (Vec<_>, Vec<_>) =
            searches.collect::<Vec<_>>().into_iter().collect::<Result<_, _>>()?;
        self.lists.merge(&found);
        for (id, state) in found.iter().map(Nearest::of).zip(states) {
            if std::mem::replace(&mut self.states[id as usize], state) == State::New {
                self.members.push(id);
            }
        }
        self.visits += 1;
        Ok(())
    }
}

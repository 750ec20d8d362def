//! Building a whole graph.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::error::{node_count, require_count};
use crate::nearest::Nearest;
use crate::{Distance, DocId, Error, Graph, Neighbors};

/// Points that one thread searches for at a time.
const RUN: usize = 32;
/// Waves grow to about this long: short enough to cancel, long enough to keep threads busy.
const SHORTEST_WAVE: Duration = Duration::from_millis(100);

type OnProgress<'a> = Box<dyn FnMut(Progress) -> ControlFlow<()> + 'a>;

/// How far a search has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The steps done.
    pub done: usize,
    /// The steps that there are.
    pub total: usize,
}

/// Builds the graph of each point's nearest neighbours, on the current rayon pool.
#[must_use]
pub struct Knn<'a> {
    pub(crate) neighbors: usize,
    on_progress: Option<OnProgress<'a>>,
}

impl<'a> Knn<'a> {
    /// A search for up to `neighbors` neighbours of each point, from 1 to 1,000.
    pub fn new(neighbors: usize) -> Self {
        Self { neighbors, on_progress: None }
    }

    /// Calls `callback` on this thread as the search goes on. Breaking cancels it.
    pub fn on_progress(self, callback: impl FnMut(Progress) -> ControlFlow<()> + 'a) -> Self {
        Self { on_progress: Some(Box::new(callback)), ..self }
    }

    /// The most neighbours that it finds for each point.
    pub fn neighbor_count(&self) -> usize {
        self.neighbors
    }

    /// The same search with the same callback, which leaves this one for a further search.
    pub fn by_ref(&mut self) -> Knn<'_> {
        let knn = Knn::new(self.neighbors);
        match &mut self.on_progress {
            Some(callback) => knn.on_progress(callback),
            None => knn,
        }
    }

    /// Checks the settings, as every search does first.
    ///
    /// # Errors
    /// Names the one that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        require_count("neighbors", self.neighbors)
    }

    /// The exact graph of any distance, by comparing every pair. Time is quadratic, memory linear.
    ///
    /// # Errors
    /// If a setting is out of range, a distance is not finite, or the search is cancelled.
    pub fn brute_force(self, distance: &impl Distance) -> Result<Graph, Error> {
        let count = node_count(distance.point_count())?;
        self.search_each(
            count as usize,
            || (),
            |(), nearest| {
                let id = nearest.of();
                let mut query = distance.query(id);
                (0..count)
                    .filter(|&other| other != id)
                    .try_for_each(|other| nearest.measure(&mut query, other).map(drop))
            },
        )
    }

    /// Runs `search` for every point, with scratch space from `init`.
    pub(crate) fn search_each<S: Send>(
        self,
        count: usize,
        init: impl Fn() -> S + Sync,
        search: impl Fn(&mut S, &mut Nearest) -> Result<(), Error> + Sync,
    ) -> Result<Graph, Error> {
        self.search_runs(count, init, |scratch, lists| {
            lists.iter_mut().try_for_each(|nearest| search(scratch, nearest))
        })
    }

    /// The same for a few points at a time, in waves between which progress is reported.
    pub(crate) fn search_runs<S: Send>(
        mut self,
        count: usize,
        init: impl Fn() -> S + Sync,
        search: impl Fn(&mut S, &mut [Nearest]) -> Result<(), Error> + Sync,
    ) -> Result<Graph, Error> {
        self.validate()?;
        let neighbors = self.neighbors;
        // Scratch space can be as large as the corpus, so runs hand it on.
        let spare = Mutex::new(Vec::new());
        let search_run = |start: usize| {
            let reused = spare.lock().ok().and_then(|mut spare| spare.pop());
            let mut scratch = reused.unwrap_or_else(&init);
            let ids = start as DocId..(start + RUN).min(count) as DocId;
            let mut lists: Vec<Nearest> = ids.map(|id| Nearest::for_point(id, neighbors)).collect();
            search(&mut scratch, &mut lists)?;
            let mut part = Graph::empty();
            lists.iter().for_each(|nearest| part.push(nearest.iter()));
            if let Ok(mut spare) = spare.lock() {
                spare.push(scratch);
            }
            Ok(part)
        };
        let mut wave = RUN * rayon::current_num_threads();
        let mut graph = Graph::empty();
        while graph.node_count() < count {
            let (start, began) = (graph.node_count(), Instant::now());
            let end = (start + wave).min(count);
            let parts: Vec<Result<Graph, Error>> =
                (start..end).into_par_iter().step_by(RUN).map(search_run).collect();
            for part in parts {
                graph.append(&part?);
            }
            self.report(end, count)?;
            if began.elapsed() < SHORTEST_WAVE {
                wave *= 2;
            }
        }
        Ok(graph)
    }

    pub(crate) fn report(&mut self, done: usize, total: usize) -> Result<(), Error> {
        match self.on_progress.as_mut().map(|callback| callback(Progress { done, total })) {
            Some(ControlFlow::Break(())) => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }
}

impl std::fmt::Debug for Knn<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Knn").field("neighbors", &self.neighbors).finish_non_exhaustive()
    }
}

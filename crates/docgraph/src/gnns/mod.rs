//! Approximate neighbours by walking the graph found so far: GNNS (Hajebi et al., 2011), and the
//! up-to-date graph of OLapDMM.

mod growing;
mod lists;
mod params;
mod walk;

pub use growing::{GnnsGraph, GrowingGraph};
pub use params::{Gnns, GnnsBuilder, Starts};

use crate::{Distance, Error, Graph, Knn};

/// Points searched for at once. Each batch profits from the edges of those before it.
const BATCH: usize = 1024;

impl Knn<'_> {
    /// An approximate graph of any distance, in time linear in the points: each is
    /// [visited](GrowingGraph::visit) `passes` times, in random order.
    ///
    /// One pass is enough for [`WordCosine`](crate::WordCosine), whose proposed starts are nearly
    /// right. A distance that proposes none needs three or more.
    ///
    /// # Errors
    /// If a setting is out of range, the distance breaks its contract, or the search is cancelled.
    pub fn approximate(
        mut self,
        distance: &impl Distance,
        gnns: Gnns,
        passes: usize,
    ) -> Result<Graph, Error> {
        crate::error::require_count("passes", passes)?;
        let mut graph = GnnsGraph::new(distance, self.neighbors, gnns)?;
        let count = distance.point_count();
        let mut done = 0;
        for pass in 0..passes as u64 {
            let order =
                tersely_numerics::permutation(count, tersely_numerics::hash(gnns.seed, pass));
            for batch in order.chunks(BATCH) {
                graph.visit(batch)?;
                done += batch.len();
                self.report(done, passes * count)?;
            }
        }
        Ok(graph.to_graph())
    }
}

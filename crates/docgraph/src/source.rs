//! Graphs on demand, for whichever documents a fit asks about.

use crate::{DocId, Documents, Error, Graph, GrowingGraph, Knn, Neighbors};

/// Builds the graph of any documents that it is given. A fit samples and reorders its input, so it
/// takes one of these where a ready graph would not do.
///
/// A closure is one, if its arguments have their types written out:
///
/// ```
/// use docgraph::{Corpus, DocId, Documents, FnDistance, GraphSource, Knn, Neighbors};
///
/// // Rows are near if they were written at about the same minute.
/// let minutes = [0.0_f32, 50.0, 3.0, 51.0];
/// let by_time = |_: &dyn Documents, rows: &[DocId], knn: Knn<'_>| {
///     let minute = |id: DocId| minutes[rows[id as usize] as usize];
///     knn.brute_force(&FnDistance::new(rows.len(), |a, b| Some((minute(a) - minute(b)).abs())))
/// };
///
/// let documents = Corpus::from_dense(ndarray::array![[1], [1], [1]].view())?;
/// let graph = by_time.graph(&documents, &[3, 2, 1], Knn::new(1))?;
/// assert_eq!(graph.neighbors(0), [2]);
/// # Ok::<(), docgraph::Error>(())
/// ```
pub trait GraphSource: Sync {
    /// A graph with a node for each of `documents`, in their order. `rows[i]` is the row that
    /// document `i` has in the caller's input. `knn` has the number of neighbours, and reports progress.
    ///
    /// # Errors
    /// Those of the search. A failure of your own is an [`Error::Custom`].
    fn graph(
        &self,
        documents: &dyn Documents,
        rows: &[DocId],
        knn: Knn<'_>,
    ) -> Result<Graph, Error>;

    /// Calls `fit` once, with the graph for an online fit. By default that is the whole
    /// [graph](Self::graph), built beforehand. Lend a [`GnnsGraph`](crate::GnnsGraph) instead to find
    /// neighbours batch by batch.
    ///
    /// # Errors
    /// As [`graph`](Self::graph).
    fn grow(
        &self,
        documents: &dyn Documents,
        rows: &[DocId],
        knn: Knn<'_>,
        fit: &mut dyn FnMut(&mut dyn GrowingGraph),
    ) -> Result<(), Error> {
        let mut graph = self.graph(documents, rows, knn)?;
        fit(&mut graph);
        Ok(())
    }
}

impl<F> GraphSource for F
where
    F: Fn(&dyn Documents, &[DocId], Knn<'_>) -> Result<Graph, Error> + Sync,
{
    fn graph(
        &self,
        documents: &dyn Documents,
        rows: &[DocId],
        knn: Knn<'_>,
    ) -> Result<Graph, Error> {
        self(documents, rows, knn)
    }
}

/// A whole graph has nothing left to find.
impl GrowingGraph for Graph {
    fn visit(&mut self, batch: &[DocId]) -> Result<(), Error> {
        let count = self.node_count();
        match batch.iter().find(|&&id| id as usize >= count) {
            Some(&node) => Err(Error::NodeOutOfRange { node, count }),
            None => Ok(()),
        }
    }
}

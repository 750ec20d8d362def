//! Some rows of a lesson, with their own graph and embeddings.

use docgraph::{Graph, Knn};
use ndarray::{Array2, Axis};
use tersely_corpus::{DocId, Documents};

use super::lesson::Lesson;
use crate::base::{Error, Monitor, Stage};
use crate::graph::{BuiltInGraph, Nearness};
use crate::settings::UpdateConfig;

impl Lesson<'_> {
    /// The embeddings of these `rows`, if there are any.
    pub(super) fn vectors_of(&self, rows: &[DocId]) -> Option<Array2<f32>> {
        let positions: Vec<usize> = rows.iter().map(|&row| row as usize).collect();
        self.bags.vectors().map(|vectors| vectors.select(Axis(0), &positions))
    }

    /// The graph of `documents`, which are these `rows`, if the model has one.
    pub(super) fn graph_of(
        &self,
        config: &UpdateConfig,
        documents: &dyn Documents,
        rows: &[DocId],
        monitor: &mut Monitor<'_>,
    ) -> Result<Option<Graph>, Error> {
        let Some(config) = &config.graph else { return Ok(None) };
        let built_in = BuiltInGraph { config, nearness: Nearness::of_update(self.bags.vectors()) };
        let source = self.source.unwrap_or(&built_in);

        monitor.enter(Stage::Graph);
        let knn = Knn::new(config.neighbors);
        let knn = knn.on_progress(|at| monitor.report(Stage::Graph, at.done, at.total));
        Ok(Some(source.graph(documents, rows, knn)?))
    }
}

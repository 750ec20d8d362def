//! Some rows of a corpus, ready to be counted.

use docgraph::{Graph, GraphSource, Knn, Neighbors};
use ndarray::Axis;
use serde::{Deserialize, Serialize};
use tersely_corpus::{Corpus, DocId, Documents, Subset, Trimmed};

use super::checks::{matrix, untaught_mixture};
use super::counts::Counts;
use crate::base::Error;
use crate::dataset::Batch;
use crate::graph::{BuiltInGraph, Nearness};
use crate::model::Model;

/// The distinct bags of words of some rows, with a graph of their own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Part {
    corpus: Corpus,
    graph: Option<Graph>,
    /// The bags' embeddings, row after row, if the model has stored vectors.
    vectors: Vec<f32>,
}

impl Part {
    /// Reads `batch` into the model's words. The part suits every model that is advanced from this one.
    ///
    /// # Errors
    /// As [`Model::predict_batch`], or if the model is sparse or needs an encoder.
    pub fn new(model: &Model, batch: &Batch<'_>) -> Result<Self, Error> {
        untaught_mixture(model)?;
        let bags = model.read(batch)?;
        let distinct = Subset::distinct(&bags.corpus);
        let trimmed = Trimmed::new(&distinct, None)?;
        let all = (0..distinct.document_count() as DocId).collect();
        let grouped = Subset::new(&trimmed, all)?.grouped()?;
        let corpus = grouped.to_corpus()?;

        let bag_rows: Vec<usize> =
            grouped.ids().iter().map(|&id| distinct.ids()[id as usize] as usize).collect();
        let mut vectors = Vec::new();
        if let Some(of_all_rows) = bags.vectors() {
            vectors.extend(of_all_rows.select(Axis(0), &bag_rows));
        }

        let Some(config) = &model.update.graph else {
            return Ok(Self { corpus, graph: None, vectors });
        };
        let rows: Vec<DocId> = bag_rows.iter().map(|&row| row as DocId).collect();
        let source = BuiltInGraph { config, nearness: Nearness::of_fit(None, bags.vectors()) };
        let graph = source.graph(&corpus, &rows, Knn::new(config.neighbors))?;
        Ok(Self { corpus, graph: Some(graph), vectors })
    }

    /// One [step of EM](dmm_cvb::Model::expected_counts) under `model`.
    ///
    /// # Errors
    /// If the model is sparse, needs an encoder, or has other words than the part.
    pub fn count(&self, model: &Model) -> Result<Counts, Error> {
        let smoothing = model.update.online_smoothing;
        let graph = self.graph.as_ref().map(|graph| (graph as &dyn Neighbors, smoothing));
        let own = &untaught_mixture(model)?.model;
        let counted = match own.centroids() {
            None => own.expected_counts(&self.corpus, graph)?,
            Some(centroids) => {
                let vectors = matrix(&self.vectors, self.corpus.document_count(), centroids)?;
                own.expected_counts_embedded(&self.corpus, vectors, graph)?
            }
        };
        Ok(Counts::of(&counted))
    }
}

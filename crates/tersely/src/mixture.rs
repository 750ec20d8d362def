//! Fitting the DMM family.

use crate::corpus::Documents;
use crate::graph::Metric;
use crate::progress::Monitor;
use crate::{Builder, Error, Method, Stage};

pub(crate) fn fit(
    settings: &Builder,
    method: Method,
    topics: usize,
    documents: &dyn Documents,
    metric: &Metric,
    monitor: &mut Monitor<'_>,
) -> Result<dmm_cvb::Fit, Error> {
    let graph = (method == Method::LapDmm)
        .then(|| monitor.stage(Stage::Graph, |tick| metric.graph(settings, documents, tick)));
    let graph = graph.transpose()?;
    monitor.stage(Stage::Fit, |tick| {
        let mut trainer = settings.dmm(topics)?.trainer(documents);
        if let Some(graph) = &graph {
            trainer = trainer.graph(graph, settings.smoothing()?);
        }
        Ok(trainer.on_progress(|progress| tick(progress.done, progress.total)).fit()?)
    })
}

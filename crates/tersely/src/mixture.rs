//! Fitting the DMM family.

use dmm_cvb::{Model, Report};
use tersely_numerics::permutation;

use crate::corpus::{Documents, Subset};
use crate::graph::Metric;
use crate::plan::{Plan, search};
use crate::progress::Monitor;
use crate::{Builder, Error, Method, Search, Stage};

/// The inputs of one fit.
pub(crate) struct Mixture<'a> {
    pub(crate) settings: &'a Builder,
    pub(crate) plan: Plan,
    pub(crate) metric: &'a Metric,
}

impl Mixture<'_> {
    /// Gives the model, and how its neighbours were found.
    pub(crate) fn fit(
        &self,
        documents: &dyn Documents,
        monitor: &mut Monitor<'_>,
    ) -> Result<(Model, Report, Option<Search>), Error> {
        let (search, (model, report)) = if self.plan.method == Method::OLapDmm {
            (Search::Approximate, self.online(documents, monitor)?)
        } else {
            let search = search(self.settings, documents.document_count());
            (search, self.batch(documents, search, Stage::Fit, monitor)?)
        };
        Ok((model, report, self.settings.has_graph().then_some(search)))
    }

    fn batch(
        &self,
        documents: &dyn Documents,
        search: Search,
        stage: Stage,
        monitor: &mut Monitor<'_>,
    ) -> Result<(Model, Report), Error> {
        let settings = self.settings;
        let graph = settings.has_graph().then(|| {
            monitor.stage(Stage::Graph, |tick| self.metric.graph(settings, documents, search, tick))
        });
        let graph = graph.transpose()?;
        monitor.stage(stage, |tick| {
            let mut trainer = settings.dmm(self.plan.topics)?.trainer(documents);
            if let Some(graph) = &graph {
                trainer = trainer.graph(graph, settings.smoothing(false)?);
            }
            let fit = trainer.on_progress(|progress| tick(progress.done, progress.total)).fit()?;
            let report = fit.report();
            Ok((fit.into_model(), report))
        })
    }

    fn online(
        &self,
        documents: &dyn Documents,
        monitor: &mut Monitor<'_>,
    ) -> Result<(Model, Report), Error> {
        let (settings, Plan { topics, sample, passes, .. }) = (self.settings, self.plan);
        let start = if sample == 0 || (settings.is_paper() && settings.sample.is_none()) {
            None
        } else {
            let mut ids = permutation(documents.document_count(), !settings.seed.unwrap_or(0));
            ids.truncate(sample);
            ids.shrink_to_fit();
            ids.sort_unstable();
            let search = search(settings, ids.len());
            Some(self.batch(&Subset::new(documents, ids)?, search, Stage::Start, monitor)?.0)
        };
        monitor.stage(Stage::Fit, |tick| {
            self.metric.with_growing_graph(settings, documents, |graph| {
                let mut trainer = settings.online(topics, passes)?.trainer(documents);
                if let Some(graph) = graph {
                    trainer = trainer.graph(graph, settings.smoothing(true)?);
                }
                if let Some(start) = &start {
                    trainer = trainer.start(start);
                }
                Ok(trainer.on_progress(|progress| tick(progress.done, progress.total)).fit()?)
            })
        })
    }
}

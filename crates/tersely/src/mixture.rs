//! Fitting the DMM family.

use dmm_cvb::{GrowingGraph, Model, Report};
use tersely_numerics::permutation;

use crate::corpus::{Documents, Subset};
use crate::graph::Metric;
use crate::plan::{Plan, search};
use crate::progress::{Monitor, Tick};
use crate::training::Trimmed;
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
        let documents = &Trimmed::new(documents, self.metric.most_words());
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

    /// A batch fit on a sample; OLapDMM from there; and, if that left texts unvisited, one pass over
    /// all of them without a graph.
    fn online(
        &self,
        documents: &dyn Documents,
        monitor: &mut Monitor<'_>,
    ) -> Result<(Model, Report), Error> {
        let (settings, Plan { topics, sample, passes, visited, .. }) = (self.settings, self.plan);
        let start = if sample == 0 || (settings.is_paper() && settings.sample.is_none()) {
            None
        } else {
            let sample = self.sample(documents, sample)?;
            Some(
                self.batch(
                    &sample,
                    search(settings, sample.document_count()),
                    Stage::Start,
                    monitor,
                )?
                .0,
            )
        };
        let online = settings.online(topics, passes)?;
        let run = |documents,
                   graph: Option<&mut dyn GrowingGraph>,
                   start: Option<&Model>,
                   tick: Tick<'_>| {
            let mut trainer = online.trainer(documents);
            if let Some(graph) = graph {
                trainer = trainer.graph(graph, settings.smoothing(true)?);
            }
            if let Some(start) = start {
                trainer = trainer.start(start);
            }
            Ok(trainer.on_progress(|progress| tick(progress.done, progress.total)).fit()?)
        };
        let part = (visited < documents.document_count())
            .then(|| self.sample(documents, visited))
            .transpose()?;
        let first = part.as_ref().map_or(documents, |part| part);
        let (model, report) = monitor.stage(Stage::Fit, |tick| {
            self.metric.with_growing_graph(settings, first, |graph| {
                run(first, graph, start.as_ref(), tick)
            })
        })?;
        if part.is_none() {
            return Ok((model, report));
        }
        monitor.stage(Stage::Fit, |tick| run(documents, None, Some(&model), tick))
    }

    fn sample<'d>(&self, documents: &'d dyn Documents, count: usize) -> Result<Subset<'d>, Error> {
        let mut ids = permutation(documents.document_count(), !self.settings.seed.unwrap_or(0));
        ids.truncate(count);
        ids.shrink_to_fit();
        ids.sort_unstable();
        Ok(Subset::new(documents, ids)?)
    }
}

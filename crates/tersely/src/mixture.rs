//! Fitting the DMM family.

use dmm_cvb::{Fit, GrowingGraph, Level, Model, MultiStart, Report};
use docgraph::Graph;
use tersely_numerics::permutation;

use crate::corpus::{Documents, Subset, WordId};
use crate::graph::Metric;
use crate::plan::{Plan, search};
use crate::progress::{Monitor, Tick};
use crate::training::Trimmed;
use crate::{Builder, Error, Method, Search, Stage};

/// The number of topics is chosen on this many texts, among at most this many topics.
const LEVEL_TEXTS: usize = 20_000;
const FINEST_LEVEL: usize = 250;

/// The inputs of one fit.
pub(crate) struct Mixture<'a> {
    settings: &'a Builder,
    metric: &'a Metric,
    documents: Trimmed<'a>,
    seeds: &'a [Vec<WordId>],
}

impl<'a> Mixture<'a> {
    pub(crate) fn new(
        settings: &'a Builder,
        metric: &'a Metric,
        documents: &'a dyn Documents,
        seeds: &'a [Vec<WordId>],
    ) -> Self {
        Self { settings, metric, documents: Trimmed::new(documents, metric.most_words()), seeds }
    }

    /// How well each number of topics suits a sample.
    pub(crate) fn levels(&self, monitor: &mut Monitor<'_>) -> Result<Vec<Level>, Error> {
        let sample = self.sample(LEVEL_TEXTS)?;
        let texts = sample.document_count();
        let (graph, finest) =
            (self.graph(&sample, monitor)?, (texts / 8).max(texts.min(6)).min(FINEST_LEVEL));
        monitor.stage(Stage::Levels, |tick| {
            let search = MultiStart::new(&sample, &graph, self.settings.smoothing(false)?)?;
            Ok(search
                .on_progress(|at| tick(at.done, at.total))
                .levels(&self.settings.dmm(finest)?)?)
        })
    }

    /// Gives the model, and how its neighbours were found.
    pub(crate) fn fit(
        &self,
        plan: Plan,
        monitor: &mut Monitor<'_>,
    ) -> Result<(Model, Report, Option<Search>), Error> {
        let (settings, texts) = (self.settings, self.documents.document_count());
        let is_online = plan.method == Method::OLapDmm;
        let is_sampled = if is_online {
            plan.sample > 0
        } else {
            settings.has_several_starts() && texts > plan.sample
        };
        let start = is_sampled.then(|| {
            self.batch(&self.sample(plan.sample)?, plan.topics, None, Stage::Start, monitor)
        });
        let start = start.transpose()?.map(Fit::into_model);
        if is_online {
            let (model, report) = self.online(plan, start, monitor)?;
            return Ok((model, report, settings.has_graph().then_some(Search::Approximate)));
        }
        let fit = self.batch(&self.documents, plan.topics, start, Stage::Fit, monitor)?;
        let report = fit.report();
        Ok((fit.into_model(), report, settings.has_graph().then(|| search(settings, texts))))
    }

    /// A batch fit from the labels of `start`, or else from the starts that the settings ask for.
    fn batch(
        &self,
        documents: &dyn Documents,
        topics: usize,
        start: Option<Model>,
        stage: Stage,
        monitor: &mut Monitor<'_>,
    ) -> Result<Fit, Error> {
        let (settings, dmm, smoothing) =
            (self.settings, self.settings.dmm(topics)?, self.settings.smoothing(false)?);
        let graph = settings.has_graph().then(|| self.graph(documents, monitor)).transpose()?;
        monitor.stage(stage, |tick| {
            let on_progress = |at: dmm_cvb::Progress| tick(at.done, at.total);
            if let Some(graph) =
                graph.as_ref().filter(|_| start.is_none() && settings.has_several_starts())
            {
                return Ok(MultiStart::new(documents, graph, smoothing)?
                    .seed_words(self.seeds)?
                    .on_progress(on_progress)
                    .fit(&dmm)?);
            }
            let labels = start.map(|model| model.predict(documents)).transpose()?;
            let labels: Option<Vec<usize>> =
                labels.map(|labels| labels.iter().map(|label| label.topic).collect());
            let mut trainer = dmm.trainer(documents).on_progress(on_progress);
            if let Some(graph) = &graph {
                trainer = trainer.graph(graph, smoothing);
            }
            if let Some(labels) = &labels {
                trainer = trainer.start(labels);
            }
            Ok(trainer.fit()?)
        })
    }

    /// OLapDMM; then, if that left texts unvisited, one pass over all of them without a graph.
    fn online(
        &self,
        plan: Plan,
        start: Option<Model>,
        monitor: &mut Monitor<'_>,
    ) -> Result<(Model, Report), Error> {
        let (settings, all): (_, &dyn Documents) = (self.settings, &self.documents);
        let online = settings.online(plan.topics, plan.passes)?;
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
            Ok(trainer.on_progress(|at| tick(at.done, at.total)).fit()?)
        };
        let part =
            (plan.visited < all.document_count()).then(|| self.sample(plan.visited)).transpose()?;
        let first = part.as_ref().map_or(all, |part| part);
        let (model, report) = monitor.stage(Stage::Fit, |tick| {
            self.metric.with_growing_graph(settings, first, |graph| {
                run(first, graph, start.as_ref(), tick)
            })
        })?;
        if part.is_none() {
            return Ok((model, report));
        }
        monitor.stage(Stage::Fit, |tick| run(all, None, Some(&model), tick))
    }

    fn graph(&self, documents: &dyn Documents, monitor: &mut Monitor<'_>) -> Result<Graph, Error> {
        let search = search(self.settings, documents.document_count());
        monitor
            .stage(Stage::Graph, |tick| self.metric.graph(self.settings, documents, search, tick))
    }

    fn sample(&self, count: usize) -> Result<Subset<'_>, Error> {
        let mut ids =
            permutation(self.documents.document_count(), !self.settings.seed.unwrap_or(0));
        ids.truncate(count);
        ids.shrink_to_fit();
        ids.sort_unstable();
        Ok(Subset::new(&self.documents, ids)?)
    }
}

//! Fitting the DMM family.

use std::cell::OnceCell;

use dmm_cvb::{Dmm, Embeddings, Fit, GrowingGraph, Level, Model, MultiStart, Report};
use docgraph::Graph;
use ndarray::{ArrayView2, Axis};
use tersely_numerics::permutation;

use crate::corpus::{DocId, Documents, Subset, WordId};
use crate::graph::Metric;
use crate::memory::Shape;
use crate::plan::Plan;
use crate::progress::{Monitor, Tick};
use crate::training::{Trimmed, grouped};
use crate::{Builder, Error, Method, Search, Stage};

/// The number of topics is chosen on this many texts, among at most this many topics.
const LEVEL_TEXTS: usize = 20_000;
const FINEST_LEVEL: usize = 250;

fn finest_level(texts: usize) -> usize {
    (texts / 8).max(texts.min(6)).min(FINEST_LEVEL)
}

/// The inputs of one fit.
pub(crate) struct Mixture<'a> {
    settings: &'a Builder,
    metric: &'a Metric,
    documents: Trimmed<'a>,
    /// The row of each document.
    rows: &'a [DocId],
    /// The embedding of each row.
    vectors: Option<ArrayView2<'a, f32>>,
    seeds: &'a [Vec<WordId>],
}

/// All the documents, or a sample of them.
pub(crate) struct Part<'a> {
    documents: Box<dyn Documents + 'a>,
    embeddings: Option<Embeddings>,
    graph: OnceCell<Graph>,
}

impl<'a> Part<'a> {
    fn new(embeddings: Option<Embeddings>, documents: impl Documents + 'a) -> Self {
        Self { documents: Box::new(documents), embeddings, graph: OnceCell::new() }
    }

    fn documents(&self) -> &dyn Documents {
        &*self.documents
    }

    fn vectors(&self) -> Option<ArrayView2<'_, f32>> {
        self.embeddings.as_ref().map(Embeddings::view)
    }
}

impl<'a> Mixture<'a> {
    pub(crate) fn new(
        settings: &'a Builder,
        metric: &'a Metric,
        distinct: &'a Subset<'a>,
        vectors: Option<ArrayView2<'a, f32>>,
        seeds: &'a [Vec<WordId>],
    ) -> Self {
        Self {
            settings,
            metric,
            documents: Trimmed::new(distinct, metric.most_words()),
            rows: distinct.ids(),
            vectors,
            seeds,
        }
    }

    /// The documents on which to choose the number of topics.
    pub(crate) fn level_sample(&self) -> Result<Part<'_>, Error> {
        self.part(LEVEL_TEXTS)
    }

    /// The memory that choosing the number of topics needs. Two rough fits run at once.
    pub(crate) fn level_bytes(shape: Shape) -> u64 {
        let texts = LEVEL_TEXTS.min(shape.texts as usize);
        Shape { topics: 2 * finest_level(texts) as u64, ..shape }.sample_bytes(texts)
    }

    /// How well each number of topics suits `part`.
    pub(crate) fn levels(
        &self,
        part: &Part<'_>,
        monitor: &mut Monitor<'_>,
    ) -> Result<Vec<Level>, Error> {
        let (graph, texts) = (self.graph(part, monitor)?, part.documents().document_count());
        let finest = finest_level(texts);
        let dmm = if texts < self.rows.len() {
            self.dmm(part, finest)?
        } else {
            self.settings.dmm(finest)?
        };
        monitor.stage(Stage::Levels, |tick| Ok(self.starts(part, graph, tick)?.levels(&dmm)?))
    }

    /// Gives the model, and how its neighbours were found. A part that is `ready` is not made again.
    pub(crate) fn fit<'s>(
        &'s self,
        plan: Plan,
        mut ready: Option<Part<'s>>,
        monitor: &mut Monitor<'_>,
    ) -> Result<(Model, Report, Option<Search>), Error> {
        let mut part_of = |count: usize| {
            let ready = ready.take().filter(|part| part.documents().document_count() == count);
            ready.map_or_else(|| self.part(count), Ok)
        };
        let (settings, texts) = (self.settings, self.rows.len());
        let is_online = plan.method == Method::OLapDmm;
        let is_sampled = if is_online {
            plan.sample > 0
        } else {
            settings.has_several_starts() && texts > plan.sample
        };
        let mut start = None;
        if is_sampled {
            let part = part_of(plan.sample)?;
            let dmm = self.dmm(&part, plan.topics)?;
            start = Some((dmm, self.batch(&part, dmm, None, Stage::Start, monitor)?.into_model()));
        }
        let (dmm, start) = start.unzip();
        if is_online {
            let (model, report) = self.online(plan, start, monitor)?;
            return Ok((model, report, settings.has_graph().then_some(Search::Approximate)));
        }
        let part = part_of(texts)?;
        let dmm = dmm.map_or_else(|| self.dmm(&part, plan.topics), Ok)?;
        let fit = self.batch(&part, dmm, start, Stage::Fit, monitor)?;
        let report = fit.report();
        Ok((fit.into_model(), report, settings.has_graph().then(|| settings.graph_config().search(texts))))
    }

    fn dmm(&self, part: &Part<'_>, topics: usize) -> Result<Dmm, Error> {
        let documents = part.documents();
        let tokens: u64 = (0..documents.document_count() as DocId)
            .map(|id| documents.document(id).token_count())
            .sum();
        self.settings
            .for_counts(topics, tokens as f64, documents.vocabulary_size(), self.rows.len())
            .dmm(topics)
    }

    /// A batch fit from the labels of `start`, or else from the starts that the settings ask for.
    fn batch(
        &self,
        part: &Part<'_>,
        dmm: Dmm,
        start: Option<Model>,
        stage: Stage,
        monitor: &mut Monitor<'_>,
    ) -> Result<Fit, Error> {
        let settings = self.settings;
        let graph = settings.has_graph().then(|| self.graph(part, monitor)).transpose()?;
        monitor.stage(stage, |tick| {
            if let Some(graph) = graph.filter(|_| start.is_none() && settings.has_several_starts())
            {
                return Ok(self.starts(part, graph, tick)?.seed_words(self.seeds).fit(&dmm)?);
            }
            let labels = start.map(|model| model.predict(part.documents())).transpose()?;
            let labels: Option<Vec<usize>> =
                labels.map(|labels| labels.iter().map(|label| label.topic).collect());
            let mut trainer =
                dmm.trainer(part.documents()).on_progress(|at| tick(at.done, at.total));
            if let Some(graph) = graph {
                trainer = trainer.graph(graph, settings.smoothing(false)?);
            }
            if let Some(embeddings) = &part.embeddings {
                trainer = trainer.embeddings(embeddings);
            }
            if let Some(labels) = &labels {
                trainer = trainer.start(labels);
            }
            Ok(trainer.fit()?)
        })
    }

    fn starts<'b>(
        &self,
        part: &'b Part<'_>,
        graph: &'b Graph,
        tick: Tick<'b>,
    ) -> Result<MultiStart<'b>, Error> {
        let starts = MultiStart::new(part.documents(), graph, self.settings.smoothing(false)?)
            .on_progress(|at| tick(at.done, at.total));
        Ok(match &part.embeddings {
            Some(embeddings) => starts.embeddings(embeddings),
            None => starts,
        })
    }

    /// OLapDMM; then, if that left texts unvisited, one pass over all of them without a graph.
    fn online(
        &self,
        plan: Plan,
        start: Option<Model>,
        monitor: &mut Monitor<'_>,
    ) -> Result<(Model, Report), Error> {
        let (settings, part) = (self.settings, self.visited(plan.visited)?);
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
            let fit = trainer.on_progress(|at| tick(at.done, at.total)).fit()?;
            Ok((fit.report(), fit.into_model()))
        };
        let (mut report, mut model) = monitor.stage(Stage::Fit, |tick| {
            self.metric.with_growing_graph(settings, part.documents(), part.vectors(), |graph| {
                run(part.documents(), graph, start.as_ref(), tick)
            })
        })?;
        if plan.visited < self.rows.len() {
            (report, model) =
                monitor.stage(Stage::Fit, |tick| run(&self.documents, None, Some(&model), tick))?;
        }
        if let Some(embeddings) = &part.embeddings {
            model = model.fit_centroids(part.documents(), embeddings)?;
        }
        Ok((model, report))
    }

    fn graph<'p>(&self, part: &'p Part<'_>, monitor: &mut Monitor<'_>) -> Result<&'p Graph, Error> {
        if let Some(graph) = part.graph.get() {
            return Ok(graph);
        }
        let config = self.settings.graph_config();
        let search = config.search(part.documents().document_count());
        let graph = monitor.stage(Stage::Graph, |tick| {
            self.metric.graph(&config, part.documents(), part.vectors(), search, tick)
        })?;
        Ok(part.graph.get_or_init(|| graph))
    }

    /// At most `count` documents, for a batch fit.
    fn part(&self, count: usize) -> Result<Part<'_>, Error> {
        let (ids, corpus) = grouped(&self.documents, self.sample(count))?;
        Ok(Part::new(self.embeddings(&ids)?, corpus))
    }

    /// The same for an online fit, which visits them at random and so gains nothing from a copy.
    fn visited(&self, count: usize) -> Result<Part<'_>, Error> {
        let sample = Subset::new(&self.documents, self.sample(count))?;
        Ok(Part::new(self.embeddings(sample.ids())?, sample))
    }

    fn sample(&self, count: usize) -> Vec<DocId> {
        if count >= self.rows.len() {
            return (0..self.rows.len() as DocId).collect();
        }
        let mut ids = permutation(self.rows.len(), !self.settings.seed.unwrap_or(0));
        ids.truncate(count);
        ids.shrink_to_fit();
        ids.sort_unstable();
        ids
    }

    fn embeddings(&self, ids: &[DocId]) -> Result<Option<Embeddings>, Error> {
        let Some(vectors) = self.vectors else { return Ok(None) };
        let rows: Vec<usize> = ids.iter().map(|&id| self.rows[id as usize] as usize).collect();
        Ok(Some(Embeddings::new(
            vectors.select(Axis(0), &rows).view(),
            self.settings.embedding_weight(),
        )?))
    }
}

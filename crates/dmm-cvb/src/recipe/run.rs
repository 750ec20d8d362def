//! The fits that a recipe is made of, in their order.

use std::cell::RefCell;
use std::ops::ControlFlow;

use docgraph::Knn;

use super::fit::RecipeFit;
use super::memory::Size;
use super::params::{Mode, Recipe};
use super::plan::{
    FINEST_LEVEL, LEVEL_TEXTS, MOST_BATCH_TEXTS, Plan, Rest, require_memory_for_levels,
};
use super::step::Step;
use super::texts::{Sample, Texts};
use crate::mending::{Mending, is_surely_filled};
use crate::search::Survey;
use crate::{Dmm, DocId, Error, Fit, Graph, GraphSource, Level, Model, MultiStart, Progress};

/// Levels are compared under one β, whatever that of the fit.
const LEVEL_BETA: f64 = 0.1;

pub(super) type OnStep<'a> = Box<dyn FnMut(Step, Progress) -> ControlFlow<()> + 'a>;

/// Checked input, and the caller's callback.
pub(super) struct Run<'a> {
    pub(super) recipe: &'a Recipe,
    pub(super) texts: &'a Texts<'a>,
    pub(super) source: Option<&'a dyn GraphSource>,
    /// Shared, as an online fit and its graph both report to it.
    pub(super) on_progress: RefCell<OnStep<'a>>,
}

/// A model of a sample, with the settings that it was fitted with.
struct Start {
    dmm: Dmm,
    model: Model,
}

impl<'a> Run<'a> {
    pub(super) fn fit(&self, size: Size, max_memory: u64) -> Result<RecipeFit, Error> {
        // The sample of the levels has its graph, so a later fit of the same size takes it over.
        let mut spare = None;
        let mut survey = Survey::default();
        if self.recipe.chosen.topics.is_none() {
            require_memory_for_levels(size, max_memory)?;
            let sample = self.texts.for_batch(LEVEL_TEXTS)?;
            survey = self.survey(&sample)?;
            spare = Some(sample);
        }
        let Survey { levels, islands } = survey;
        let plan = Plan::new(self.recipe, size, self.topic_count(&levels)?, max_memory)?;

        let mut draw = |count: usize| -> Result<Sample<'a>, Error> {
            Ok(self.reuse_or_draw(spare.take(), count)?.weighed_for(self.recipe, plan.topics))
        };
        let start = plan.sample.map(|count| self.start_on(&draw(count)?, size, plan, None));
        let start = start.transpose()?;
        let (report, model) = match plan.rest {
            Rest::Batch => {
                let all = draw(self.texts.count())?;
                let (dmm, earlier) = self.next_from(start, plan, &all)?;
                let fit = self.fit_batch(Step::Fit, size, &all, dmm, earlier)?;
                (fit.report(), self.mend_batch(fit, &all, &islands)?)
            }
            Rest::Online { visited } => {
                drop(spare);
                let visited = self.texts.for_online(visited)?;
                let start = start.map(|start| start.model);
                let (report, model) = self.visit(plan, &visited, start.as_ref())?;
                (report, self.mend(model, &visited, &islands)?)
            }
            Rest::LargestBatch => {
                let mut largest = draw(MOST_BATCH_TEXTS)?;
                let start = self.start_on(&largest, size, plan, start)?;
                // Its graph is needed no more, and the pass can use the memory.
                drop(largest.graph.take());
                let (report, model) = self.take_in_others(&start.model, &largest)?;
                (report, self.mend(model, &largest, &islands)?)
            }
        };
        Ok(RecipeFit {
            model,
            report,
            mode: plan.mode(),
            levels,
            correction: None,
            disputed: Vec::new(),
        })
    }

    /// A batch fit of `sample` for others to go on from. It may itself go on from an `earlier` one.
    fn start_on(
        &self,
        sample: &Sample<'_>,
        size: Size,
        plan: Plan,
        earlier: Option<Start>,
    ) -> Result<Start, Error> {
        let (dmm, earlier) = self.next_from(earlier, plan, sample)?;
        let fit = match self.graph_of(sample)? {
            Some(graph) if plan.has_random_starts => {
                self.begin(Step::Start)?;
                let starts = self.starts(Step::Start, sample, graph)?.at_random();
                starts.guidance(self.texts.seeds.clone()).fit(&dmm)?
            }
            _ => self.fit_batch(Step::Start, size, sample, dmm, earlier)?,
        };
        Ok(Start { dmm, model: fit.into_model() })
    }

    /// How well each number of topics suits `sample`. The islands hold input rows.
    fn survey(&self, sample: &Sample<'_>) -> Result<Survey, Error> {
        let Some(graph) = self.graph_of(sample)? else { return Ok(Survey::default()) };
        self.begin(Step::Levels)?;
        let starts = self.starts(Step::Levels, sample, graph)?;
        let mut survey = starts.survey(FINEST_LEVEL, LEVEL_BETA)?;
        for text in survey.islands.iter_mut().flatten() {
            *text = sample.rows[*text as usize];
        }
        Ok(survey)
    }

    /// [`mend`](Self::mend), unless the fit of `sample` shows that there is nothing to do.
    fn mend_batch(
        &self,
        fit: Fit,
        sample: &Sample<'_>,
        islands: &[Vec<DocId>],
    ) -> Result<Model, Error> {
        let is_done = self.recipe.chosen.topics.is_some()
            && is_surely_filled(&fit, sample.documents(), sample.embeddings.as_ref());
        let model = fit.into_model();
        if is_done { Ok(model) } else { self.mend(model, sample, islands) }
    }

    /// Gives each empty topic some texts of `sample`. If the number of topics is free, small themes get their own.
    /// The `islands` hold input rows.
    fn mend(
        &self,
        model: Model,
        sample: &Sample<'_>,
        islands: &[Vec<DocId>],
    ) -> Result<Model, Error> {
        if self.recipe.is_paper() {
            return Ok(model);
        }
        let embeddings = sample.embeddings.as_ref();
        let mut mending =
            Mending::new(model, sample.documents(), embeddings, self.texts.seeds.topic_count());
        mending.fill(self.recipe.chosen.beta.is_none())?;
        if self.recipe.chosen.topics.is_none() {
            mending.open_small_themes(&sample.ids_of(islands))?;
            mending.drop_tiny()?;
        }
        Ok(mending.into_model())
    }

    fn topic_count(&self, levels: &[Level]) -> Result<usize, Error> {
        let best = Level::best(levels).map_or(1, |level| level.topics);
        let seeded = self.texts.seeds.topic_count();
        let topics = self.recipe.chosen.topics.unwrap_or(best.max(seeded));
        let texts = self.texts.count();
        if texts < topics { Err(Error::TooFewTexts { topics, texts }) } else { Ok(topics) }
    }

    fn reuse_or_draw(&self, spare: Option<Sample<'a>>, count: usize) -> Result<Sample<'a>, Error> {
        let count = count.min(self.texts.count());
        match spare.filter(|sample| sample.rows.len() == count) {
            Some(sample) => Ok(sample),
            None => self.texts.for_batch(count),
        }
    }

    pub(super) fn dmm_for(&self, topics: usize, sample: &Sample<'_>) -> Result<Dmm, Error> {
        self.recipe.dmm_for(topics, sample.documents(), self.texts.count())
    }

    /// The settings for a batch fit of `sample`, and the model that it starts from, if any.
    fn next_from(
        &self,
        start: Option<Start>,
        plan: Plan,
        sample: &Sample<'_>,
    ) -> Result<(Dmm, Option<Model>), Error> {
        Ok(match start {
            Some(Start { dmm, model }) => (dmm, Some(model)),
            None => (self.dmm_for(plan.topics, sample)?, None),
        })
    }

    /// A batch fit from the labels of `start`, or else from several starts, or else from a random one.
    fn fit_batch(
        &self,
        step: Step,
        size: Size,
        sample: &Sample<'_>,
        dmm: Dmm,
        start: Option<Model>,
    ) -> Result<Fit, Error> {
        let (graph, texts) = (self.graph_of(sample)?, sample.rows.len());
        self.begin(step)?;
        if let Some(graph) = graph
            && start.is_none()
            && !self.recipe.is_paper()
        {
            let is_by_words = sample.embeddings.is_none();
            let dmm = if is_by_words { self.recipe.after_coarse_start(dmm, texts) } else { dmm };
            return self.starts(step, sample, graph)?.guidance(self.texts.seeds.clone()).fit(&dmm);
        }

        let is_continued = start.is_some() && graph.is_some();
        let dmm = if is_continued { self.recipe.after_sample(dmm, texts) } else { dmm };
        let labels = start.map(|model| model.topics_of(sample.documents(), None));
        let mut trainer = dmm.trainer(sample.documents());
        if let Some(graph) = graph {
            trainer = trainer.graph(graph, self.recipe.smoothing(Mode::Batch)?);
        }
        if let Some(embeddings) = &sample.embeddings {
            trainer = trainer.embeddings(embeddings);
        }
        if let Some(labels) = &labels {
            trainer = trainer.start(labels).sparse(size.is_sparse(texts, dmm.topics));
        }
        trainer.on_progress(|progress| self.report(step, progress)).fit()
    }

    fn starts<'s>(
        &'s self,
        step: Step,
        sample: &'s Sample<'_>,
        graph: &'s Graph,
    ) -> Result<MultiStart<'s>, Error> {
        let smoothing = self.recipe.smoothing(Mode::Batch)?;
        let mut starts = MultiStart::new(sample.documents(), graph, smoothing);
        if let Some(embeddings) = &sample.embeddings {
            starts = starts.embeddings(embeddings);
        }
        Ok(starts.on_progress(move |progress| self.report(step, progress)))
    }

    /// The graph of `sample`, if the fit has a source of graphs.
    pub(super) fn graph_of<'s>(&self, sample: &'s Sample<'_>) -> Result<Option<&'s Graph>, Error> {
        if let Some(source) = self.source
            && sample.graph.get().is_none()
        {
            self.begin(Step::Graph)?;
            let graph = source.graph(sample.documents(), &sample.rows, self.knn())?;
            sample.graph.get_or_init(|| graph);
        }
        Ok(sample.graph.get())
    }

    pub(super) fn knn(&self) -> Knn<'_> {
        Knn::new(self.recipe.neighbor_count()).on_progress(|search| {
            self.report(Step::Graph, Progress { done: search.done, total: search.total })
        })
    }

    pub(super) fn begin(&self, step: Step) -> Result<(), Error> {
        let flow = self.report(step, Progress { done: 0, total: 1 });
        flow.continue_value().ok_or(Error::Cancelled)
    }

    pub(super) fn report(&self, step: Step, progress: Progress) -> ControlFlow<()> {
        let mut callback = self.on_progress.borrow_mut();
        callback(step, progress)
    }
}

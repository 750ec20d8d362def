//! The online part of a recipe.

use super::params::Mode;
use super::plan::Plan;
use super::run::Run;
use super::step::Step;
use super::texts::Sample;
use crate::{Documents, Error, GraphSource, GrowingGraph, Model, Online, OnlineFit, Report};

impl Run<'_> {
    /// OLapDMM; then, if that left texts unvisited, passes over all of them without a graph.
    pub(super) fn visit(
        &self,
        plan: Plan,
        visited: &Sample<'_>,
        start: Option<&Model>,
    ) -> Result<(Report, Model), Error> {
        self.begin(Step::Fit)?;
        let mut fit = match self.source {
            Some(source) => self.fit_over_growing_graph(plan, visited, source, start)?,
            None => self.fit_online(plan, visited.documents(), None, start)?,
        };
        if visited.rows.len() < self.texts.count() {
            fit = self.fit_online(plan, &self.texts.documents, None, Some(fit.model()))?;
        }
        let OnlineFit { mut model, report } = fit;
        if let Some(embeddings) = &visited.embeddings {
            model = model.fit_centroids(visited.documents(), embeddings)?;
        }
        Ok((report, model))
    }

    /// One pass without a graph, over the texts beyond the `sample` that `start` was fitted to.
    pub(super) fn take_in_others(
        &self,
        start: &Model,
        sample: &Sample<'_>,
    ) -> Result<(Report, Model), Error> {
        self.begin(Step::Fit)?;
        let online = Online { priors: start.priors, ..self.recipe.online(start.topic_count(), 1)? };
        let trainer =
            online.trainer(&self.texts.documents).start(start).visiting(self.texts.beyond(sample));
        let OnlineFit { model, report } =
            trainer.on_progress(|progress| self.report(Step::Fit, progress)).fit()?;
        Ok((report, model))
    }

    fn fit_over_growing_graph(
        &self,
        plan: Plan,
        sample: &Sample<'_>,
        source: &dyn GraphSource,
        start: Option<&Model>,
    ) -> Result<OnlineFit, Error> {
        let documents = sample.documents();
        let mut outcome =
            Err(Error::Unsupported { what: "an online fit", needs: "its source to lend a graph" });
        source.grow(documents, &sample.rows, self.knn(), &mut |graph| {
            outcome = self.fit_online(plan, documents, Some(graph), start);
        })?;
        outcome
    }

    fn fit_online(
        &self,
        plan: Plan,
        documents: &dyn Documents,
        graph: Option<&mut dyn GrowingGraph>,
        start: Option<&Model>,
    ) -> Result<OnlineFit, Error> {
        let passes = self.recipe.passes(self.texts.count());
        let mut trainer = self.recipe.online(plan.topics, passes)?.trainer(documents);
        if let Some(graph) = graph {
            trainer = trainer.graph(graph, self.recipe.smoothing(Mode::Online)?);
        }
        if let Some(start) = start {
            trainer = trainer.start(start);
        }
        trainer.on_progress(|progress| self.report(Step::Fit, progress)).fit()
    }
}

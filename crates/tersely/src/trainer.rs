//! The pipeline: rows, bags of words, a model, labels.

use std::ops::ControlFlow;

use crate::corpus::text::WordTokenizer;
use crate::corpus::{CorpusBuilder, Documents, Subset};
use crate::describe::{Profile, describe, examples};
use crate::engine::{Engine, Numbered};
use crate::graph::Metric;
use crate::lexicon::{Lexicon, check_lengths};
use crate::memory::Shape;
use crate::mixture::Mixture;
use crate::plan::Plan;
use crate::progress::{Monitor, proceed};
use crate::{Builder, Error, Fit, Model, Notice, Progress, Stage, Summary, seeds};

/// One fit, taking its texts batch by batch. Only their word counts are kept.
#[must_use]
pub struct Trainer<'a> {
    settings: &'a Builder,
    counted: CorpusBuilder,
    monitor: Monitor<'a>,
}

impl<'a> Trainer<'a> {
    pub(crate) fn new(settings: &'a Builder) -> Self {
        Self { settings, counted: CorpusBuilder::new(), monitor: Monitor::new() }
    }

    /// Calls `callback` on this thread as the fit goes on. Breaking cancels it.
    pub fn on_progress(mut self, callback: impl FnMut(Progress) -> ControlFlow<()> + 'a) -> Self {
        self.monitor.on_progress = Box::new(callback);
        self
    }

    /// Adds a row for each text.
    ///
    /// # Errors
    /// If a text is longer than 16 MiB, or there are more than 2³² − 1 rows or words.
    pub fn add_texts(&mut self, texts: &[impl AsRef<str> + Sync]) -> Result<(), Error> {
        check_lengths(texts, self.counted.corpus().document_count())?;
        self.monitor
            .stage(Stage::Words, |_| Ok(self.counted.add_texts(texts, &WordTokenizer::new())?))
    }

    /// Finds the topics of the rows, and labels them.
    ///
    /// The model learns from one copy of each bag of words, so that a message sent a thousand times
    /// cannot crowd out the rest. Every copy is labelled, and counts towards its topic's size.
    ///
    /// # Errors
    /// If no row has a word, there are fewer distinct texts than topics, the fit would need
    /// too much memory, or it is cancelled.
    pub fn fit(self) -> Result<Fit, Error> {
        let Self { settings, counted, mut monitor } = self;
        if counted.corpus().document_count() == 0 {
            return Err(Error::NoRows);
        }
        let named = settings.keep.iter().chain(&settings.ignore);
        let absent = named.filter(|word| counted.vocabulary().id(word).is_none());
        let mut notices: Vec<_> =
            absent.map(|word| Notice::WordNotFound { word: word.clone() }).collect();

        let (lexicon, bags) = monitor.stage(Stage::Words, |_| Lexicon::learn(counted, settings))?;
        let distinct = monitor.stage(Stage::Words, |_| Ok(Subset::distinct(&bags.corpus)))?;
        let texts = distinct.document_count();
        if texts == 0 {
            return Err(Error::NoWords);
        }
        let metric = Metric::load(settings, &lexicon.vocabulary, &distinct, &mut notices)?;
        let seeds = seeds::resolve(&settings.seeds, &lexicon.vocabulary, &mut notices)?;
        let mixture = Mixture::new(settings, &metric, &distinct, &seeds);
        let levels =
            if settings.topics.is_none() { mixture.levels(&mut monitor)? } else { Vec::new() };
        let best = levels.iter().rev().max_by(|a, b| a.modularity.total_cmp(&b.modularity));
        let asked =
            settings.topics.unwrap_or(best.map_or(1, |level| level.topics).max(seeds.len()));
        if texts < asked {
            return Err(Error::TooFewTexts { topics: asked, texts });
        }

        let plan = Plan::new(
            settings,
            Shape::new(bags.has_words.len(), &distinct, asked, metric.bytes()),
        )?;
        let (mut engine, iterations, converged, search) = if plan.method.is_sparse() {
            let bstc = settings.bstc(asked)?;
            let fit = monitor.stage(Stage::Fit, |tick| {
                Ok(bstc.fit_with_progress(&distinct, |at| tick(at.done, at.total))?)
            })?;
            let report = fit.report();
            (Engine::sparse(fit.into_model()), report.iterations, report.converged, None)
        } else {
            let (model, report, search) = mixture.fit(plan, &mut monitor)?;
            (
                Engine::Mixture(model),
                report.iterations,
                report.stop == dmm_cvb::Stop::Converged,
                search,
            )
        };

        let (model, assignments, examples) = monitor.stage(Stage::Label, |tick| {
            proceed(tick(0, 2))?;
            let Numbered { assignments, sizes, origins } = engine.number_by_size(&bags)?;
            proceed(tick(1, 2))?;
            let profiles = Profile::all(engine.word_weights().view());
            let examples = examples(&profiles, &distinct, &assignments, |id| id.0 as usize);
            let mut topics = describe(&profiles, &sizes, &distinct, &lexicon.vocabulary)?;
            for (topic, origin) in topics.iter_mut().zip(origins) {
                settings
                    .seeds
                    .get(origin)
                    .into_iter()
                    .for_each(|seed| topic.name.clone_from(&seed.name));
            }
            Ok((Model { method: plan.method, topics, lexicon, engine }, assignments, examples))
        })?;
        notices.extend(Notice::unplaced(&assignments).into_iter().chain(Notice::balance(
            &model,
            asked,
            settings.topics.is_some(),
        )));
        let summary = Summary {
            distinct_texts: texts,
            levels,
            search,
            vector_coverage: metric.coverage(),
            iterations,
            converged,
            durations: monitor.durations,
        };
        Ok(Fit { model, assignments, examples, notices, summary })
    }
}

impl std::fmt::Debug for Trainer<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let rows = self.counted.corpus().document_count();
        f.debug_struct("Trainer").field("rows", &rows).finish_non_exhaustive()
    }
}

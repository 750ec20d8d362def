//! Learning topics from nothing but the settings.

use std::ops::ControlFlow;

use bstc::Bstc;
use dmm_cvb::{Guidance, Mode, Step};
use docgraph::GraphSource;
use tersely_corpus::Documents;

use super::engine::Engine;
use super::lesson::{Learned, Lesson, Pin};
use super::memory::Budget;
use super::mixture::Mixture;
use super::summary::Summary;
use crate::base::{Error, Method, Monitor, Notice, Stage};
use crate::dataset::Lexicon;
use crate::graph::{BuiltInGraph, Movers, Nearness};
use crate::settings::{Config, Search, SeedTopic};

/// Fits the method that `config` asks for, or that suits the size of the lesson. Only a mixture takes `pins`.
pub(crate) fn first_fit(
    config: &Config,
    lesson: Lesson<'_>,
    pins: &[Pin],
    notices: &mut Vec<Notice>,
    monitor: &mut Monitor<'_>,
) -> Result<Learned, Error> {
    match config.sparse.zip(config.method) {
        Some((bstc, method)) => {
            let budget = Budget::new(config.memory_limit(), lesson, 0);
            fit_sparse(bstc, method, budget, lesson, monitor)
        }
        None => fit_mixture(config, lesson, pins, notices, monitor),
    }
}

fn fit_sparse(
    bstc: Bstc,
    method: Method,
    budget: Budget,
    lesson: Lesson<'_>,
    monitor: &mut Monitor<'_>,
) -> Result<Learned, Error> {
    let (topics, texts) = (bstc.topic_count(), lesson.distinct.document_count());
    if texts < topics {
        return Err(Error::TooFewTexts { topics, texts });
    }
    budget.require_for_sparse(topics)?;

    monitor.enter(Stage::Fit);
    let trainer = bstc.trainer(lesson.distinct);
    let fit = trainer.on_progress(|at| monitor.report(Stage::Fit, at.done, at.total)).fit()?;
    let summary = Summary {
        iterations: fit.report().iterations,
        converged: fit.report().converged,
        ..Summary::new(texts)
    };
    Ok(Learned { method, engine: Engine::sparse(fit.into_model()), summary, disputed: Vec::new() })
}

fn fit_mixture(
    config: &Config,
    lesson: Lesson<'_>,
    pins: &[Pin],
    notices: &mut Vec<Notice>,
    monitor: &mut Monitor<'_>,
) -> Result<Learned, Error> {
    let Lesson { lexicon, bags, distinct, source: own_source } = lesson;
    let load = |wmd| Movers::load(wmd, &lexicon.vocabulary, distinct, notices);
    let movers = config.wmd.as_ref().map(load).transpose()?;
    let mut guidance = guidance(&config.seeds, lexicon, notices)?;
    for &(row, topic) in pins {
        guidance = guidance.pin(row, topic);
    }
    let word_vector_bytes = movers.as_ref().map_or(0, |movers| movers.bytes);
    let budget = Budget::new(config.memory_limit(), lesson, word_vector_bytes);

    let nearness = Nearness::of_fit(movers.as_ref(), bags.vectors());
    let graph_config = config.update.graph.as_ref().filter(|_| own_source.is_none());
    let built_in = graph_config.map(|config| BuiltInGraph { config, nearness });
    let built_in_source = built_in.as_ref().map(|source| source as &dyn GraphSource);

    let mut trainer = config.recipe.trainer(&bags.corpus);
    trainer = trainer.rows(distinct.ids()).guidance(&guidance).max_memory(budget.left());
    if let Some(source) = own_source.or(built_in_source) {
        trainer = trainer.graph(source);
    }
    if let Some(vectors) = bags.vectors() {
        trainer = trainer.raw_embeddings(vectors);
    }
    if movers.is_some() {
        trainer = trainer.most_words(Movers::MOST_WORDS);
    }
    let trainer = trainer.on_progress(|step, at| follow(monitor, step, at));
    let fit = trainer.fit().map_err(|error| budget.explain(error))?;

    let texts = distinct.document_count();
    let (method, search) = match fit.mode() {
        Mode::Batch => (Method::LapDmm, built_in.as_ref().map(|graph| graph.search(texts))),
        _ => (Method::OLapDmm, graph_config.map(|_| Search::Approximate)),
    };
    let summary = Summary {
        levels: fit.levels().to_vec(),
        search,
        vector_coverage: movers.as_ref().map(|movers| movers.coverage),
        iterations: fit.report().iterations,
        converged: fit.report().converged,
        ..Summary::new(texts)
    };
    let method = config.method.unwrap_or(method);
    let correction = fit.correction().cloned();
    let disputed = fit.disputed().to_vec();
    let mut mixture = Mixture::new(fit.into_model());
    mixture.correction = correction;
    Ok(Learned { method, engine: Engine::Mixture(mixture), summary, disputed })
}

/// Times a recipe's steps, and passes on their progress.
fn follow(monitor: &mut Monitor<'_>, step: Step, at: dmm_cvb::Progress) -> ControlFlow<()> {
    let stage = match step {
        Step::Graph => Stage::Graph,
        Step::Levels => Stage::Levels,
        Step::Start => Stage::Start,
        _ => Stage::Fit,
    };
    monitor.enter(stage);
    // The call that opens a step does not know its total yet.
    if at.done == 0 { ControlFlow::Continue(()) } else { monitor.report(stage, at.done, at.total) }
}

/// The seed words as ids. Those that no text has get a notice.
fn guidance(
    seeds: &[SeedTopic],
    lexicon: &Lexicon,
    notices: &mut Vec<Notice>,
) -> Result<Guidance, Error> {
    let mut guidance = Guidance::new();
    for (topic, seed) in seeds.iter().enumerate() {
        let mut ids = Vec::new();
        for word in &seed.words {
            match lexicon.named(word) {
                Some(id) => ids.push(id),
                None => notices.push(Notice::WordNotFound { word: word.clone() }),
            }
        }
        if ids.is_empty() {
            return Err(Error::UnknownSeeds { name: seed.name.clone() });
        }
        guidance = guidance.seed_words(topic, &ids);
    }
    Ok(guidance)
}

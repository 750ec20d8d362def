//! A fit from end to end: bags of words, a model, labels.

use crate::corpus::{Documents, Subset};
use crate::describe::{Profile, describe, examples};
use crate::engine::{Engine, Numbered};
use crate::graph::Metric;
use crate::intake::Intake;
use crate::lexicon::{Bags, Lexicon};
use crate::memory::Shape;
use crate::mixture::Mixture;
use crate::plan::Plan;
use crate::progress::{Monitor, proceed};
use crate::training::distinct;
use crate::{Builder, Error, Fit, Method, Model, Notice, Stage, Summary, seeds};

pub(crate) fn run(
    settings: &Builder,
    intake: Intake,
    mut monitor: Monitor<'_>,
) -> Result<Fit, Error> {
    let chosen = settings.for_display();
    let settings = &settings.given_embeddings(intake.embeddings.is_some())?;
    let embeddings = intake.embeddings.clone();
    let mut lexicon = monitor.stage(Stage::Words, |_| Lexicon::new(&intake, settings))?;
    let words = intake.counted.vocabulary();
    let named = settings.keep.iter().chain(&settings.ignore);
    let absent = named.filter(|word| lexicon.find(words, word).is_none());
    let mut notices: Vec<_> =
        absent.map(|word| Notice::WordNotFound { word: word.clone() }).collect();
    let bags = monitor.stage(Stage::Words, |_| lexicon.learn(intake, &settings.word_limits()))?;
    let distinct = monitor.stage(Stage::Words, |_| distinct(&bags))?;
    let (method, mut engine, mut summary) =
        learn(settings, &lexicon, &bags, &distinct, &mut notices, &mut monitor)?;

    let asked = engine.topic_count();
    let (topics, assignments, examples) = monitor.stage(Stage::Label, |tick| {
        proceed(tick(0, 2))?;
        let Numbered { assignments, sizes, origins } = engine.number_by_size(&bags)?;
        proceed(tick(1, 2))?;
        let profiles = Profile::all(engine.word_weights().view());
        let examples = examples(&profiles, &distinct, &assignments, |id| id.0 as usize);
        let mut topics = describe(&profiles, &sizes, &distinct, &lexicon.vocabulary)?;
        for (topic, seed) in
            topics.iter_mut().zip(origins.into_iter().map(|origin| settings.seeds.get(origin)))
        {
            seed.into_iter().for_each(|seed| topic.rename(&seed.name));
        }
        Ok((topics, assignments, examples))
    })?;
    let model = Model {
        method,
        chosen,
        update: settings.update_config()?,
        carried: Default::default(),
        lexicon,
        embeddings,
        engine,
        next_id: topics.len() as u32,
        topics,
    };
    notices.extend(Notice::unplaced(&assignments));
    notices.extend(Notice::balance(&model, asked, settings.topics.is_some()));
    summary.durations = monitor.durations;
    Ok(Fit { model, assignments, examples, notices, summary })
}

/// Settles the number of topics and the method, and fits it.
fn learn(
    settings: &Builder,
    lexicon: &Lexicon,
    bags: &Bags<'_>,
    distinct: &Subset<'_>,
    notices: &mut Vec<Notice>,
    monitor: &mut Monitor<'_>,
) -> Result<(Method, Engine, Summary), Error> {
    let metric = Metric::load(settings, &lexicon.vocabulary, distinct, notices)?;
    let seeds = seeds::resolve(&settings.seeds, lexicon, notices)?;
    let mixture = Mixture::new(settings, &metric, distinct, bags.vectors(), &seeds);
    // The embeddings as given, those of the distinct texts, centred, and once more for the graph.
    let vector_bytes =
        metric.bytes() + bags.vectors().map_or(0, |vectors| 4 * 4 * vectors.len() as u64);
    let shape = Shape::new(bags.has_words.len(), distinct, 1, vector_bytes);
    let (needed, limit) = (Mixture::level_bytes(shape), settings.memory_limit());
    if settings.topics.is_none() && needed > limit {
        return Err(Error::Memory { needed, limit, remedy: "a given number of topics" });
    }
    let sample = settings.topics.is_none().then(|| mixture.level_sample()).transpose()?;
    let levels = sample.as_ref().map_or(Ok(Vec::new()), |part| mixture.levels(part, monitor))?;
    let best = dmm_cvb::Level::best(&levels).map_or(1, |level| level.topics);
    let (topics, texts) =
        (settings.topics.unwrap_or(best.max(seeds.len())), distinct.document_count());
    if texts < topics {
        return Err(Error::TooFewTexts { topics, texts });
    }

    let plan = Plan::new(settings, Shape { topics: topics as u64, ..shape })?;
    let mut summary = Summary { levels, vector_coverage: metric.coverage(), ..Summary::new(texts) };
    if plan.method.is_sparse() {
        let bstc = settings.bstc(topics)?;
        let fit = monitor.stage(Stage::Fit, |tick| {
            Ok(bstc.trainer(distinct).on_progress(|at| tick(at.done, at.total)).fit()?)
        })?;
        (summary.iterations, summary.converged) = (fit.report().iterations, fit.report().converged);
        return Ok((plan.method, Engine::sparse(fit.into_model()), summary));
    }
    let (model, report, search) = mixture.fit(plan, sample, monitor)?;
    summary.record(report, search);
    Ok((plan.method, Engine::mixture(model), summary))
}

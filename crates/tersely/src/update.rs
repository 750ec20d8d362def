//! An update from end to end.

use std::borrow::Cow;

use ndarray::Axis;

use crate::corpus::{Documents, Subset};
use crate::describe::{Profile, describe, examples};
use crate::engine::Engine;
use crate::graph::Metric;
use crate::intake::Intake;
use crate::lexicon::Bags;
use crate::progress::Monitor;
use crate::settings::UpdateConfig;
use crate::training::{Trimmed, distinct};
use crate::{Assignment, Error, Fit, Model, Notice, Stage, Summary, Topic, TopicId};

/// A large update goes in parts of at most this many texts, and texts × topics.
const PART_TEXTS: usize = 100_000;
const PART_CELLS: usize = 8_000_000;

pub(crate) fn run(base: &Model, intake: Intake, mut monitor: Monitor<'_>) -> Result<Fit, Error> {
    let earlier = base.engine.as_mixture(base.method, "be updated")?;
    let old = &earlier.model;
    let mut lexicon = base.lexicon.clone();
    let bags = monitor.stage(Stage::Words, |_| lexicon.learn(intake, &base.update.words))?;
    let distinct = distinct(&bags)?;
    let mut summary = Summary::new(distinct.document_count());

    let parts = distinct.ids().len().div_ceil(PART_TEXTS.min(PART_CELLS / old.topic_count()));
    let mut mixture = Cow::Borrowed(old);
    for part in 0..parts {
        let rows = Subset::new(
            &bags.corpus,
            distinct.ids().iter().copied().skip(part).step_by(parts).collect(),
        )?;
        mixture =
            Cow::Owned(learn(&base.update, &mixture, &bags, &rows, &mut summary, &mut monitor)?);
    }
    let opened = mixture.topic_count() - old.topic_count();
    summary.opened = (base.next_id..).take(opened).map(TopicId).collect();
    let engine = Engine::Mixture(earlier.continued(mixture.into_owned()));

    let ids: Vec<TopicId> =
        base.topics.iter().map(Topic::id).chain(summary.opened.iter().copied()).collect();
    let index_of = |id| ids.partition_point(|&other| other < id);
    let (topics, assignments, examples) = monitor.stage(Stage::Label, |_| {
        let assignments = engine.assign(&bags, |index| ids[index])?;
        let mut sizes = vec![0; ids.len()];
        assignments.iter().filter_map(Assignment::topic).for_each(|id| sizes[index_of(id)] += 1);
        let profiles = Profile::all(engine.word_weights().view());
        let mut topics = describe(&profiles, &sizes, &distinct, &lexicon.vocabulary)?;
        topics.iter_mut().zip(&ids).for_each(|(topic, &id)| topic.id = id);
        topics.iter_mut().zip(&base.topics).for_each(|(topic, old)| topic.succeed(old));
        let examples = examples(&profiles, &distinct, &assignments, index_of);
        Ok((topics, assignments, examples))
    })?;
    let model = Model {
        method: base.method,
        chosen: base.chosen.clone(),
        update: base.update.clone(),
        carried: base.carried.clone(),
        lexicon,
        embeddings: base.embeddings.clone(),
        engine,
        topics,
        next_id: base.next_id + opened as u32,
    };
    summary.durations = monitor.durations;
    Ok(Fit {
        model,
        notices: Notice::unplaced(&assignments).into_iter().collect(),
        assignments,
        examples,
        summary,
    })
}

/// Fits `rows` on top of `model`, over their own graph. A model keeps no word vectors, so that graph is never WMD's.
fn learn(
    settings: &UpdateConfig,
    model: &dmm_cvb::Model,
    bags: &Bags<'_>,
    rows: &Subset<'_>,
    summary: &mut Summary,
    monitor: &mut Monitor<'_>,
) -> Result<dmm_cvb::Model, Error> {
    let documents = Trimmed::new(rows, usize::MAX);
    let positions: Vec<usize> = rows.ids().iter().map(|&row| row as usize).collect();
    let vectors = bags.vectors().map(|vectors| vectors.select(Axis(0), &positions));
    let search = settings.graph.as_ref().map(|graph| graph.search(positions.len()));
    let graph = settings.graph.as_ref().zip(search).map(|(config, search)| {
        let vectors = vectors.as_ref().map(|vectors| vectors.view());
        monitor.stage(Stage::Graph, |tick| {
            Metric::Words.graph(config, &documents, vectors, search, tick)
        })
    });
    let graph = graph.transpose()?;
    let fit = monitor.stage(Stage::Fit, |tick| {
        let mut updater = model.updater(&documents).on_progress(|at| tick(at.done, at.total));
        if let Some(graph) = &graph {
            updater = updater.graph(graph, settings.smoothing);
        }
        if let Some(vectors) = &vectors {
            updater = updater.raw_embeddings(vectors.view());
        }
        Ok(updater.fit()?)
    })?;
    summary.record(fit.report(), search);
    Ok(fit.into_model())
}

//! Learning more rows on top of a mixture.

use std::borrow::Cow;

use tersely_corpus::{DocId, Subset, Trimmed};

use super::engine::Engine;
use super::lesson::{Learned, Lesson};
use super::mixture::Mixture;
use super::summary::Summary;
use crate::base::{Error, Method, Monitor, Stage};
use crate::graph::{BuiltInGraph, Nearness};
use crate::settings::UpdateConfig;

/// A large update goes in parts of at most this many texts, and texts × topics.
const PART_TEXTS: usize = 100_000;
const PART_CELLS: usize = 8_000_000;

/// Adds the lesson to what `earlier`, a model of `method`, has learned. New topics come last.
/// A row adds to the old ones by the `weight`, and only if it `fits` them.
pub(crate) fn update(
    method: Method,
    earlier: &Mixture,
    config: &UpdateConfig,
    lesson: Lesson<'_>,
    weight: f32,
    fits: impl Fn(DocId) -> bool,
    monitor: &mut Monitor<'_>,
) -> Result<Learned, Error> {
    let rows = lesson.distinct.ids();
    let part_texts = PART_TEXTS.min(PART_CELLS / earlier.model.topic_count());
    let parts = rows.len().div_ceil(part_texts);

    let mut summary = Summary::new(rows.len());
    let mut model = Cow::Borrowed(&earlier.model);
    for part in 0..parts {
        // Taking every so many rows gives each part all the themes of a sorted file.
        let rows: Vec<DocId> = rows.iter().copied().skip(part).step_by(parts).collect();
        let nearness = Nearness::of_update(lesson.bags.vectors());
        let built_in = config.graph.as_ref().filter(|_| lesson.source.is_none());
        summary.search =
            built_in.map(|config| BuiltInGraph { config, nearness }.search(rows.len()));

        let weights: Vec<f32> =
            rows.iter().map(|&row| if fits(row) { weight } else { 0.0 }).collect();
        let fit = learn_part(&model, config, lesson, rows, &weights, monitor)?;
        summary.iterations += fit.report().iterations;
        summary.converged = fit.report().converged;
        model = Cow::Owned(fit.into_model());
    }
    let mut mixture = earlier.continued(model.into_owned())?;
    mixture.update_splits(
        lesson,
        rows.iter().copied().filter(|&row| fits(row)).collect(),
        weight,
    )?;
    let engine = Engine::Mixture(mixture);
    Ok(Learned { method, engine, summary, disputed: Vec::new() })
}

/// Fits `rows` on top of `model`, over their own graph.
fn learn_part(
    model: &dmm_cvb::Model,
    config: &UpdateConfig,
    lesson: Lesson<'_>,
    rows: Vec<DocId>,
    weights: &[f32],
    monitor: &mut Monitor<'_>,
) -> Result<dmm_cvb::Fit, Error> {
    let part = Subset::new(&lesson.bags.corpus, rows)?;
    let documents = Trimmed::new(&part, None)?;
    let graph = lesson.graph_of(config, &documents, part.ids(), monitor)?;
    let vectors = lesson.vectors_of(part.ids());

    monitor.enter(Stage::Fit);
    let mut updater = model.updater(&documents).weights(weights);
    if let Some(graph) = &graph {
        updater = updater.graph(graph, config.smoothing);
    }
    if let Some(vectors) = &vectors {
        updater = updater.raw_embeddings(vectors.view());
    }
    Ok(updater.on_progress(|at| monitor.report(Stage::Fit, at.done, at.total)).fit()?)
}

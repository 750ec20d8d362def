//! Teaching a mixture the topics of some rows.

use std::collections::BTreeMap;

use dmm_cvb::Guidance;
use foldhash::HashSet;
use tersely_corpus::{DocId, Documents, Subset, Trimmed};

use super::engine::Engine;
use super::lesson::{Learned, Lesson, Pin};
use super::mixture::Mixture;
use super::summary::Summary;
use crate::base::{Error, Method, Monitor, Stage};
use crate::settings::UpdateConfig;

/// Beside the known rows, a lesson takes at most this many texts, and texts × topics.
const MOST_TEXTS: usize = 100_000;
const MOST_CELLS: usize = 8_000_000;

/// The rows whose topics are known. An index beyond the model's topics opens one.
#[derive(Clone, Copy)]
pub(crate) struct Pins<'a> {
    pub(crate) new: &'a [Pin],
    /// Those that were taught before, as they were.
    pub(crate) earlier: &'a [Pin],
}

/// Refits the lesson around its `pins`, within `earlier`, a model of `method`.
pub(crate) fn teach(
    method: Method,
    earlier: &Mixture,
    config: &UpdateConfig,
    lesson: Lesson<'_>,
    pins: Pins<'_>,
    monitor: &mut Monitor<'_>,
) -> Result<Learned, Error> {
    let earlier = earlier.flattened()?;
    let (rows, known) = rows_of(lesson, pins, earlier.model.topic_count());
    let subset = Subset::new(&lesson.bags.corpus, rows)?;
    let (documents, rows) = (Trimmed::new(&subset, None)?, subset.ids());
    let graph = lesson.graph_of(config, &documents, rows, monitor)?;
    let vectors = lesson.vectors_of(rows);

    monitor.enter(Stage::Fit);
    let guidance = |pins| guidance_of(&earlier, lesson, &rows[..known], pins);
    let mut teacher = earlier.model.teacher(&documents, &guidance(pins.new)?);
    teacher = teacher.earlier(&guidance(pins.earlier)?, earlier.correction.as_ref());
    if let Some(graph) = &graph {
        teacher = teacher.graph(graph);
    }
    if let Some(vectors) = &vectors {
        teacher = teacher.raw_embeddings(vectors.view());
    }
    let taught = teacher.on_progress(|at| monitor.report(Stage::Fit, at.done, at.total)).fit()?;

    let mut mixture = earlier.continued(taught.model)?;
    mixture.correction = taught.correction;
    let as_topic = |&(id, component): &Pin| Some((rows[id as usize], mixture.owners[component]?));
    let disputed = taught.disputed.iter().filter_map(as_topic).collect();
    let summary = Summary { converged: true, ..Summary::new(rows.len()) };
    Ok(Learned { method, engine: Engine::Mixture(mixture), summary, disputed })
}

/// The rows to fit, and how many of the first are known. Those go by their digests, as the order of the rows must not matter.
fn rows_of(lesson: Lesson<'_>, pins: Pins<'_>, components: usize) -> (Vec<DocId>, usize) {
    let bags = lesson.bags;
    let pinned = pins.new.iter().chain(pins.earlier).map(|&(row, _)| row);
    let known: BTreeMap<u64, DocId> = pinned.map(|row| (bags.digests[row as usize], row)).collect();
    let known_bags: HashSet<_> = known.values().map(|&row| bags.corpus.document(row)).collect();
    let is_copy = |row: DocId| match bags.vectors() {
        Some(_) => known.contains_key(&bags.digests[row as usize]),
        None => known_bags.contains(&bags.corpus.document(row)),
    };
    let others = lesson.distinct.ids().iter().copied().filter(|&row| !is_copy(row));
    let others = others.take(MOST_TEXTS.min(MOST_CELLS / components));
    (known.values().copied().chain(others).collect(), known.len())
}

/// The `pins` as ids among the `known` rows, and as components. In a merged topic, a row takes the likeliest of those.
fn guidance_of(
    mixture: &Mixture,
    lesson: Lesson<'_>,
    known: &[DocId],
    pins: &[Pin],
) -> Result<Guidance, Error> {
    let digest = |row: DocId| lesson.bags.digests[row as usize];
    let of_topics = mixture.components();
    let mut guidance = Guidance::new();
    for &(row, topic) in pins {
        let id = known.partition_point(|&other| digest(other) < digest(row)) as DocId;
        let component = match of_topics.get(topic).map(Vec::as_slice) {
            None => mixture.model.topic_count() + topic - of_topics.len(),
            Some(&[only]) => only,
            Some(several) => likeliest(mixture, lesson, row, several)?,
        };
        guidance = guidance.pin(id, component);
    }
    Ok(guidance)
}

fn likeliest(
    mixture: &Mixture,
    lesson: Lesson<'_>,
    row: DocId,
    components: &[usize],
) -> Result<usize, Error> {
    let document = Subset::new(&lesson.bags.corpus, vec![row])?;
    let posterior = match lesson.vectors_of(&[row]) {
        None => mixture.model.posteriors(&document)?,
        Some(vector) => mixture.model.posteriors_embedded(&document, vector.view())?,
    };
    let shares: Vec<f32> = components.iter().map(|&component| posterior[(0, component)]).collect();
    Ok(components[tersely_numerics::argmax(&shares)])
}

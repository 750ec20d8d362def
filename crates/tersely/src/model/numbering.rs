//! Numbering the topics of a first fit by their size.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::assignment::Assignment;
use super::labelling::{Labels, assign};
use crate::base::{Error, TopicId};
use crate::dataset::Bags;
use crate::learn::{Engine, Pin};

/// Reordering a mixture sends ties to the larger topic, which can upset the order again.
const MOST_REORDERINGS: usize = 4;

/// A model whose topics go by size, and its labels.
pub(crate) struct Numbered {
    pub(crate) engine: Engine,
    pub(crate) labels: Labels,
    /// The index that each topic had before.
    pub(crate) origins: Vec<usize>,
}

/// Orders the topics by the rows that they label, and drops those that no row can use.
pub(crate) fn number_by_size(
    mut engine: Engine,
    bags: &Bags<'_>,
    taught: &[Pin],
) -> Result<Numbered, Error> {
    let mut origins: Vec<usize> = (0..engine.topic_count()).collect();
    let mut labels = assign_by_index(&engine, bags, taught)?;
    for _ in 0..MOST_REORDERINGS {
        let sizes = sizes(&labels.assignments, engine.topic_count());
        let mut by_size: Vec<usize> = (0..sizes.len()).collect();
        by_size.sort_by_key(|&topic| Reverse(sizes[topic]));
        match engine {
            Engine::Mixture(_) if by_size.is_sorted() && !sizes.contains(&0) => break,
            Engine::Mixture(mixture) => {
                // Two sets of labels at once would be the peak of a large fit's memory.
                drop(labels);
                by_size.retain(|&topic| sizes[topic] > 0);
                engine = Engine::Mixture(mixture.reordered(&by_size)?);
                origins = by_size.iter().map(|&topic| origins[topic]).collect();
                labels = assign_by_index(&engine, bags, &repinned(taught, &origins))?;
            }
            Engine::Sparse { model, .. } => {
                // A topic that is no row's strongest may still be in a mix.
                let dead = model.dead_topics();
                by_size.retain(|topic| !dead.contains(topic));
                renumber(&mut labels.assignments, &by_size, sizes.len());
                let engine = Engine::Sparse { model, order: by_size.clone() };
                return Ok(Numbered { engine, labels, origins: by_size });
            }
        }
    }
    Ok(Numbered { engine, labels, origins })
}

/// The `pins` after their topics have been put in the order of these `origins`. One whose topic has gone goes too.
pub(crate) fn repinned(pins: &[Pin], origins: &[usize]) -> Vec<Pin> {
    let indices: HashMap<usize, usize> = origins.iter().copied().zip(0..).collect();
    pins.iter().filter_map(|(row, topic)| Some((*row, *indices.get(topic)?))).collect()
}

/// Labels whose ids are the indices of their topics.
fn assign_by_index(engine: &Engine, bags: &Bags<'_>, taught: &[Pin]) -> Result<Labels, Error> {
    let labels = assign(engine, bags, taught, |index| TopicId(index as u32))?;
    let has_any_topic = labels.assignments.iter().any(|row| row.topic().is_some());
    if has_any_topic { Ok(labels) } else { Err(Error::NoTopics) }
}

fn sizes(assignments: &[Assignment], topics: usize) -> Vec<u64> {
    let mut sizes = vec![0; topics];
    for id in assignments.iter().filter_map(Assignment::topic) {
        sizes[id.0 as usize] += 1;
    }
    sizes
}

/// Gives each of `topics` topics its place in `order` as its id.
fn renumber(assignments: &mut [Assignment], order: &[usize], topics: usize) {
    let mut ids = vec![TopicId(0); topics];
    for (id, &topic) in (0..).zip(order) {
        ids[topic] = TopicId(id);
    }
    for row in assignments {
        row.renumber(|old| ids[old.0 as usize]);
    }
}

//! From an engine's numbers to the label of each row.

use tersely_corpus::DocId;

use super::assignment::Assignment;
use crate::base::{Error, TopicId};
use crate::dataset::Bags;
use crate::learn::{Engine, Mixture, Pin};

/// The topics of some rows, which have no flags yet.
pub(crate) struct Labels {
    pub(crate) assignments: Vec<Assignment>,
    /// For a mixture, the component that each row went through.
    pub(super) components: Vec<u32>,
}

/// Labels every row; `id_of` names the topic at an index. The `taught` rows take the topics given.
pub(crate) fn assign(
    engine: &Engine,
    bags: &Bags<'_>,
    taught: &[Pin],
    id_of: impl Fn(usize) -> TopicId,
) -> Result<Labels, Error> {
    match engine {
        Engine::Mixture(mixture) => assign_one_topic(mixture, bags, taught, id_of),
        Engine::Sparse { model, order } => {
            let mut ids = vec![TopicId(0); model.topic_count()];
            for (index, &component) in order.iter().enumerate() {
                ids[component] = id_of(index);
            }
            Ok(Labels { assignments: assign_mixes(model, bags, &ids)?, components: Vec::new() })
        }
    }
}

fn assign_one_topic(
    mixture: &Mixture,
    bags: &Bags<'_>,
    taught: &[Pin],
    id_of: impl Fn(usize) -> TopicId,
) -> Result<Labels, Error> {
    let choices = mixture.choices(&bags.corpus, bags.vectors())?;
    let mut assignments = Vec::with_capacity(choices.len());
    for (row, choice) in choices.iter().enumerate() {
        assignments.push(if bags.can_place_by(row as DocId, mixture.model.vocabulary_size()) {
            Assignment::single(id_of(choice.topic as usize), choice.probability)
        } else {
            Assignment::unplaced(bags.contents[row])
        });
    }
    for &(row, topic) in taught {
        assignments[row as usize] = Assignment::single(id_of(topic), 1.0);
    }
    Ok(Labels { assignments, components: choices.iter().map(|choice| choice.component).collect() })
}

/// `ids` has the id of each of the model's own topics.
fn assign_mixes(
    model: &bstc::Model,
    bags: &Bags<'_>,
    ids: &[TopicId],
) -> Result<Vec<Assignment>, Error> {
    let codes = model.encode(&bags.corpus)?;
    let mut assignments = Vec::with_capacity(bags.contents.len());
    for (row, &content) in (0..).zip(&bags.contents) {
        let weights = codes.code(row).map(|(topic, weight)| (ids[topic], weight)).collect();
        let placed = Assignment::mixed(weights).filter(|_| bags.can_place(row));
        assignments.push(placed.unwrap_or(Assignment::unplaced(content)));
    }
    Ok(assignments)
}

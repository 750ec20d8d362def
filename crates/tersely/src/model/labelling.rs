//! From an engine's numbers to the label of each row.

use super::assignment::Assignment;
use crate::base::{Error, TopicId};
use crate::dataset::Bags;
use crate::learn::{Engine, Mixture};

/// Labels every row; `id_of` names the topic at an index.
pub(crate) fn assign(
    engine: &Engine,
    bags: &Bags<'_>,
    id_of: impl Fn(usize) -> TopicId,
) -> Result<Vec<Assignment>, Error> {
    match engine {
        Engine::Mixture(mixture) => assign_one_topic(mixture, bags, id_of),
        Engine::Sparse { model, order } => {
            let mut ids = vec![TopicId(0); model.topic_count()];
            for (index, &component) in order.iter().enumerate() {
                ids[component] = id_of(index);
            }
            assign_mixes(model, bags, &ids)
        }
    }
}

fn assign_one_topic(
    mixture: &Mixture,
    bags: &Bags<'_>,
    id_of: impl Fn(usize) -> TopicId,
) -> Result<Vec<Assignment>, Error> {
    let likeliest = mixture.likeliest(&bags.corpus, bags.vectors())?;
    let mut assignments = Vec::with_capacity(likeliest.len());
    for (row, (topic, probability)) in (0..).zip(likeliest) {
        assignments.push(if bags.can_place(row) {
            Assignment::single(id_of(topic), probability)
        } else {
            Assignment::unplaced(bags.contents[row as usize])
        });
    }
    Ok(assignments)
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

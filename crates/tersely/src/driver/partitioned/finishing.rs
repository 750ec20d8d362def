//! The last step: ids, words, groups and names for the topics.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use tersely_corpus::Subset;

use super::checks::{intake_of, unsplit_mixture};
use crate::base::{Error, TopicId};
use crate::dataset::Batch;
use crate::driver::describing::labelled;
use crate::learn::{Engine, Mixture};
use crate::model::{Carried, Model, assign};
use crate::settings::Groups;
use crate::topics::{Origin, Profile, Slot, Taxonomy, describe};

/// Numbers the topics anew by the `size` of each, and describes and groups them. Coherence and names come from `sample`.
///
/// # Errors
/// As [`Part::new`](super::Part::new).
pub fn finish(
    model: &Model,
    size: impl Fn(TopicId) -> u64,
    sample: &Batch<'_>,
) -> Result<Model, Error> {
    let mixture = unsplit_mixture(model)?;
    let Renumbered { engine, slots, new_ids } = renumber_by_size(model, mixture, size)?;

    let bags = model.read(sample)?;
    let distinct = Subset::distinct(&bags.corpus).shuffled_by_content(None);
    let profiles = Profile::all(engine.word_weights().view());
    let topics = describe(&slots, &profiles, &distinct, &model.lexicon)?;
    // What a later version wrote about topics goes by their ids, which have all changed.
    let carried = Carried::default();
    let mut finished =
        Model { engine, taxonomy: Taxonomy::new(topics, 0), carried, ..model.clone() };
    for id in finished.taught.values_mut() {
        *id = new_ids[id];
    }

    let group_count = model.taxonomy.groups().len();
    let wanted = (group_count > 0).then_some(Groups::Count(group_count));
    finished.taxonomy.find_groups(&finished.engine.likeness()?, wanted)?;

    let taught_rows = finished.taught_rows(&bags);
    let labels = assign(&finished.engine, &bags, &taught_rows, |index| TopicId(index as u32))?;
    if let Some(share) = model.off_topic() {
        finished.measure_matches(&bags, &labels, distinct.ids(), share);
    }
    let quotes = intake_of(model, sample)?.quotes;
    let texts = labelled(&quotes, &labels.assignments);
    finished.taxonomy.name_new(&texts, &model.lexicon, &model.update.words.ignore);
    Ok(finished)
}

/// A model's topics, the largest first.
struct Renumbered<'a> {
    engine: Engine,
    slots: Vec<Slot<'a>>,
    /// The new id of each old one.
    new_ids: BTreeMap<TopicId, TopicId>,
}

fn renumber_by_size<'a>(
    model: &'a Model,
    mixture: &Mixture,
    size: impl Fn(TopicId) -> u64,
) -> Result<Renumbered<'a>, Error> {
    let mut by_size = Vec::new();
    for (topic, components) in model.topics().iter().zip(mixture.components()) {
        by_size.push((topic, size(topic.id()), components));
    }
    by_size.sort_by_key(|&(_, size, _)| Reverse(size));

    let mut slots = Vec::new();
    let mut groups = Vec::new();
    let mut new_ids = BTreeMap::new();
    for (id, (topic, size, components)) in (0..).zip(by_size) {
        let origin = Origin::found(topic.given_name());
        slots.push(Slot { id: TopicId(id), size, distinct: None, copies: None, origin });
        groups.push(components);
        new_ids.insert(topic.id(), TopicId(id));
    }
    let engine = if mixture.is_plain() {
        Engine::Mixture(mixture.clone().reordered(&groups.concat())?)
    } else {
        Engine::mixture(mixture.model.regroup(&groups)?)
    };
    Ok(Renumbered { engine, slots, new_ids })
}

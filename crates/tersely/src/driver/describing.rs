//! Putting the topics of some labelled rows into words.

use crate::base::{Error, TopicId};
use crate::dataset::Quotes;
use crate::learn::Lesson;
use crate::model::{Assignment, Census, examples, put_first};
use crate::topics::{Origin, Profile, Slot, Topic, describe};

/// Topics, and the rows that show each best.
pub(super) struct Described {
    pub(super) topics: Vec<Topic>,
    pub(super) examples: Vec<Vec<usize>>,
    /// The copies of the first example, where they lead the topic.
    pub(super) copies: Vec<Option<u64>>,
}

/// Describes the topics with these ids and `origins`, which have the `profiles` and label the rows of `lesson`.
pub(super) fn described(
    origins: Vec<(TopicId, Origin<'_>)>,
    profiles: &[Profile],
    lesson: Lesson<'_>,
    assignments: &[Assignment],
) -> Result<Described, Error> {
    let Lesson { lexicon, bags, distinct, .. } = lesson;
    let ids: Vec<TopicId> = origins.iter().map(|&(id, _)| id).collect();
    let censuses = Census::of_topics(&ids, assignments, bags);
    let slot = |((id, origin), census): (_, &Census)| Slot {
        id,
        size: census.size,
        distinct: Some(census.distinct),
        copies: census.copies(bags, &lexicon.vocabulary),
        origin,
    };
    let slots: Vec<Slot<'_>> = origins.into_iter().zip(&censuses).map(slot).collect();
    let topics = describe(&slots, profiles, distinct, lexicon)?;

    let mut examples =
        examples(profiles, distinct, assignments, |id| ids.partition_point(|&other| other < id));
    let mut copies = vec![None; topics.len()];
    for (index, (slot, census)) in slots.iter().zip(&censuses).enumerate() {
        let leads = slot.copies.as_ref().is_some_and(|own| own.lead(topics[index].size()));
        if let Some((row, count)) = census.commonest.filter(|_| leads) {
            put_first(&mut examples[index], row, &bags.corpus);
            copies[index] = Some(count);
        }
    }
    Ok(Described { topics, examples, copies })
}

/// The `quotes` that have a topic, each with it.
pub(super) fn labelled<'a>(
    quotes: &'a Quotes,
    assignments: &[Assignment],
) -> Vec<(&'a str, TopicId)> {
    let with_topic = |(row, text)| Some((text, assignments[row as usize].topic()?));
    quotes.texts().filter_map(with_topic).collect()
}

//! Putting topics into words, the same way after a fit, an update or a partitioned fit.

use tersely_corpus::Documents;
use tersely_metrics::{Coherence, Cooccurrence};

use super::copies::Copies;
use super::profile::Profile;
use super::topic::Topic;
use crate::base::{Error, TopicId};
use crate::dataset::Lexicon;

/// What is known of a topic before its words are.
pub(crate) struct Slot<'a> {
    pub(crate) id: TopicId,
    /// The rows that it has just labelled.
    pub(crate) size: u64,
    /// The distinct texts among them, and the copies of the commonest, if those are known.
    pub(crate) distinct: Option<u64>,
    pub(crate) copies: Option<Copies>,
    pub(crate) origin: Origin<'a>,
}

/// Where a topic comes from.
pub(crate) enum Origin<'a> {
    /// It was just found, and has no name yet.
    New,
    /// It was just found, and a user has named it beforehand.
    Named(&'a str),
    /// It goes on from this topic.
    Earlier(&'a Topic),
}

impl<'a> Origin<'a> {
    /// That of a topic which was just found, and may have a `name` already.
    pub(crate) fn found(name: Option<&'a str>) -> Self {
        name.map_or(Self::New, Self::Named)
    }
}

/// A topic for each slot and its profile, with its coherence in `documents`.
pub(crate) fn describe(
    slots: &[Slot<'_>],
    profiles: &[Profile],
    documents: &dyn Documents,
    lexicon: &Lexicon,
) -> Result<Vec<Topic>, Error> {
    let words: Vec<_> = profiles.iter().map(Profile::probable_words).collect();
    let coherences = Cooccurrence::of_documents(documents, &words)?.score(Coherence::Npmi);

    let mut topics = Vec::new();
    for ((slot, profile), coherence) in slots.iter().zip(profiles).zip(coherences) {
        let Slot { id, size, distinct, .. } = *slot;
        let copies = slot.copies.clone();
        let mut topic =
            Topic { size, distinct, copies, coherence, ..profile.topic(id, &lexicon.vocabulary) };
        if let Origin::Earlier(earlier) = slot.origin {
            topic.add_rows_of(earlier);
        }
        topic.order_keywords(lexicon);
        match slot.origin {
            Origin::New => {}
            Origin::Named(name) => topic.rename(name),
            Origin::Earlier(earlier) => topic.succeed(earlier),
        }
        topics.push(topic);
    }
    Ok(topics)
}

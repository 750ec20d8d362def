//! Splitting a topic.

use std::cmp::Reverse;

use tersely_corpus::{DocId, Subset};

use super::describing::{described, labelled};
use super::start::{Start, Task};
use super::trainer::Trainer;
use crate::base::{Error, TopicId};
use crate::dataset::{Bags, Batch};
use crate::learn::{Engine, Lesson, Mixture, divide};
use crate::model::{Assignment, Model};
use crate::topics::{Origin, Profile};

impl Model {
    /// Refits the rows of a topic `into` so many parts, and gives their ids, the largest first. Its own id is never used
    /// again. No row of another topic moves, nor does any come in.
    ///
    /// `rows` should hold all rows of the topic, as the sizes of the parts come from them. It may hold others.
    ///
    /// # Errors
    /// As [`Trainer::add`]; or if there is no such topic, its rows do not fall into that many parts, or the method is sparse.
    /// Nothing changes then.
    pub fn split(
        &mut self,
        id: TopicId,
        into: usize,
        rows: &Batch<'_>,
    ) -> Result<Vec<TopicId>, Error> {
        let index = self.taxonomy.require(id)?;
        let mixture = self.engine.as_mixture(self.method, "split topics")?;
        let refusal = |reason| Error::CannotSplit { id, into, reason };
        if into < 2 {
            return Err(refusal("it takes at least two parts"));
        }
        let too_few = || refusal("too few of the rows are distinct texts of that topic");
        if rows.is_empty() {
            return Err(too_few());
        }

        let (bags, quotes) = Trainer::new(Start::Model(self, Task::Recount))
            .with_batch(rows)?
            .dataset()?
            .into_rows();
        let before = self.label(&bags)?;
        let is_member = |row: &DocId| before[*row as usize].topic() == Some(id);
        let members: Vec<DocId> =
            bags.distinct()?.ids().iter().copied().filter(is_member).collect();
        if members.len() < into {
            return Err(too_few());
        }
        let distinct = Subset::new(&bags.corpus, members)?;
        let lesson =
            Lesson { lexicon: &self.lexicon, bags: &bags, distinct: &distinct, source: None };
        let divided = Mixture::new(divide(mixture, &self.update, lesson, into)?);
        let divided = largest_first(divided, &bags, &is_member)?;

        let ids: Vec<TopicId> = (self.taxonomy.next_id..).take(into).map(TopicId).collect();
        let assignments = labels_of(&divided, &bags, &is_member, &ids)?;
        let has_rows = |&part: &TopicId| assignments.iter().any(|row| row.topic() == Some(part));
        if !ids.iter().all(has_rows) {
            return Err(refusal("its rows are too alike"));
        }

        let mut mixture = mixture.clone();
        mixture.split(index, divided.model);
        let engine = Engine::Mixture(mixture);
        let profiles = Profile::all(engine.word_weights().view());
        let origins = ids.iter().map(|&id| (id, Origin::New)).collect();
        let profiles_of_parts = &profiles[profiles.len() - into..];
        let topics = described(origins, profiles_of_parts, lesson, &assignments)?.topics;

        self.move_taught_texts(id, ids[0], &bags.digests, &assignments);
        self.engine = engine;
        self.taxonomy.split(index, topics);
        self.taxonomy.name_new(
            &labelled(&quotes, &assignments),
            &self.lexicon,
            &self.update.words.ignore,
        );
        self.is_edited = true;
        Ok(ids)
    }

    /// A text that was taught the topic `split` stays within it. One that is not among the rows goes to the `largest_part`.
    fn move_taught_texts(
        &mut self,
        split: TopicId,
        largest_part: TopicId,
        digests: &[u64],
        assignments: &[Assignment],
    ) {
        for topic in self.taught.values_mut() {
            if *topic == split {
                *topic = largest_part;
            }
        }
        for (digest, row) in digests.iter().zip(assignments) {
            if let Some(topic) = self.taught.get_mut(digest)
                && let Some(part) = row.topic()
            {
                *topic = part;
            }
        }
    }
}

fn largest_first(
    divided: Mixture,
    bags: &Bags<'_>,
    is_member: &dyn Fn(&DocId) -> bool,
) -> Result<Mixture, Error> {
    let mut sizes = vec![0; divided.topic_count()];
    for (_, choice) in
        (0..).zip(divided.choices(&bags.corpus, bags.vectors())?).filter(|(row, _)| is_member(row))
    {
        sizes[choice.topic as usize] += 1;
    }
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|&part| Reverse(sizes[part]));
    divided.reordered(&order)
}

/// The part of each member, by these `ids`. Other rows have no topic.
fn labels_of(
    divided: &Mixture,
    bags: &Bags<'_>,
    is_member: &dyn Fn(&DocId) -> bool,
    ids: &[TopicId],
) -> Result<Vec<Assignment>, Error> {
    let mut assignments = Vec::new();
    for (row, choice) in (0..).zip(divided.choices(&bags.corpus, bags.vectors())?) {
        assignments.push(if is_member(&row) {
            Assignment::single(ids[choice.topic as usize], choice.probability)
        } else {
            Assignment::unplaced(bags.contents[row as usize])
        });
    }
    Ok(assignments)
}

//! What a user should be told about a result.

use tersely_corpus::Vocabulary;

use crate::base::Notice;
use crate::model::{Assignment, Status};
use crate::settings::{Groups, WordConfig};
use crate::text::TextRules;
use crate::topics::{Taxonomy, Topic};

/// A topic dominates if it holds more than this share of the rows, and this many times an even share.
const DOMINANT_SHARE: f64 = 0.5;
const DOMINANT_RATIO: f64 = 1.8;
/// A fit that finds a single topic in more rows than this has probably missed some.
const MOST_ROWS_FOR_ONE_TOPIC: u64 = 20;

/// A notice if there are several languages, and one for each word to keep or ignore that is not among `words`.
pub(super) fn about_words(
    config: &WordConfig,
    rules: &TextRules,
    words: &Vocabulary,
) -> Vec<Notice> {
    let codes = &rules.saved().languages;
    let mixed = (codes.len() > 1).then(|| Notice::SeveralLanguages { codes: codes.clone() });
    let named = config.keep.iter().chain(&config.ignore);
    let absent = named.filter(|word| rules.find(words, word).is_none());
    let absent = absent.map(|word| Notice::WordNotFound { word: word.clone() });
    mixed.into_iter().chain(absent).collect()
}

/// The notice about rows without a topic, if there are any.
pub(super) fn unplaced(assignments: &[Assignment]) -> Option<Notice> {
    let count = |status| assignments.iter().filter(|row| row.status() == status).count();
    let (empty, unknown) = (count(Status::Empty), count(Status::Unknown));
    (empty + unknown > 0).then_some(Notice::Unplaced { empty, unknown })
}

/// The notice that topics of `earlier` have lost nearly all their rows, if several have.
pub(super) fn emptied(earlier: &[Topic], topics: &[Topic]) -> Option<Notice> {
    const LEFT_ONE_IN: u64 = 10;
    let is_emptied = |(earlier, now): &(&Topic, &Topic)| now.size() < earlier.size() / LEFT_ONE_IN;
    let count = earlier.iter().zip(topics).filter(is_emptied).count();
    (count > 1).then_some(Notice::Emptied { count })
}

/// The notice that there were too few topics for the groups that were `wanted`.
pub(super) fn too_few_for_groups(wanted: Option<Groups>, taxonomy: &Taxonomy) -> Option<Notice> {
    let Some(Groups::Count(asked)) = wanted else { return None };
    let found = taxonomy.groups().len();
    (found < asked).then_some(Notice::FewerGroups { asked, found })
}

/// The notices about the number and sizes of a first fit's topics, of which the first is the largest.
pub(super) fn balance(topics: &[Topic], asked: usize, by_user: bool) -> Vec<Notice> {
    let mut notices = Vec::new();
    let found = topics.iter().filter(|topic| topic.size() > 0).count();
    if by_user && found < asked {
        notices.push(Notice::FewerTopics { asked, found });
    }

    let largest = &topics[0];
    let share = largest.size() as f64 / topics.iter().map(Topic::size).sum::<u64>() as f64;
    let is_dominant = share > (DOMINANT_RATIO / asked as f64).max(DOMINANT_SHARE);
    let is_alone = asked == 1 && !by_user && largest.size() > MOST_ROWS_FOR_ONE_TOPIC;
    if is_dominant || is_alone {
        notices.push(Notice::DominantTopic { topic: largest.id(), share });
    }
    notices
}

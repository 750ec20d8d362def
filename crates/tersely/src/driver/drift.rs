//! Seeded and taught topics whose rows are no longer about what they began with.

use foldhash::HashMap;
use tersely_corpus::{DocId, Documents, WordId, document_frequencies};

use crate::base::{Error, Notice};
use crate::dataset::Bags;
use crate::learn::Pin;
use crate::model::{Assignment, Flag, Model};

/// A taught topic begins with this many words of its known rows.
const SEEDS_OF_KNOWN_ROWS: usize = 10;
/// A topic has drifted if it has so many rows, and less than this share of them hold any of its seeds. One word can
/// speak for only a small share.
const LEAST_ROWS: usize = 30;
const LEAST_SHARE: f64 = 0.2;
const LEAST_SHARE_PER_SEED: f64 = 0.05;

/// Gives each topic that is `wanted`, by its index, the words that most set its known rows apart.
pub(super) fn seed_from_known(
    model: &mut Model,
    bags: &Bags<'_>,
    known: &[Pin],
    is_wanted: impl Fn(usize) -> bool,
) -> Result<(), Error> {
    let mut holders: HashMap<usize, HashMap<WordId, u32>> = HashMap::default();
    for &(row, topic) in known.iter().filter(|&&(_, topic)| is_wanted(topic)) {
        for &word in bags.corpus.document(row).words {
            *holders.entry(topic).or_default().entry(word).or_default() += 1;
        }
    }
    if holders.is_empty() {
        return Ok(());
    }
    let frequencies = document_frequencies(&bags.corpus)?;
    let rows = bags.corpus.document_count() as f64;
    for (topic, holders) in holders {
        let score = |word: &WordId| {
            f64::from(holders[word]) * ((1.0 + rows) / f64::from(frequencies[*word as usize])).ln()
        };
        let mut words: Vec<WordId> = holders.keys().copied().collect();
        words.sort_by(|first, second| {
            score(second).total_cmp(&score(first)).then(first.cmp(second))
        });
        let spelt = words.iter().filter_map(|&word| model.lexicon.vocabulary.word(word));
        model.taxonomy.topics[topic].seeds =
            spelt.take(SEEDS_OF_KNOWN_ROWS).map(str::to_owned).collect();
    }
    Ok(())
}

/// A notice for each topic that has drifted, going by the rows that it has just labelled.
pub(super) fn drifted(model: &Model, bags: &Bags<'_>, assignments: &[Assignment]) -> Vec<Notice> {
    let ids_of =
        |words: &[String]| words.iter().filter_map(|word| model.lexicon.named(word)).collect();
    let seeds: Vec<Vec<WordId>> = model.topics().iter().map(|topic| ids_of(&topic.seeds)).collect();
    let mut rows = vec![0; seeds.len()];
    let mut rows_with_seed = vec![0_usize; seeds.len()];
    for (row, assignment) in assignments.iter().enumerate() {
        let Some(topic) = assignment.topic().and_then(|id| model.taxonomy.index_of(id)) else {
            continue;
        };
        if seeds[topic].is_empty() || assignment.flag() == Some(Flag::OffTopic) {
            continue;
        }
        rows[topic] += 1;
        let words = bags.corpus.document(row as DocId).words;
        if words.iter().any(|word| seeds[topic].contains(word)) {
            rows_with_seed[topic] += 1;
        }
    }

    let mut notices = Vec::new();
    for (index, topic) in model.topics().iter().enumerate() {
        let share = rows_with_seed[index] as f64 / rows[index] as f64;
        let least_share = LEAST_SHARE.min(LEAST_SHARE_PER_SEED * seeds[index].len() as f64);
        if rows[index] >= LEAST_ROWS && share < least_share {
            let name = topic.name.clone();
            let words = topic.seeds.clone();
            notices.push(Notice::Drifted { topic: topic.id, name, share, words });
        }
    }
    notices
}

//! Finding the documents that no old topic explains.
//!
//! Likelihood cannot tell: an old topic has seen so many more words that it wins even on a new theme.
//! What gives a new theme away is a word that turns up far more often than the old topics predict.

use std::cmp::Reverse;

use tersely_numerics::{Rows, add_scaled};

use crate::{Corpus, DocId, Documents, Model, Neighbors, WordId};

/// The fewest documents that open a topic.
const LEAST_DOCUMENTS: usize = 10;
/// How many times commoner than expected a word must be…
const LEAST_RATIO: f64 = 5.0;
/// …and how unlikely its count, as the exponent of a Poisson tail. Even a million words are then
/// unlikely to raise one false alarm.
const LEAST_SURPRISE: f64 = 16.0;
/// A word belongs with a group that has this share of its documents, or of their neighbours.
const JOINING_SHARE: f64 = 0.3;
/// A group is a detail, not a topic, if an even share of the documents would be this many times as large.
const DETAIL_RATIO: usize = 20;

/// Groups of documents that share surprising words, that of the commonest word first. `gamma` is their posterior under `model`.
pub(super) fn groups(
    model: &Model,
    documents: &dyn Documents,
    postings: &Corpus,
    gamma: &Rows,
    graph: Option<&dyn Neighbors>,
) -> Vec<Vec<DocId>> {
    let holders = |word: WordId| postings.document(word).words;
    let mut words = surprising_words(model, documents, postings, gamma);
    words.sort_by_key(|&word| Reverse(holders(word).len()));

    let mut groups: Vec<Vec<DocId>> = Vec::new();
    let mut group_of: Vec<Option<usize>> = vec![None; documents.document_count()];
    for holders in words.into_iter().map(holders) {
        let free: Vec<DocId> =
            holders.iter().copied().filter(|&id| group_of[id as usize].is_none()).collect();
        let group = match group_to_join(holders, &group_of, groups.len(), graph) {
            Some(group) => group,
            None if free.len() >= LEAST_DOCUMENTS => {
                groups.push(Vec::new());
                groups.len() - 1
            }
            None => continue,
        };
        for &id in &free {
            group_of[id as usize] = Some(group);
        }
        groups[group].extend(free);
    }
    let least = least_group(documents.document_count(), model.topic_count());
    groups.retain(|group| group.len() >= least);
    groups
}

/// The fewest of so many `documents` that are more than a detail, beside so many old `topics`.
fn least_group(documents: usize, topics: usize) -> usize {
    documents / (DETAIL_RATIO * (topics + 1))
}

/// The group that the `holders` of a word belong with, if any. Each has one vote: for its own group, or else
/// divided among its neighbours.
fn group_to_join(
    holders: &[DocId],
    group_of: &[Option<usize>],
    group_count: usize,
    graph: Option<&dyn Neighbors>,
) -> Option<usize> {
    let mut shares = vec![0.0_f64; group_count];
    for &id in holders {
        let voters = match (group_of[id as usize], graph) {
            (Some(_), _) => &[id][..],
            (None, Some(graph)) => graph.neighbors(id),
            (None, None) => continue,
        };
        for group in voters.iter().filter_map(|&voter| group_of[voter as usize]) {
            shares[group] += 1.0 / (voters.len() * holders.len()) as f64;
        }
    }
    let nearest = (0..group_count).max_by(|&a, &b| shares[a].total_cmp(&shares[b]))?;
    (shares[nearest] >= JOINING_SHARE).then_some(nearest)
}

/// The words that far more of the documents hold than the old topics predict.
fn surprising_words(
    model: &Model,
    documents: &dyn Documents,
    postings: &Corpus,
    gamma: &Rows,
) -> Vec<WordId> {
    let mut new_tokens = vec![0.0; gamma.stride()];
    for id in 0..gamma.count() {
        let length = documents.document(id as DocId).token_count() as f32;
        add_scaled(&mut new_tokens, length, gamma.row(id));
    }
    // How often an old token should come again: in each topic, and over all of them.
    let old_tokens = &model.counts.tokens;
    let rates: Vec<f32> =
        new_tokens.iter().zip(old_tokens).map(|(new, old)| new / old.max(1.0)).collect();
    let overall_rate = new_tokens.iter().sum::<f32>() / old_tokens.iter().sum::<f32>().max(1.0);

    let holder_count = |word: WordId| postings.document(word).words.len();
    let is_surprising = |&word: &WordId| {
        let is_old = (word as usize) < model.vocabulary_size();
        let old_counts = if is_old { model.counts.words.row(word as usize) } else { &[] };
        let predicted: f32 = old_counts.iter().zip(&rates).map(|(count, rate)| count * rate).sum();
        // A word that was never seen may still be as common as one that was seen once.
        let expected = f64::from(overall_rate + predicted);
        let seen = holder_count(word) as f64;
        seen >= LEAST_RATIO * expected && surprise(seen, expected) >= LEAST_SURPRISE
    };
    let words = 0..documents.vocabulary_size() as WordId;
    let common = words.filter(|&word| 2 * holder_count(word) >= LEAST_DOCUMENTS);
    common.filter(is_surprising).collect()
}

/// The exponent of the chance that a Poisson count with the mean `expected` reaches `seen`.
fn surprise(seen: f64, expected: f64) -> f64 {
    seen * (seen / expected).ln() - seen + expected
}

#[cfg(test)]
#[test]
fn a_detail_is_under_a_twentieth_of_the_mean_topic_with_the_new_one() {
    assert_eq!(least_group(6000, 2), 100);
}

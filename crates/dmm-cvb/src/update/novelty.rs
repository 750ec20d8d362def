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

/// Groups of documents that share surprising words, largest first. `gamma` is their posterior under `model`.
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
        let mut pulls = vec![0.0; groups.len()];
        for &id in holders {
            let around = if group_of[id as usize].is_some() {
                &[id][..]
            } else {
                graph.map_or(&[][..], |graph| graph.neighbors(id))
            };
            for group in around.iter().filter_map(|&other| group_of[other as usize]) {
                pulls[group] += 1.0 / (around.len() * holders.len()) as f64;
            }
        }
        let free: Vec<DocId> =
            holders.iter().copied().filter(|&id| group_of[id as usize].is_none()).collect();
        let nearest = (0..groups.len()).max_by(|&a, &b| pulls[a].total_cmp(&pulls[b]));
        let group = match nearest.filter(|&group| pulls[group] >= JOINING_SHARE) {
            Some(group) => group,
            None if free.len() >= LEAST_DOCUMENTS => groups.len(),
            None => continue,
        };
        groups.resize(groups.len().max(group + 1), Vec::new());
        free.iter().for_each(|&id| group_of[id as usize] = Some(group));
        groups[group].extend(free);
    }
    // A few rows among very many are a detail, not a topic.
    let least = documents.document_count() / (20 * (model.topic_count() + 1));
    groups.retain(|group| group.len() >= least);
    groups
}

fn surprising_words(
    model: &Model,
    documents: &dyn Documents,
    postings: &Corpus,
    gamma: &Rows,
) -> Vec<WordId> {
    // The tokens that the documents have in each topic, over those that the topic had.
    let mut exposure = vec![0.0; gamma.stride()];
    (0..gamma.count()).for_each(|id| {
        add_scaled(
            &mut exposure,
            documents.document(id as DocId).token_count() as f32,
            gamma.row(id),
        )
    });
    let overall = exposure.iter().sum::<f32>() / model.counts.tokens.iter().sum::<f32>().max(1.0);
    exposure.iter_mut().zip(&model.counts.tokens).for_each(|(tokens, had)| *tokens /= had.max(1.0));

    let is_surprising = |&word: &WordId| {
        let seen = postings.document(word).words.len() as f64;
        let known = if (word as usize) < model.vocabulary_size() {
            model.counts.words.row(word as usize)
        } else {
            &[]
        };
        // A word that was never seen may still be as common as one that was seen once.
        let expected = f64::from(
            overall
                + known
                    .iter()
                    .zip(&exposure)
                    .map(|(count, exposure)| count * exposure)
                    .sum::<f32>(),
        );
        seen >= LEAST_RATIO * expected
            && seen * (seen / expected).ln() - seen + expected >= LEAST_SURPRISE
    };
    let common = (0..documents.vocabulary_size() as WordId)
        .filter(|&word| 2 * postings.document(word).words.len() >= LEAST_DOCUMENTS);
    common.filter(is_surprising).collect()
}

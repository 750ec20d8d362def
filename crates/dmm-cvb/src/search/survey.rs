//! Joining a corpus's fine groups step by step, and judging each level.

use std::collections::BTreeMap;
use std::f64::consts::LN_2;

use docgraph::Flows;
use rayon::prelude::*;

use super::fine_groups::FineGroups;
use super::levels::{Level, agreement, middle_of_best};
use super::starts::ROUGH_BETA;
use crate::tree::{Join, Shape, means_of, ward};
use crate::{Corpus, DocId, Documents, Embeddings, Error, Neighbors, TopicTree};

/// The neighbours of a text lie closer as texts grow more, so beyond this many the Markov time grows.
const MARKOV_TEXTS: f64 = 3000.0;
const BY_WORDS: Scale = Scale { resolution: 40.0, least_time: 1.3, time_power: 0.15 };
/// Embeddings tell apart wordings that have the same words, so their neighbours close in faster.
const BY_EMBEDDINGS: Scale = Scale { resolution: 32.0, least_time: 1.45, time_power: 0.3 };
/// Where themes blur, as in long answers, a walk leaves every topic so soon that one topic scores as well as any number.
/// The time then shrinks by this factor, until a level scores this much or the time is that of the plain equation.
const SHORTENING: f64 = 0.95;
const CLEAR_BITS: f64 = 0.5;
/// The κ under which embeddings are judged, whatever that of the fit.
const KAPPA: f64 = 15.0;

/// How closely a kind of graph is looked at.
struct Scale {
    /// That of the coarsening, which then gives a few hundred groups.
    resolution: f64,
    /// The Markov time of a small corpus, and the power of the texts with which it then grows.
    least_time: f64,
    time_power: f64,
}

/// An island has at least this many texts, and at most this share of all. This share of their neighbours lie in it.
const LEAST_ISLAND: usize = 10;
const MOST_ISLAND_SHARE: f64 = 0.05;
const ISLAND_STAYING_SHARE: f64 = 0.6;

/// What the graph and the words say about the number of topics.
#[derive(Default)]
pub(crate) struct Survey {
    /// From few topics to many, about a tenth apart. The best is among them.
    pub(crate) levels: Vec<Level>,
    /// Small sets of texts that are mostly each other's neighbours. One may hold another.
    pub(crate) islands: Vec<Vec<DocId>>,
}

impl Survey {
    /// Considers up to `most` topics, under the prior `beta`. The input must have been checked.
    pub(super) fn new(
        documents: &dyn Documents,
        graph: &dyn Neighbors,
        embeddings: Option<&Embeddings>,
        most: usize,
        beta: f64,
    ) -> Result<Self, Error> {
        let documents = &Corpus::with_own_words(documents, 0..documents.document_count() as DocId)?;
        let scale = if embeddings.is_some() { BY_EMBEDDINGS } else { BY_WORDS };
        let groups = FineGroups::new(
            documents,
            graph,
            embeddings,
            scale.resolution,
            most,
            beta * ROUGH_BETA,
        )?;
        let (flows, (tree, joins)) = rayon::join(
            || Flows::new(graph, &groups.by_words),
            || grow_tree(documents, embeddings, &groups, beta),
        );
        let flows = flows?;

        let mut levels = clear_levels(&flows, &joins, documents.document_count(), &scale);
        let best = middle_of_best(&levels, documents.document_count());
        levels[best - 1].is_best = true;
        let ladder = ladder(levels.len());
        levels.retain(|level| level.topics == best || ladder.contains(&level.topics));

        let cells = cells(&groups);
        let leaves: Vec<usize> = (0..groups.count).collect();
        levels.par_iter_mut().for_each(|level| {
            let topic_of = tree.relabel(&leaves, level.topics);
            let joined = cells
                .iter()
                .map(|&(first, second, texts)| (topic_of[first], topic_of[second], texts));
            level.agreement = agreement(&joined.collect::<Vec<_>>());
        });
        let islands = islands(flows, &groups, &joins);
        Ok(Self { levels, islands })
    }
}

/// Numbers of topics from 1 up to `most`, about a tenth apart.
fn ladder(most: usize) -> Vec<usize> {
    let mut rungs = Vec::new();
    let mut topics = 1;
    while topics <= most {
        rungs.push(topics);
        topics += 1 + topics / 10;
    }
    rungs
}

/// Joins the groups by their embeddings, or else by their words. The gains are in the logarithm of the likelihood.
fn grow_tree(
    documents: &dyn Documents,
    embeddings: Option<&Embeddings>,
    groups: &FineGroups,
    beta: f64,
) -> (TopicTree, Vec<Join>) {
    let Some(embeddings) = embeddings else {
        return TopicTree::grow_with_joins(
            documents,
            &groups.by_words,
            Shape::whole(groups.count),
            beta,
        );
    };
    let (means, sizes) = means_of(&embeddings.unit, &groups.by_words, groups.count);
    let (tree, mut joins) = ward(means, &sizes, 1.0, 1);
    joins.iter_mut().for_each(|join| join.gain *= KAPPA);
    (tree, joins)
}

/// Every level at the Markov time that suits so many `texts`, or at a shorter one if no level is clear at that.
fn clear_levels(flows: &Flows, joins: &[Join], texts: usize, scale: &Scale) -> Vec<Level> {
    let growth = (texts as f64 / MARKOV_TEXTS).max(1.0);
    let mut markov_time = scale.least_time * growth.powf(scale.time_power);
    loop {
        let levels = every_level(flows.clone(), joins, texts, markov_time);
        if markov_time <= 1.0 || levels.iter().any(|level| level.score() >= CLEAR_BITS) {
            return levels;
        }
        markov_time *= SHORTENING;
    }
}

/// The level after each number of `joins`, from one topic up, with no agreement yet.
fn every_level(mut flows: Flows, joins: &[Join], texts: usize, markov_time: f64) -> Vec<Level> {
    let level = |topics, flows: &Flows, text_bits| Level {
        topics,
        modularity: flows.modularity(),
        agreement: 0.0,
        walk_bits: -flows.map_equation(markov_time),
        text_bits,
        is_best: false,
    };

    let mut text_bits = 0.0;
    let mut levels = vec![level(joins.len() + 1, &flows, text_bits)];
    for (done, join) in joins.iter().enumerate() {
        flows.join(join.kept, join.gone);
        text_bits += join.gain / LN_2 / texts as f64;
        levels.push(level(joins.len() - done, &flows, text_bits));
    }
    levels.reverse();

    let single = levels[0];
    for level in &mut levels {
        level.walk_bits -= single.walk_bits;
        level.text_bits -= single.text_bits;
    }
    levels
}

/// The texts that have each pair of a group by the graph and one by words.
fn cells(groups: &FineGroups) -> Vec<(usize, usize, u64)> {
    let mut cells = BTreeMap::new();
    for (by_graph, &by_words) in groups.by_graph.iter().zip(&groups.by_words) {
        if let Some(by_graph) = *by_graph {
            *cells.entry((by_graph, by_words)).or_default() += 1;
        }
    }
    cells.into_iter().map(|((first, second), texts)| (first, second, texts)).collect()
}

/// The islands among the groups that there are before each of the `joins`.
fn islands(mut flows: Flows, groups: &FineGroups, joins: &[Join]) -> Vec<Vec<DocId>> {
    let mut members = vec![Vec::new(); groups.count];
    for (text, &group) in (0..).zip(&groups.by_words) {
        members[group].push(text);
    }
    let most_texts = (MOST_ISLAND_SHARE * groups.by_words.len() as f64) as usize;
    let mut islands = Vec::new();
    for &Join { kept, gone, .. } in joins {
        for group in [kept, gone] {
            let is_small = (LEAST_ISLAND..=most_texts).contains(&members[group].len());
            if is_small && flows.staying_share(group) >= ISLAND_STAYING_SHARE {
                islands.push(members[group].clone());
            }
        }
        let moved = std::mem::take(&mut members[gone]);
        members[kept].extend(moved);
        flows.join(kept, gone);
    }
    islands
}

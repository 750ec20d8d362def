//! Small themes that a large topic has swallowed.
//!
//! A fit loses little in all by that, even if the two have nothing in common.

use std::ops::RangeInclusive;

use foldhash::HashSet;
use rayon::prelude::*;

use super::parting::Parting;
use super::strangers::strangers;
use crate::{DocId, Documents, Error, WordId};

/// Under a fit's own β, a few texts seldom gain by leaving.
const BETA: f64 = 0.03;
/// A theme is small if its topic has this many times its texts.
pub(super) const LEAST_HOST_RATIO: usize = 7;
/// The texts that share a word are a candidate if there are this many. A larger theme shows in the levels.
pub(super) const HOLDERS: RangeInclusive<usize> = 10..=60;
/// In a larger topic, any rare word has a theme of that size.
const MOST_HOST_TEXTS: usize = 5000;
/// A theme gains at least this much for each of its tokens, as long texts differ a little in many ways.
const LEAST_GAIN_PER_TOKEN: f64 = 0.1;
const MOST_THEMES: usize = 8;

/// Some texts, with the nats that speak for their being a topic.
#[derive(Clone)]
pub(super) struct Theme {
    pub(super) gain: f64,
    pub(super) texts: Vec<DocId>,
}

/// The clearest small themes among the `members` of each topic. No two of them overlap.
///
/// The candidates are the `islands` of the graph, and the texts that share a word. One is a theme if its leaving gains the
/// likelihood more than it costs to say which texts leave, or if they are [`strangers`].
pub(super) fn small_themes(
    documents: &dyn Documents,
    islands: &[Vec<DocId>],
    members: &[Vec<DocId>],
) -> Result<Vec<Vec<DocId>>, Error> {
    let of_topics = members.par_iter().map(|texts| themes_in(documents, islands, texts));
    let mut found = of_topics.collect::<Result<Vec<_>, _>>()?.concat();
    found.extend(strangers(documents, members)?);
    found.sort_by(|first, second| second.gain.total_cmp(&first.gain));

    let mut taken = HashSet::<DocId>::default();
    let mut themes = Vec::new();
    for Theme { texts: theme, .. } in found {
        if themes.len() < MOST_THEMES && !theme.iter().any(|text| taken.contains(text)) {
            taken.extend(&theme);
            themes.push(theme);
        }
    }
    Ok(themes)
}

/// The themes among the sorted `members` of one topic.
fn themes_in(
    documents: &dyn Documents,
    islands: &[Vec<DocId>],
    members: &[DocId],
) -> Result<Vec<Theme>, Error> {
    if members.len() < LEAST_HOST_RATIO * HOLDERS.start() {
        return Ok(Vec::new());
    }
    let parting = Parting::new(documents, members, BETA)?;
    let mut candidates: Vec<Vec<DocId>> =
        islands.iter().filter_map(|island| places(island, members)).collect();
    if members.len() <= MOST_HOST_TEXTS {
        let words = 0..parting.holders.document_count() as WordId;
        let holders = words.map(|word| parting.holders.document(word).words);
        candidates.extend(holders.filter(|part| HOLDERS.contains(&part.len())).map(<[_]>::to_vec));
    }
    candidates.retain(|part| LEAST_HOST_RATIO * part.len() <= members.len());

    let mut themes = Vec::new();
    for part in candidates {
        // Any word gains as much as the choice costs, just by having its texts apart.
        let gain = parting.gain(&part) - cost_of_choosing(part.len(), members.len());
        if gain > LEAST_GAIN_PER_TOKEN * parting.tokens_of(&part) as f64 {
            let texts = part.iter().map(|&place| members[place as usize]).collect();
            themes.push(Theme { gain, texts });
        }
    }
    Ok(themes)
}

/// The places among `members` of the texts of `island`, if most of them are there.
fn places(island: &[DocId], members: &[DocId]) -> Option<Vec<DocId>> {
    let found = island.iter().filter_map(|text| members.binary_search(text).ok());
    let places: Vec<DocId> = found.map(|place| place as DocId).collect();
    (2 * places.len() > island.len()).then_some(places)
}

/// The nats that say which `part` of a `whole` is meant.
pub(super) fn cost_of_choosing(part: usize, whole: usize) -> f64 {
    let term = |count: usize| count as f64 * (whole as f64 / count.max(1) as f64).ln();
    term(part) + term(whole - part)
}

//! Small themes that a large topic has swallowed.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use foldhash::HashSet;

use super::parting::Parting;
use crate::{DocId, Documents, Error};

/// An island is foreign to its topic if the likelihood gains this much for each text that leaves, under this β.
const LEAST_GAIN: f64 = 5.0;
const BETA: f64 = 0.1;

/// Those `islands` that share few words with the topic that holds most of their texts, and are under half of it.
/// No two of them overlap. The first `guided` topics keep what they have.
pub(super) fn foreign_islands(
    documents: &dyn Documents,
    islands: &[Vec<DocId>],
    labels: &[usize],
    members: &[Vec<DocId>],
    guided: usize,
) -> Result<Vec<Vec<DocId>>, Error> {
    let mut partings = BTreeMap::new();
    let mut foreign = Vec::new();
    for island in islands {
        let Some(host) = majority(island, labels).filter(|&host| host >= guided) else { continue };
        if members[host].len() <= 2 * island.len() {
            continue;
        }
        let parting = match partings.entry(host) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Parting::new(documents, &members[host], BETA)?),
        };
        let places = island.iter().filter_map(|text| members[host].binary_search(text).ok());
        let part: Vec<DocId> = places.map(|place| place as DocId).collect();
        let gain = parting.gain(&part);
        if gain >= LEAST_GAIN * part.len() as f64 {
            foreign.push((gain, island));
        }
    }

    foreign.sort_by(|(first, _), (second, _)| second.total_cmp(first));
    let mut taken = HashSet::<DocId>::default();
    let mut apart = Vec::new();
    for (_, island) in foreign {
        if !island.iter().any(|text| taken.contains(text)) {
            taken.extend(island);
            apart.push(island.clone());
        }
    }
    Ok(apart)
}

/// The label that more than half of `texts` have, if there is one.
fn majority(texts: &[DocId], labels: &[usize]) -> Option<usize> {
    let mut own: Vec<usize> = texts.iter().map(|&text| labels[text as usize]).collect();
    own.sort_unstable();
    let middle = *own.get(own.len() / 2)?;
    let count = own.iter().filter(|&&label| label == middle).count();
    (2 * count > own.len()).then_some(middle)
}

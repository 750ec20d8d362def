//! Many small groups of documents, found in the graph and checked by their words.

use std::cmp::Reverse;

use docgraph::coarsen;
use rayon::prelude::*;
use tersely_numerics::argmax;

use crate::counts::Counts;
use crate::{DocId, Documents, Embeddings, Error, Neighbors};

/// A small corpus gets a lower resolution, so that its groups hold several texts.
const TEXTS_PER_UNIT_OF_RESOLUTION: f64 = 10.0;
/// Rows that one thread takes at a time.
const RUN: usize = 128;

/// Two groupings of the documents, under the same numbers.
pub(super) struct FineGroups {
    /// Those of the coarsened graph. A document of one of its smallest may have none.
    pub(super) by_graph: Vec<Option<usize>>,
    /// The one of those that suits each document best. The graph has had no say in that, so it can judge them.
    pub(super) by_words: Vec<usize>,
    pub(super) count: usize,
}

impl FineGroups {
    /// At most `most` groups, from the graph at this `resolution`. `beta` is the count that is added to each word of each.
    pub(super) fn new(
        documents: &dyn Documents,
        graph: &dyn Neighbors,
        embeddings: Option<&Embeddings>,
        resolution: f64,
        most: usize,
        beta: f64,
    ) -> Result<Self, Error> {
        let by_size = documents.document_count() as f64 / TEXTS_PER_UNIT_OF_RESOLUTION;
        let levels = coarsen(graph, by_size.clamp(1.0, resolution))?;
        let (by_graph, count) = largest_groups(&levels[levels.len() - 1], most);
        let by_words = best_groups(documents, embeddings, &by_graph, count, beta);
        Ok(Self { by_graph, by_words, count })
    }
}

/// Keeps the `most` largest groups, numbered by size, and says how many are left.
pub(super) fn largest_groups(groups: &[usize], most: usize) -> (Vec<Option<usize>>, usize) {
    let mut sizes = vec![0; groups.len()];
    groups.iter().for_each(|&group| sizes[group] += 1);
    let mut kept: Vec<usize> = (0..sizes.len()).filter(|&group| sizes[group] > 0).collect();
    kept.sort_by_key(|&group| Reverse(sizes[group]));
    kept.truncate(most);

    let mut numbers = vec![None; sizes.len()];
    for (number, &group) in kept.iter().enumerate() {
        numbers[group] = Some(number);
    }
    (groups.iter().map(|&group| numbers[group]).collect(), kept.len())
}

/// The likeliest of `count` groups for each document, once its words are taken out of its own.
fn best_groups(
    documents: &dyn Documents,
    embeddings: Option<&Embeddings>,
    groups: &[Option<usize>],
    count: usize,
    beta: f64,
) -> Vec<usize> {
    let counts = Counts::of_labels(documents, groups, count);
    let centroids = embeddings.map(|embeddings| embeddings.centroids_of(groups, count));
    let scratch = || {
        let pull = centroids.as_ref().zip(embeddings).map(|(own, all)| own.pull(all));
        let row = vec![0.0; counts.words.stride()];
        (counts.posterior(beta), pull, row.clone(), row)
    };
    let ids = (0..groups.len()).into_par_iter().with_min_len(RUN);
    let best = ids.map_init(scratch, |(posterior, pull, own, weights), id| {
        own.fill(0.0);
        if let Some(group) = groups[id] {
            own[group] = 1.0;
        }
        weights[..count].fill(1.0);
        if let Some(pull) = pull {
            pull.apply(id, None, weights);
        }
        let bag = documents.document(id as DocId);
        posterior.leave_one_out(bag.words, bag.counts, own, weights);
        argmax(&weights[..count])
    });
    best.collect()
}

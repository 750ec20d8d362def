//! The starts that come from embeddings.

use docgraph::{Distance, Query, WordCosine};
use rayon::prelude::*;
use tersely_numerics::{dot, largest};

use super::small_groups::MOST_GROUPS;
use crate::{DocId, Documents, Embeddings, Error, Graph, Neighbors};

/// There is a start for each of these powers of [`SmallGroups::joined`](crate::SmallGroups::joined): for even topics, and for uneven ones.
pub(super) const SIZE_POWERS: [f32; 2] = [1.0, 0.1];
/// One more start stops at twice the topics with this power, and leaves the last joins to the words.
pub(super) const HALFWAY_POWER: f32 = 0.5;
pub(super) const STARTS: usize = SIZE_POWERS.len() + 1;
/// Topics of fewer texts than this are small. A text's neighbours are then a good part of its topic, so the
/// farther ones lie outside it, and modularity favours topics that are too broad.
const SMALL_TOPIC: usize = 60;
/// Modularity rewards joining small topics, and cohesion splitting large ones. These weights of cohesion balance them.
const COHESION: f64 = 0.75;
const COHESION_OF_SMALL_TOPICS: f64 = 1.5;
/// Vectors spread to the nearer half of the neighbours, and to at least this many, by the cosine of embeddings and this much of that of words.
const NEIGHBORS: usize = 10;
const WORD_WEIGHT: f32 = 0.3;
/// There are this many small groups for each topic, and at least this many, if each can have this many texts.
const GROUPS_PER_TOPIC: usize = 4;
const LEAST_GROUPS: usize = 200;
const TEXTS_PER_GROUP: usize = 3;

pub(crate) fn are_topics_small(documents: &dyn Documents, topics: usize) -> bool {
    documents.document_count() < SMALL_TOPIC * topics
}

pub(super) fn cohesion_weight(documents: &dyn Documents, topics: usize) -> f64 {
    if are_topics_small(documents, topics) { COHESION_OF_SMALL_TOPICS } else { COHESION }
}

/// The number of small groups to aim for.
pub(super) fn small_group_count(documents: &dyn Documents, topics: usize) -> usize {
    let wanted = (GROUPS_PER_TOPIC * topics).clamp(LEAST_GROUPS, MOST_GROUPS);
    wanted.min(documents.document_count() / TEXTS_PER_GROUP).max(topics)
}

/// The edges of `graph` that embeddings and words together speak for most.
pub(super) fn closest(
    documents: &dyn Documents,
    graph: &dyn Neighbors,
    embeddings: &Embeddings,
) -> Result<Graph, Error> {
    let words = WordCosine::new(documents)?;
    let vector = |id: DocId| embeddings.unit.row(id as usize);
    let list = |id: DocId| {
        let (neighbors, mut query) = (graph.neighbors(id), words.query(id));
        let likeness = |&other: &DocId| {
            let by_words =
                query.distance_to(other, f32::INFINITY).map_or(0.0, |distance| 1.0 - distance);
            dot(vector(id), vector(other)) + WORD_WEIGHT * by_words
        };
        let best = largest(neighbors.iter().map(likeness), NEIGHBORS.max(neighbors.len() / 2));
        best.into_iter().map(|(place, _)| neighbors[place as usize]).collect()
    };
    let lists: Vec<Vec<DocId>> =
        (0..graph.node_count() as DocId).into_par_iter().map(list).collect();
    Ok(Graph::from_lists(lists)?)
}

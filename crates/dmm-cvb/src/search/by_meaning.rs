//! The starts that come from embeddings.

use docgraph::{Distance, Query, WordCosine, diffuse};
use rayon::prelude::*;
use tersely_numerics::{dot, largest};

use super::small_groups::{MOST_GROUPS, SmallGroups};
use crate::{Dmm, DocId, Documents, Embeddings, Error, Graph, Neighbors};

/// There is a start for each of these powers of [`SmallGroups::joined`].
pub(super) const SIZE_POWERS: [f32; 3] = [1.0, 0.5, 0.25];
/// Vectors spread to this many neighbours, by the cosine of embeddings and this much of that of words.
const NEIGHBORS: usize = 10;
const WORD_WEIGHT: f32 = 0.3;
const DIFFUSION_ROUNDS: usize = 6;
/// There are this many small groups for each topic, and at least this many, if each can have this many texts.
const GROUPS_PER_TOPIC: usize = 4;
const LEAST_GROUPS: usize = 200;
const TEXTS_PER_GROUP: usize = 3;

pub(super) fn small_groups(
    dmm: &Dmm,
    documents: &dyn Documents,
    graph: &dyn Neighbors,
    embeddings: &Embeddings,
) -> Result<SmallGroups, Error> {
    let spread =
        diffuse(&closest(documents, graph, embeddings)?, embeddings.view(), DIFFUSION_ROUNDS)?;
    let wanted = (GROUPS_PER_TOPIC * dmm.topics).clamp(LEAST_GROUPS, MOST_GROUPS);
    let count = wanted.min(documents.document_count() / TEXTS_PER_GROUP).max(dmm.topics);
    SmallGroups::new(spread.view(), count, dmm.seed)
}

/// The edges of `graph` that embeddings and words together speak for most.
fn closest(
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
        let best = largest(neighbors.iter().map(likeness), NEIGHBORS);
        best.into_iter().map(|(place, _)| neighbors[place as usize]).collect()
    };
    let lists: Vec<Vec<DocId>> =
        (0..graph.node_count() as DocId).into_par_iter().map(list).collect();
    Ok(Graph::from_lists(lists)?)
}

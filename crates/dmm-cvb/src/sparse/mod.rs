//! Algorithm 1 on each document's few live topics, at a cost that hardly grows with K.

mod iterations;
mod largest;
mod mixer;
mod passes;
mod shortlist;
mod state;

pub(crate) use iterations::run;
pub(crate) use mixer::Live;

/// What a fit keeps for each document: five sets of live topics, and how far it moved.
pub(crate) const DOCUMENT_BYTES: usize = 5 * size_of::<Live>() + size_of::<f32>();

/// From this many topics on, a sparse fit is the faster. Cosines cost more than counts, so embeddings lower that.
const LEAST_TOPICS: usize = 120;
const LEAST_EMBEDDED_TOPICS: usize = 40;
/// A γ of more cells would take hundreds of MiB.
const MOST_DENSE_CELLS: usize = 20_000_000;
/// Fewer documents are fitted in a moment either way.
const LEAST_DOCUMENTS: usize = 2000;

/// Whether a fit of this size had better be sparse.
pub(crate) fn pays(documents: usize, topics: usize, has_embeddings: bool) -> bool {
    let least_topics = if has_embeddings { LEAST_EMBEDDED_TOPICS } else { LEAST_TOPICS };
    let is_wide = topics >= least_topics && documents >= LEAST_DOCUMENTS;
    is_wide || is_too_large_for_dense(documents, topics)
}

pub(crate) fn is_too_large_for_dense(documents: usize, topics: usize) -> bool {
    documents.saturating_mul(topics) > MOST_DENSE_CELLS
}

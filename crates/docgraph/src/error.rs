use crate::{CorpusError, DocId};

/// Why a graph could not be built or used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error("{name} is {value}, but must be {allowed}")]
    Parameter { name: &'static str, value: f64, allowed: &'static str },
    #[error(transparent)]
    Corpus(#[from] CorpusError),
    #[cfg(feature = "wmd")]
    #[error(transparent)]
    Transport(#[from] crate::TransportError),
    #[error("vector {row} holds a value that is not finite")]
    NonFiniteVector { row: usize },
    #[error("the vector has {actual} dimensions, but must have {expected}")]
    Width { actual: usize, expected: usize },
    #[error("more than {} points", u32::MAX)]
    TooManyPoints,
    #[error("the distance from {from} to {to} is not finite; return None for an unrelated pair")]
    NonFiniteDistance { from: DocId, to: DocId },
    #[error("node {node} has neighbour {neighbor}, but there are only {count} nodes")]
    NeighborOutOfRange { node: DocId, neighbor: DocId, count: usize },
    #[error("there is no node {node} among {count}")]
    NodeOutOfRange { node: DocId, count: usize },
    #[error("there are {groups} group numbers for {nodes} nodes")]
    GroupCount { groups: usize, nodes: usize },
    #[error("node {node} is its own neighbour")]
    SelfLoop { node: DocId },
    #[error("node {node} lists neighbour {neighbor} twice")]
    RepeatedNeighbor { node: DocId, neighbor: DocId },
    #[error("the search was cancelled")]
    Cancelled,
    /// The failure of a [`GraphSource`](crate::GraphSource) or a
    /// [`GrowingGraph`](crate::GrowingGraph) from another crate.
    #[error("{message}")]
    Custom { message: String },
    #[error("there are {vectors} vectors, but the graph has {nodes} nodes")]
    VectorCount { vectors: usize, nodes: usize },
}

pub(crate) fn node_count(count: usize) -> Result<DocId, Error> {
    DocId::try_from(count).map_err(|_| Error::TooManyPoints)
}

pub(crate) fn require_count(name: &'static str, value: usize) -> Result<(), Error> {
    let out_of_range = Error::Parameter { name, value: value as f64, allowed: "from 1 to 1000" };
    if (1..=1000).contains(&value) { Ok(()) } else { Err(out_of_range) }
}

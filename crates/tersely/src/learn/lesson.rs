//! What goes into a fit or an update, and what comes out.

use docgraph::GraphSource;
use tersely_corpus::{DocId, Subset};

use super::engine::Engine;
use super::summary::Summary;
use crate::base::Method;
use crate::dataset::{Bags, Lexicon};

/// A row, and the index of its topic.
pub(crate) type Pin = (DocId, usize);

/// What there is to learn from.
#[derive(Clone, Copy)]
pub(crate) struct Lesson<'a> {
    pub(crate) lexicon: &'a Lexicon,
    pub(crate) bags: &'a Bags<'static>,
    /// The first copy of each bag that has words.
    pub(crate) distinct: &'a Subset<'a>,
    /// The caller's own, in place of the built-in graph.
    pub(crate) source: Option<&'a dyn GraphSource>,
}

/// Counts whose topics have no ids or words yet.
pub(crate) struct Learned {
    pub(crate) method: Method,
    pub(crate) engine: Engine,
    pub(crate) summary: Summary,
    /// The known rows that seem to belong to another topic, each with that one.
    pub(crate) disputed: Vec<Pin>,
}

//! How a fit went.

use std::time::Duration;

use tersely_corpus::clean::Removal;

use crate::base::{Stage, TopicId};
use crate::settings::Search;

/// How a fit went.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The distinct, non-empty bags of words that it learned from.
    pub distinct_texts: usize,
    /// The numbers of topics that were considered, if that was left open. The [best](dmm_cvb::Level::best) was taken.
    pub levels: Vec<dmm_cvb::Level>,
    /// How their neighbours were found, if a built-in graph was used.
    pub search: Option<Search>,
    /// The share of their tokens that have a word vector, if vectors were given.
    pub vector_coverage: Option<f64>,
    /// The iterations of the model that was kept, or its batches.
    pub iterations: usize,
    /// Whether they ended because the model had settled. An online fit always runs all its passes.
    pub converged: bool,
    /// The time spent in each stage.
    pub durations: Vec<(Stage, Duration)>,
    /// The topics that an update or a lesson opened.
    pub opened: Vec<TopicId>,
    /// What each step of cleaning took out of the rows, if it took anything.
    pub cleaning: Vec<Removal>,
    /// The rows whose topics were [known](crate::Batch::known), now or from an earlier lesson, copies included.
    pub known: usize,
    /// The other rows whose topic a [lesson](crate::Model::teacher) changed.
    pub moved: usize,
    /// The known rows that seem to belong to another topic, each by its position from 0, and with that topic. They keep
    /// the one that they were given. The likeliest slips come first.
    pub disputed: Vec<(usize, TopicId)>,
    /// With known rows, the positions of the others that are most worth labelling next: at most one of each topic.
    pub worth_labelling: Vec<usize>,
}

impl Summary {
    pub(crate) fn new(distinct_texts: usize) -> Self {
        Self {
            distinct_texts,
            levels: Vec::new(),
            search: None,
            vector_coverage: None,
            iterations: 0,
            converged: false,
            durations: Vec::new(),
            opened: Vec::new(),
            cleaning: Vec::new(),
            known: 0,
            moved: 0,
            disputed: Vec::new(),
            worth_labelling: Vec::new(),
        }
    }
}

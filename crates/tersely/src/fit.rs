//! What a fit gives back.

use std::time::Duration;

use crate::{Assignment, Model, Search, Stage, Status, TopicId};

/// A model, and what it made of the rows that it has just learned from.
#[derive(Debug, Clone)]
pub struct Fit {
    pub(crate) model: Model,
    pub(crate) assignments: Vec<Assignment>,
    pub(crate) examples: Vec<Vec<usize>>,
    pub(crate) notices: Vec<Notice>,
    pub(crate) summary: Summary,
}

impl Fit {
    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The model, freeing the rest.
    pub fn into_model(self) -> Model {
        self.model
    }

    /// One assignment for each row, in order.
    pub fn assignments(&self) -> &[Assignment] {
        &self.assignments
    }

    /// The positions, from 0, of a topic's most typical distinct texts, most typical first.
    pub fn examples(&self, topic: TopicId) -> &[usize] {
        self.model.index_of(topic).map_or(&[], |index| &self.examples[index])
    }

    /// What the user should be told about the result.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// How the fit went.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }
}

/// How a fit went.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The distinct, non-empty bags of words that it learned from.
    pub distinct_texts: usize,
    /// The numbers of topics that were considered, if that was left open. The [best](dmm_cvb::Level::best) was taken.
    pub levels: Vec<dmm_cvb::Level>,
    /// How their neighbours were found, if there was a graph.
    pub search: Option<Search>,
    /// The share of their tokens that have a word vector, if vectors were given.
    pub vector_coverage: Option<f64>,
    /// The iterations of the model that was kept, or its batches.
    pub iterations: usize,
    /// Whether they ended because the model had settled. An online fit always runs all its passes.
    pub converged: bool,
    /// The time spent in each stage.
    pub durations: Vec<(Stage, Duration)>,
    /// The topics that an update opened.
    pub opened: Vec<TopicId>,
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
        }
    }

    pub(crate) fn record(&mut self, report: dmm_cvb::Report, search: Option<Search>) {
        self.iterations += report.iterations;
        (self.converged, self.search) = (report.converged, search);
    }
}

/// Something about a usable result that may not be what the user expected.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Notice {
    #[error(
        "rows without a topic: {empty} empty (no word left), {unknown} unknown (no word known)"
    )]
    Unplaced { empty: usize, unknown: usize },
    #[error("only {found} of the {asked} topics asked for hold any row; a smaller beta keeps more")]
    FewerTopics { asked: usize, found: usize },
    #[error("topic {topic} holds {:.0}% of the rows; ignoring its commonest words may split it", .share * 100.0)]
    DominantTopic { topic: TopicId, share: f64 },
    #[error("only {:.0}% of the words in the texts have a vector; a larger file, or one of the texts' language, would give a better graph", .coverage * 100.0)]
    PoorCoverage { coverage: f64 },
    #[error("skipped {count} word vectors whose words are not UTF-8")]
    SkippedVectors { count: u64 },
    #[error("{word:?} was named in the settings, but no text has it as a word")]
    WordNotFound { word: String },
}

impl Notice {
    /// The notice about rows without a topic, if there are any.
    pub(crate) fn unplaced(assignments: &[Assignment]) -> Option<Self> {
        let count = |status| assignments.iter().filter(|row| row.status() == status).count();
        let (empty, unknown) = (count(Status::Empty), count(Status::Unknown));
        (empty + unknown > 0).then_some(Self::Unplaced { empty, unknown })
    }

    /// The notices about the number and sizes of a new model's topics.
    pub(crate) fn balance(
        model: &Model,
        asked: usize,
        by_user: bool,
    ) -> impl Iterator<Item = Self> {
        let topics = model.topics();
        let found = topics.iter().filter(|topic| topic.size > 0).count();
        let share =
            topics[0].size as f64 / topics.iter().map(|topic| topic.size).sum::<u64>() as f64;
        // One of two topics always holds most of the rows.
        let dominant = share > (1.8 / asked as f64).max(0.5)
            || (asked == 1 && !by_user && topics[0].size > 20);
        let fewer = (by_user && found < asked).then_some(Self::FewerTopics { asked, found });
        fewer
            .into_iter()
            .chain(dominant.then_some(Self::DominantTopic { topic: topics[0].id, share }))
    }
}

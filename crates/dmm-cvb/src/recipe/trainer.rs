//! The inputs of one fit by a recipe.

use std::cell::RefCell;
use std::ops::ControlFlow;

use ndarray::ArrayView2;
use tersely_corpus::{Subset, Trimmed, validate};

use super::fit::RecipeFit;
use super::memory::Size;
use super::params::Recipe;
use super::pinned::Pins;
use super::run::{OnStep, Run};
use super::step::Step;
use super::texts::Texts;
use crate::embeddings::require_finite;
use crate::error::{require, require_length};
use crate::search::require_seedable;
use crate::{DocId, Documents, Error, GraphError, GraphSource, Guidance, Progress};

impl Recipe {
    /// Finds the topics of `documents`, over graphs from `source`.
    ///
    /// # Errors
    /// As [`RecipeTrainer::fit`].
    pub fn fit(
        &self,
        documents: &dyn Documents,
        source: &dyn GraphSource,
        guidance: &Guidance,
    ) -> Result<RecipeFit, Error> {
        self.trainer(documents).graph(source).guidance(guidance).fit()
    }

    /// Prepares a fit that can also take embeddings, a limit and a callback, or do without a graph.
    pub fn trainer<'a>(&self, documents: &'a dyn Documents) -> RecipeTrainer<'a> {
        RecipeTrainer {
            recipe: *self,
            documents,
            rows: None,
            source: None,
            guidance: Guidance::new(),
            vectors: None,
            most_words: None,
            max_memory: u64::MAX,
            on_progress: Box::new(|_, _| ControlFlow::Continue(())),
        }
    }
}

/// One fit of a [`Recipe`], ready to run.
#[must_use]
pub struct RecipeTrainer<'a> {
    recipe: Recipe,
    documents: &'a dyn Documents,
    rows: Option<&'a [DocId]>,
    source: Option<&'a dyn GraphSource>,
    guidance: Guidance,
    vectors: Option<ArrayView2<'a, f32>>,
    most_words: Option<usize>,
    max_memory: u64,
    on_progress: OnStep<'a>,
}

impl<'a> RecipeTrainer<'a> {
    /// Smooths over graphs from `source`. Without one, the fit is plain DMM from one random start.
    pub fn graph(self, source: &'a dyn GraphSource) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Makes the first topics those that the caller expects. With pins, the mode and the settings of smoothing and
    /// stopping govern only the fit that finds the free topics.
    pub fn guidance(self, guidance: &Guidance) -> Self {
        Self { guidance: guidance.clone(), ..self }
    }

    /// Fits the joint model of words and `vectors`, which has a row for each document, not yet centred.
    pub fn raw_embeddings(self, vectors: ArrayView2<'a, f32>) -> Self {
        Self { vectors: Some(vectors), ..self }
    }

    /// Learns from these documents. Default: the first copy of each that has words.
    pub fn rows(self, rows: &'a [DocId]) -> Self {
        Self { rows: Some(rows), ..self }
    }

    /// Keeps at most this many distinct words of a text, for a distance whose cost grows with them.
    pub fn most_words(self, words: usize) -> Self {
        Self { most_words: Some(words), ..self }
    }

    /// Goes online, or refuses the fit, where it would need more bytes than this for its counts and
    /// graphs. The input, copies of its embeddings, and pinned rows beyond a sample are not counted.
    pub fn max_memory(self, bytes: u64) -> Self {
        Self { max_memory: bytes, ..self }
    }

    /// Calls `callback` on this thread as the fit goes on. Breaking cancels it. Each step begins
    /// with a call in which nothing is done yet.
    pub fn on_progress(self, callback: impl FnMut(Step, Progress) -> ControlFlow<()> + 'a) -> Self {
        Self { on_progress: Box::new(callback), ..self }
    }

    /// Runs the fit.
    ///
    /// # Errors
    /// If the documents hold no word, or are fewer than the topics; if they, the graph, the guidance
    /// or the embeddings break their contracts; if a setting lacks the graph or the embeddings that
    /// it is for; if the fit would need too much memory; or if it is cancelled.
    pub fn fit(self) -> Result<RecipeFit, Error> {
        self.require_what_is_needed()?;
        self.validate_input()?;
        let learned = self.learned_rows()?;
        let neighbors = self.source.map(|_| self.recipe.neighbor_count());
        let texts = Texts {
            recipe: &self.recipe,
            documents: Trimmed::new(&learned, self.most_words)?,
            rows: learned.ids(),
            vectors: self.vectors.as_ref().map(|vectors| vectors.view()),
            seeds: self.guidance.seeds(),
        };
        let pins = Pins::of_learned(&self.guidance, self.documents, &learned)?;
        let mut on_progress = self.on_progress;
        let run = Run {
            recipe: &self.recipe,
            texts: &texts,
            source: self.source,
            on_progress: RefCell::new(Box::new(&mut on_progress)),
        };
        let mut size = Size::new(&learned, neighbors);
        size.has_embeddings = self.vectors.is_some();
        // A check of λ needs all of γ.
        size.may_be_sparse =
            neighbors.is_some() && !self.recipe.is_paper() && self.recipe.chosen.lambda.is_none();
        let outcome = match pins {
            Some(pins) => run.fit_pinned(&pins, size, self.max_memory),
            None => run.fit(size, self.max_memory),
        };
        match outcome {
            Err(Error::Graph(GraphError::Cancelled)) => Err(Error::Cancelled),
            outcome => outcome,
        }
    }

    fn require_what_is_needed(&self) -> Result<(), Error> {
        let chosen = &self.recipe.chosen;
        let has_graph = self.source.is_some();
        if chosen.topics.is_none() && !has_graph {
            return Err(Error::Unsupported {
                what: "choosing the number of topics",
                needs: "a graph",
            });
        }
        if chosen.has_graph_settings() && !has_graph {
            let what = "each of neighbors, rho, smoothing_steps and lambda";
            return Err(Error::Unsupported { what, needs: "a graph" });
        }
        if chosen.kappa.is_some() && self.vectors.is_none() {
            return Err(Error::Unsupported { what: "kappa", needs: "embeddings" });
        }
        let seeded = self.guidance.seeds().topic_count();
        if let Some(topics) = chosen.topics {
            require_seedable(topics, seeded)?;
            let holds_all = topics >= self.guidance.topic_count();
            require(holds_all, "topics", topics as f64, "at least the number of known topics")?;
        }
        let has_several_starts = has_graph && !self.recipe.is_paper() && chosen.sample != Some(0);
        if seeded > 0 && !has_several_starts {
            let needs = "a graph, and a fit that does not start at random";
            return Err(Error::Unsupported { what: "a seed word", needs });
        }
        Ok(())
    }

    /// Later checks see only samples, and could not name the caller's row.
    fn validate_input(&self) -> Result<(), Error> {
        validate(self.documents)?;
        let Some(vectors) = self.vectors else { return Ok(()) };
        require_length("the list of embeddings", vectors.nrows(), self.documents.document_count())?;
        require_finite(vectors)
    }

    fn learned_rows(&self) -> Result<Subset<'a>, Error> {
        let learned = match (self.rows, self.vectors) {
            (Some(rows), _) => Subset::new(self.documents, rows.to_vec())?,
            (None, Some(vectors)) => {
                let distinct = Subset::distinct_embedded(self.documents, vectors)?;
                distinct.shuffled_by_content(Some(vectors))
            }
            (None, None) => Subset::distinct(self.documents).shuffled_by_content(None),
        };
        if learned.ids().is_empty() { Err(Error::NoWords) } else { Ok(learned) }
    }
}

impl std::fmt::Debug for RecipeTrainer<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RecipeTrainer").field("recipe", &self.recipe).finish_non_exhaustive()
    }
}

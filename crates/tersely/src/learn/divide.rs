//! Fitting the rows of one topic into several.

use dmm_cvb::Recipe;
use tersely_corpus::{Corpus, DocId};

use super::lesson::Lesson;
use super::mixture::Mixture;
use crate::base::Error;
use crate::graph::{BuiltInGraph, Nearness};
use crate::settings::UpdateConfig;

/// The parts of one topic differ little, and separate better under a small β.
const BETA: f64 = 0.03;

/// A model of the distinct rows of `lesson` in so many `parts`, to stand beside that of `mixture`.
pub(crate) fn divide(
    mixture: &Mixture,
    config: &UpdateConfig,
    lesson: Lesson<'_>,
    parts: usize,
) -> Result<dmm_cvb::Model, Error> {
    let rows = lesson.distinct.ids();
    let vectors = lesson.vectors_of(rows);
    let vectors = vectors.as_ref().map(|vectors| vectors.view());
    let nearness = Nearness::of_fit(None, vectors);
    let source = config.graph.as_ref().map(|config| BuiltInGraph { config, nearness });

    // The β of the words that these rows lack would let the largest part swallow the rest.
    let documents = Corpus::with_own_words(&lesson.bags.corpus, rows.iter().copied())?;
    let all: Vec<DocId> = (0..rows.len() as DocId).collect();
    let mut trainer =
        Recipe::builder().topics(parts).beta(BETA).build()?.trainer(&documents).rows(&all);
    if let Some(source) = &source {
        trainer = trainer.graph(source);
    }
    if let Some(vectors) = vectors {
        trainer = trainer.raw_embeddings(vectors);
    }
    let choices = Mixture::new(trainer.fit()?.into_model()).choices(&documents, vectors)?;
    let labels: Vec<usize> = choices.iter().map(|choice| choice.topic as usize).collect();
    Ok(mixture.model.of_labels(lesson.distinct, vectors, &labels, parts)?)
}

//! The texts that show best what a topic is about.

use std::collections::HashSet;

use tersely_corpus::{DocId, Documents};
use tersely_numerics::largest;

use super::sample::{Sample, Text};
use crate::base::Error;
use crate::dataset::{Batch, Needs};
use crate::model::Model;
use crate::text::Analyzer;
use crate::topics::Profile;

const EXAMPLES: usize = 8;
/// Examples are chosen among the surest texts, as each must be read again. The topics share so many, within these bounds for each.
const ALL_CANDIDATES: usize = 1500;
const LEAST_CANDIDATES: usize = 3 * EXAMPLES;
const MOST_CANDIDATES: usize = 200;

/// A topic's most typical texts that differ in their words, then the others of its `sample`. A text
/// whose copies lead the topic comes before them all.
pub(super) fn typical_first<'a>(
    model: &Model,
    sample: &'a Sample,
    profile: &Profile,
    analyzer: Option<&Analyzer<'_>>,
) -> Result<Vec<&'a Text>, Error> {
    let texts: Vec<&Text> = sample.texts.values().collect();
    let count = (ALL_CANDIDATES / model.topics().len()).clamp(LEAST_CANDIDATES, MOST_CANDIDATES);
    let surest = largest(texts.iter().map(|text| text.confidence), count);
    let candidate = |at: usize| texts[surest[at].0 as usize];
    let excerpts: Vec<&str> = (0..surest.len()).map(|at| &*candidate(at).excerpt).collect();
    let mut batch = Batch::texts(&excerpts);
    if let Some(analyzer) = analyzer {
        batch = batch.analyzer(analyzer);
    }
    let words_only =
        Needs { analyzer: model.lexicon.rules.saved().analyzer.clone(), embeddings: None };
    let bags = model.lexicon.read(&batch, &words_only, None)?.corpus;

    let bag = |at: usize| bags.document(at as DocId);
    let score = |at: usize| candidate(at).confidence * profile.typicality(bag(at).words);
    let ranked = largest((0..surest.len()).map(score), surest.len());
    let mut seen = HashSet::new();
    let distinct = ranked.into_iter().map(|(at, _)| at as usize).filter(|&at| seen.insert(bag(at)));
    let typical: Vec<usize> = distinct.take(EXAMPLES).map(|at| surest[at].0 as usize).collect();
    let others = (0..texts.len()).filter(|at| !typical.contains(at));
    let ordered = typical.iter().copied().chain(others).map(|at| texts[at]);
    let commonest = sample.commonest();
    let is_other = |text: &&Text| commonest.is_none_or(|first| first.excerpt != text.excerpt);
    Ok(commonest.into_iter().chain(ordered.filter(is_other)).collect())
}

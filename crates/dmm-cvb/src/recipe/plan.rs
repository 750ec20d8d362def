//! The choices that depend on the size of the corpus.

use super::memory::Size;
use super::params::{Mode, Recipe};
use super::step::Step;
use crate::Error;
use crate::search::MOST_TOPICS;
use crate::sparse::is_too_large_for_dense;

/// Beyond this many texts a fit goes online. So does one that is too large for all of γ, and cannot be sparse.
pub(super) const MOST_BATCH_TEXTS: usize = 500_000;
/// Topics have settled after this many texts, and finding neighbours is most of the cost.
const MOST_VISITED: usize = 2_000_000;

/// A batch fit tries its starts on this many texts for each topic, and on at least so many.
const SAMPLE_PER_TOPIC: usize = 500;
const LEAST_SAMPLE: usize = 25_000;
/// The same for the start of an online fit, which also takes at least one text in so many.
const ONLINE_SAMPLE_PER_TOPIC: usize = 100;
const LEAST_ONLINE_SAMPLE: usize = 2000;
const ONLINE_SAMPLE_ONE_IN: usize = 4;
/// Keeps a sample's γ within a few hundred MiB.
const MOST_SAMPLE_CELLS: usize = 8_000_000;

/// The number of topics is chosen on this many texts, among at most this many topics.
pub(super) const LEVEL_TEXTS: usize = 20_000;
pub(super) const FINEST_LEVEL: usize = 400;

/// Refuses to choose the number of topics if that would need more than `limit` bytes.
pub(super) fn require_memory_for_levels(size: Size, limit: u64) -> Result<(), Error> {
    let needed = size.levels_bytes(FINEST_LEVEL, LEVEL_TEXTS);
    if needed > limit {
        return Err(Error::Memory { needed, limit, step: Step::Levels, online_fits: false });
    }
    Ok(())
}

/// How a corpus is to be fitted.
#[derive(Debug, Clone, Copy)]
pub(super) struct Plan {
    pub(super) topics: usize,
    /// The texts of a batch fit that comes first, and that the rest starts from.
    pub(super) sample: Option<usize>,
    /// Whether the starts of that fit are random. On a small sample, those from the coarsened graph lead an online fit to worse topics.
    pub(super) has_random_starts: bool,
    pub(super) rest: Rest,
}

/// What follows the fit of the sample.
#[derive(Debug, Clone, Copy)]
pub(super) enum Rest {
    /// A batch fit of all the texts.
    Batch,
    /// An online fit that visits so many texts with a graph, and then all without one if that leaves any.
    Online { visited: usize },
    /// The largest batch fit, which the other texts then join without a graph.
    LargestBatch,
}

impl Plan {
    /// Picks the mode if it was left open, and refuses a fit that would need more than `limit` bytes.
    pub(super) fn new(
        recipe: &Recipe,
        size: Size,
        topics: usize,
        limit: u64,
    ) -> Result<Self, Error> {
        let has_several_starts = size.neighbors.is_some() && !recipe.is_paper();
        let start_bytes = |sample| {
            if has_several_starts {
                size.starts_bytes(topics, sample)
            } else {
                size.sample_bytes(topics, sample)
            }
        };

        // A single start needs no sample.
        let has_trials = has_several_starts && topics <= MOST_TOPICS;
        let batch_of = |size: Size| {
            let sample = batch_sample(size.texts, topics);
            let trial_bytes = if has_trials { start_bytes(sample) } else { 0 };
            (
                size.batch_bytes(topics).max(trial_bytes),
                (has_trials && sample < size.texts).then_some(sample),
            )
        };
        let (batch_bytes, batch_sample) = batch_of(size);

        let online_sample = online_sample(recipe, size.texts, topics);
        let visited = visited(recipe, size.texts);
        let pass_bytes = size.online_bytes(topics, visited, updated_at_once(recipe));
        let online_bytes = pass_bytes.max(start_bytes(online_sample));

        let has_too_many_cells = is_too_large_for_dense(size.texts, topics) && !size.may_be_sparse;
        let is_large = size.texts > MOST_BATCH_TEXTS || has_too_many_cells;
        let goes_online = batch_bytes > limit || (is_large && online_bytes <= limit);
        let by_size = if goes_online { Mode::Online } else { Mode::Batch };
        let mode = recipe.settled_mode().unwrap_or(by_size);

        // Going on from the largest batch fit, results do not jump where the method changes.
        let (largest_bytes, largest_sample) = batch_of(size.of_sample(MOST_BATCH_TEXTS));
        let has_outgrown_batch = recipe.settled_mode().is_none() && size.texts > MOST_BATCH_TEXTS;
        let largest_bytes = largest_bytes.max(size.online_bytes(topics, 0, recipe.batch_size()));
        let is_affordable = size.may_be_sparse && !size.has_embeddings && largest_bytes <= limit;
        if has_outgrown_batch && is_affordable {
            return Ok(Self {
                topics,
                sample: largest_sample,
                has_random_starts: false,
                rest: Rest::LargestBatch,
            });
        }

        let (needed, sample, rest) = match mode {
            Mode::Batch => (batch_bytes, batch_sample, Rest::Batch),
            Mode::Online => (
                online_bytes,
                (online_sample > 0).then_some(online_sample),
                Rest::Online { visited },
            ),
        };
        if needed > limit {
            let online_fits = online_bytes <= limit;
            let needed =
                if recipe.settled_mode().is_none() { needed.min(batch_bytes) } else { needed };
            return Err(Error::Memory { needed, limit, step: Step::Fit, online_fits });
        }
        let is_small_start = mode == Mode::Online && online_sample < LEAST_SAMPLE;
        let has_random_starts = is_small_start && has_trials && !size.has_embeddings;
        Ok(Self { topics, sample, has_random_starts, rest })
    }

    pub(super) fn mode(&self) -> Mode {
        match self.rest {
            Rest::Batch => Mode::Batch,
            Rest::Online { .. } | Rest::LargestBatch => Mode::Online,
        }
    }
}

/// The texts on which a batch fit tries its starts.
pub(super) fn batch_sample(texts: usize, topics: usize) -> usize {
    let wanted = (SAMPLE_PER_TOPIC * topics).max(LEAST_SAMPLE);
    let affordable = (MOST_SAMPLE_CELLS / topics).max(2 * topics);
    wanted.min(affordable).min(texts)
}

/// The texts of the batch fit that an online fit starts from.
fn online_sample(recipe: &Recipe, texts: usize, topics: usize) -> usize {
    if let Some(sample) = recipe.chosen.sample {
        return sample;
    }
    if recipe.is_paper() {
        return 0;
    }
    let wanted = (ONLINE_SAMPLE_PER_TOPIC * topics).max(LEAST_ONLINE_SAMPLE);
    wanted.max(texts / ONLINE_SAMPLE_ONE_IN).min(batch_sample(texts, topics))
}

fn visited(recipe: &Recipe, texts: usize) -> usize {
    let must_visit_all = recipe.chosen.passes.is_some() || recipe.is_paper();
    if must_visit_all { texts } else { texts.min(MOST_VISITED) }
}

/// The paper updates the neighbours of a batch along with it.
fn updated_at_once(recipe: &Recipe) -> usize {
    let each_text = if recipe.is_paper() { 1 + recipe.neighbor_count() } else { 1 };
    recipe.batch_size() * each_text
}

#[cfg(test)]
#[test]
fn a_large_corpus_stays_in_a_batch_if_only_that_fits() {
    // An online fit has one more copy of the model, and this one is wide.
    let mut corpus = crate::Corpus::new();
    (0..=MOST_BATCH_TEXTS as u32).for_each(|text| corpus.push(&mut [text % 200_000]).unwrap());
    let mut size = Size::new(&corpus, Some(9));
    size.may_be_sparse = true;
    let plan = |limit| Plan::new(&Recipe::builder().build().unwrap(), size, 1000, limit);

    let Err(Error::Memory { needed, .. }) = plan(0) else { panic!("it was not refused") };
    assert_eq!(plan(needed).unwrap().mode(), Mode::Batch);
    assert_eq!(plan(u64::MAX).unwrap().mode(), Mode::Online);
}

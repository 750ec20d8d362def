//! The search that starts from the coarsened graph.

use docgraph::{CoarseGraph, diffuse};
use tersely_numerics::{Rows, hash};

use super::by_meaning::{self, closest, small_group_count};
use super::fine_groups::largest_groups;
use super::pairs::both;
use super::small_groups::{MOST_GROUPS, SmallGroups};
use super::starts::{MOST_TOPICS, Starts, Trial, agreements, fine_topics, fits_in_cache, rough};
use crate::solver::random_topic;
use crate::trainer::Tick;
use crate::trainer::{OnProgress, counting};
use crate::tree::Shape;
use crate::{Dmm, Embeddings, Error, Fit};

/// Fewer documents are fitted in a moment from random starts, which serve them better.
pub(crate) const LEAST_DOCUMENTS: usize = 2000;

/// The resolution of the first level, whose groups have about ten documents: at least this, and this for each topic.
const FIRST_RESOLUTION: f64 = 100.0;
const FIRST_RESOLUTION_PER_TOPIC: f64 = 0.5;
/// The same for the groups that a rough fit starts from. It is doubled, up to so many times, until there are enough.
const RESOLUTION: f64 = 3.0;
const RESOLUTION_PER_TOPIC: f64 = 0.2;
const MOST_DOUBLINGS: usize = 3;
/// The resolution of the small groups of embeddings, for each that is wanted.
const RESOLUTION_PER_SMALL_GROUP: f64 = 0.5;
/// These groups are given, not found in the diffused vectors, and a round less keeps small topics apart.
const DIFFUSION_ROUNDS: usize = 5;
/// Joining takes in this many groups at most, unless the rough fit has more topics.
const MOST_JOINED: usize = 300;
/// With more topics than this, and fewer documents for each, the spectral start costs most and hardly ever wins.
const MOST_SPECTRAL_TOPICS: usize = 100;
const SPECTRAL_TOPIC_SIZE: usize = 100;

const ROUGH_ITERATIONS: usize = 4;
const CONSENSUS_ITERATIONS: usize = 2;
/// A start that is behind after this many iterations goes no further. With embeddings they lie closer together.
const TRIAL_ITERATIONS: usize = 2;
const EMBEDDED_TRIAL_ITERATIONS: usize = 4;

/// What each use of the seed is told apart by.
#[derive(Clone, Copy)]
enum Draw {
    Groups,
    SmallGroups,
    FirstOfMeaning,
    First,
}

pub(super) struct CoarseStarts<'a> {
    starts: &'a Starts<'a>,
    dmm: &'a Dmm,
    /// The settings of a trial.
    brief: Dmm,
    /// The first level of the graph.
    first: CoarseGraph,
    /// The groups that the merged start begins with, or beyond [`MOST_TOPICS`] the only start.
    groups: Groups,
}

/// The largest groups of a level. The documents of the others are dealt out among them.
struct Groups {
    labels: Vec<usize>,
    count: usize,
    /// The groups of the level that have several documents.
    found: usize,
}

impl<'a> CoarseStarts<'a> {
    /// There are none if the graph is too small, or has fewer groups than `dmm` has topics.
    pub(super) fn new(starts: &'a Starts<'a>, dmm: &'a Dmm) -> Result<Option<Self>, Error> {
        let (documents, topics) = (starts.documents.document_count(), dmm.topics);
        if documents < LEAST_DOCUMENTS {
            return Ok(None);
        }
        let first_resolution = FIRST_RESOLUTION.max(FIRST_RESOLUTION_PER_TOPIC * topics as f64);
        let first =
            CoarseGraph::new(starts.graph)?.coarser(first_resolution, Draw::First.of(dmm))?;
        let resolution = RESOLUTION.max(RESOLUTION_PER_TOPIC * topics as f64);
        let (least, most) = if topics > MOST_TOPICS {
            (topics, topics)
        } else {
            let fine = fine_topics(documents, topics);
            // A few less than the rough fit has room for are enough.
            (fine * 4 / 5, fine.max(MOST_JOINED))
        };
        let groups = Groups::new(&first, resolution, least, most, Draw::Groups.of(dmm))?;

        let has_embeddings = starts.solver.embeddings.is_some();
        let iterations = if has_embeddings { EMBEDDED_TRIAL_ITERATIONS } else { TRIAL_ITERATIONS };
        let brief = Dmm { max_iterations: dmm.max_iterations.min(iterations), ..*dmm };
        Ok((groups.found >= topics).then_some(Self { starts, dmm, brief, first, groups }))
    }

    pub(super) fn fit(&self, on_progress: OnProgress<'_>) -> Result<Fit, Error> {
        let Self { starts, dmm, brief, .. } = self;
        if dmm.topics > MOST_TOPICS {
            let tick = &mut counting(on_progress, dmm.max_iterations);
            return starts.run(dmm, &self.groups.labels, tick);
        }
        let documents = starts.documents.document_count();
        let at_once = fits_in_cache(documents, fine_topics(documents, dmm.topics));
        let has_spectral =
            dmm.topics <= MOST_SPECTRAL_TOPICS || documents >= SPECTRAL_TOPIC_SIZE * dmm.topics;

        // A start that runs beside another reports no progress.
        let reporting_trials = 1 + usize::from(has_spectral && !at_once);
        let tick = &mut counting(on_progress, self.most_iterations(reporting_trials));

        let spectral = |tick: Tick<'_>| has_spectral.then(|| self.spectral(tick)).transpose();
        let (merged, spectral) = both(at_once, tick, |tick| self.merged(tick).map(Some), spectral)?;
        let mut trials: Vec<Trial> = merged.into_iter().chain(spectral).collect();
        if let Some(embeddings) = starts.solver.embeddings {
            trials.extend(starts.by_meaning(brief, &self.small_groups(embeddings)?, tick)?);
            rank(&mut trials);
            trials.push(self.consensus(&trials[0], &trials[1], tick)?);
        }
        rank(&mut trials);
        starts.run_anchored(dmm, &trials[0].labels, tick)
    }

    /// The iterations of the whole search, if it has so many trials that start from the graph.
    fn most_iterations(&self, graph_trials: usize) -> usize {
        let per_trial = self.brief.max_iterations;
        let mut total = ROUGH_ITERATIONS + graph_trials * per_trial;
        if self.starts.solver.embeddings.is_some() {
            let consensus = CONSENSUS_ITERATIONS + per_trial;
            total += by_meaning::STARTS * per_trial + consensus;
        }
        total + self.dmm.max_iterations
    }

    fn merged(&self, tick: Tick<'_>) -> Result<Trial, Error> {
        let Self { starts, dmm, groups, .. } = self;
        let fine = fine_topics(groups.labels.len(), dmm.topics).min(groups.count);
        let shape = Shape { leaves: groups.count, roots: fine, apart: 0 };
        let start = starts.joined(&groups.labels, shape, dmm.priors.beta);
        let fit = starts.run(&rough(dmm, fine, ROUGH_ITERATIONS), &start, tick)?;
        starts.trial(&self.brief, &fit.largest_shares(), fine, tick)
    }

    /// Joining spare clusters mends those that split a topic.
    fn spectral(&self, tick: Tick<'_>) -> Result<Trial, Error> {
        let count = self.dmm.topics * 3 / 2;
        let clusters = self.first.spectral_clusters(count, self.dmm.seed)?;
        self.starts.trial(&self.brief, &clusters, count, tick)
    }

    fn consensus(&self, first: &Trial, second: &Trial, tick: Tick<'_>) -> Result<Trial, Error> {
        let wide =
            Dmm { topics: 2 * self.dmm.topics, max_iterations: CONSENSUS_ITERATIONS, ..*self.dmm };
        let start = agreements(&first.labels, &second.labels, wide.topics);
        let fit = self.starts.run(&wide, &start, tick)?;
        self.starts.trial(&self.brief, &fit.largest_shares(), wide.topics, tick)
    }

    /// Groups of the graph of the closest neighbours, with the means of their diffused embeddings.
    fn small_groups(&self, embeddings: &Embeddings) -> Result<SmallGroups, Error> {
        let Self { starts, dmm, .. } = self;
        let graph = closest(starts.documents, starts.graph, embeddings)?;
        let wanted = small_group_count(starts.documents, dmm.topics);
        let resolution = RESOLUTION_PER_SMALL_GROUP * wanted as f64;
        let first = CoarseGraph::new(&graph)?.coarser(resolution, Draw::FirstOfMeaning.of(dmm))?;
        let groups =
            Groups::new(&first, resolution, wanted, MOST_GROUPS, Draw::SmallGroups.of(dmm))?;
        let spread = Rows::from_view(diffuse(&graph, embeddings.view(), DIFFUSION_ROUNDS)?.view());
        Ok(SmallGroups::of_labels(&spread, groups.labels, groups.count))
    }
}

impl Draw {
    fn of(self, dmm: &Dmm) -> Option<u64> {
        Some(hash(dmm.seed, self as u64))
    }
}

impl Groups {
    /// Two levels above `first`, at the `resolution` or a higher one that finds the `least` groups. It keeps the `most` largest.
    fn new(
        first: &CoarseGraph,
        mut resolution: f64,
        least: usize,
        most: usize,
        seed: Option<u64>,
    ) -> Result<Self, Error> {
        let level_at = |resolution| first.coarser(resolution, seed)?.coarser(resolution, seed);
        let mut level = level_at(resolution)?;
        for _ in 0..MOST_DOUBLINGS {
            if with_several(&level) >= least {
                break;
            }
            resolution *= 2.0;
            level = level_at(resolution)?;
        }
        let (labels, count) = largest_groups(level.groups(), most);
        let or_any =
            |(id, label): (usize, Option<usize>)| label.unwrap_or(random_topic(id, count, 0));
        let labels = labels.into_iter().enumerate().map(or_any).collect();
        Ok(Self { labels, count, found: with_several(&level) })
    }
}

/// The groups of a `level` that have several documents.
fn with_several(level: &CoarseGraph) -> usize {
    let mut sizes = vec![0_usize; level.group_count()];
    level.groups().iter().for_each(|&group| sizes[group] += 1);
    sizes.into_iter().filter(|&size| size > 1).count()
}

/// Puts the best first.
fn rank(trials: &mut [Trial]) {
    trials.sort_by(|first, second| second.score.total_cmp(&first.score));
}

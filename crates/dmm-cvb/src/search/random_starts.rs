//! The search on a graph that is too small to coarsen.

use docgraph::{diffuse, spectral_clusters};
use tersely_numerics::hash;

use super::by_meaning::{self, closest, small_group_count};
use super::pairs::both;
use super::small_groups::SmallGroups;
use super::starts::{MOST_TOPICS, Starts, Trial, agreements, fine_topics, fits_in_cache, rough};
use crate::solver::random_topic;
use crate::trainer::Tick;
use crate::trainer::{OnProgress, counting};
use crate::{Dmm, Error, Fit};

const DIFFUSION_ROUNDS: usize = 6;
const ROUGH_ITERATIONS: usize = 18;
const CONSENSUS_ITERATIONS: usize = 4;
/// Starts rank after this many as they would at the end.
const TRIAL_ITERATIONS: usize = 6;

pub(super) fn fit(
    starts: &Starts<'_>,
    dmm: &Dmm,
    on_progress: OnProgress<'_>,
) -> Result<Fit, Error> {
    let (topics, documents) = (dmm.topics, starts.documents.document_count());
    if topics > MOST_TOPICS {
        let tick = &mut counting(on_progress, ROUGH_ITERATIONS + dmm.max_iterations);
        return starts.run(dmm, &rough_groups(starts, dmm, topics, 0, tick)?, tick);
    }
    let fine = fine_topics(documents, topics);
    let at_once = fits_in_cache(documents, fine);
    let each = ROUGH_ITERATIONS + CONSENSUS_ITERATIONS + 2 * TRIAL_ITERATIONS;
    let by_words = if at_once { each } else { 2 * each };
    let by_meaning = starts.solver.embeddings.map_or(0, |_| by_meaning::STARTS * TRIAL_ITERATIONS);
    let tick = &mut counting(on_progress, by_words + by_meaning + dmm.max_iterations);
    let brief = &Dmm { max_iterations: dmm.max_iterations.min(TRIAL_ITERATIONS), ..*dmm };

    let merged = |round: u64, tick: Tick<'_>| {
        starts.trial(brief, &rough_groups(starts, dmm, fine, round, tick)?, fine, tick)
    };
    let (first, second) = both(at_once, tick, |tick| merged(0, tick), |tick| merged(1, tick))?;
    let consensus = |tick: Tick<'_>| {
        let wide = Dmm { topics: 2 * topics, max_iterations: CONSENSUS_ITERATIONS, ..*dmm };
        let fit =
            starts.run(&wide, &agreements(&first.labels, &second.labels, wide.topics), tick)?;
        starts.trial(brief, &starts.labels(&fit), wide.topics, tick)
    };
    let spectral = |tick: Tick<'_>| {
        starts.trial(brief, &spectral_clusters(starts.graph, topics, dmm.seed)?, topics, tick)
    };
    let (third, fourth) = both(at_once, tick, consensus, spectral)?;
    let others = [second, third, fourth].into_iter().chain(from_embeddings(starts, brief, tick)?);
    starts.run_anchored(dmm, &others.fold(first, Trial::better).labels, tick)
}

/// The labels of a rough fit of `topics` topics, from the random start of this `round`.
fn rough_groups(
    starts: &Starts<'_>,
    dmm: &Dmm,
    topics: usize,
    round: u64,
    tick: Tick<'_>,
) -> Result<Vec<usize>, Error> {
    let ids = 0..starts.documents.document_count();
    let start: Vec<usize> = ids.map(|id| random_topic(id, topics, hash(dmm.seed, round))).collect();
    Ok(starts.labels(&starts.run(&rough(dmm, topics, ROUGH_ITERATIONS), &start, tick)?))
}

fn from_embeddings(starts: &Starts<'_>, brief: &Dmm, tick: Tick<'_>) -> Result<Vec<Trial>, Error> {
    let Some(embeddings) = starts.solver.embeddings else { return Ok(Vec::new()) };
    let graph = closest(starts.documents, starts.graph, embeddings)?;
    let spread = diffuse(&graph, embeddings.view(), DIFFUSION_ROUNDS)?;
    let count = small_group_count(starts.documents, brief.topics);
    starts.by_meaning(brief, &SmallGroups::new(spread.view(), count, brief.seed)?, tick)
}

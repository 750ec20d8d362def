//! The short fits that a search is made of.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use docgraph::modularity;
use tersely_numerics::{Rows, hash};

use super::by_meaning::{HALFWAY_POWER, SIZE_POWERS, cohesion_weight, small_groups};
use super::seeds::Seeds;
use crate::params::Priors;
use crate::solver::{Solver, one_hot, random_start};
use crate::tree::Shape;
use crate::{Dmm, Documents, Error, Fit, Model, Neighbors, TopicTree};

/// A rough fit has a smaller β, under which topics separate sooner.
pub(super) const ROUGH_BETA: f64 = 0.3;
pub(super) const ROUGH_ITERATIONS: usize = 18;
pub(super) const CONSENSUS_ITERATIONS: usize = 4;
/// Starts rank after this many as they would at the end.
pub(super) const TRIAL_ITERATIONS: usize = 6;

/// Called after each iteration.
pub(super) type Tick<'a> = &'a mut dyn FnMut() -> ControlFlow<()>;

pub(super) struct Starts<'a> {
    pub(super) documents: &'a dyn Documents,
    pub(super) graph: &'a dyn Neighbors,
    pub(super) solver: Solver<'a>,
    pub(super) seeds: Seeds,
}

/// Where a start led.
pub(super) struct Trial {
    pub(super) labels: Vec<usize>,
    /// The modularity of the labels, plus their weighted cohesion if there are embeddings.
    pub(super) score: f64,
}

impl Starts<'_> {
    /// A fit of `topics` topics from the random start of this `round`.
    pub(super) fn rough(
        &self,
        dmm: &Dmm,
        topics: usize,
        round: u64,
        tick: Tick<'_>,
    ) -> Result<Fit, Error> {
        let priors = Priors { beta: (dmm.priors.beta * ROUGH_BETA).max(1e-9), ..dmm.priors };
        let start = random_start(self.documents.document_count(), topics, hash(dmm.seed, round));
        self.run(&Dmm { priors, max_iterations: ROUGH_ITERATIONS, ..*dmm }, start, false, tick)
    }

    /// Twice as many groups as topics, grown from where two groupings agree.
    pub(super) fn consensus(
        &self,
        dmm: &Dmm,
        first: &[usize],
        second: &[usize],
        tick: Tick<'_>,
    ) -> Result<Vec<usize>, Error> {
        let start = one_hot(first.len(), 2 * dmm.topics, agreements(first, second, 2 * dmm.topics));
        Ok(self.labels(&self.run(
            &Dmm { max_iterations: CONSENSUS_ITERATIONS, ..*dmm },
            start,
            false,
            tick,
        )?))
    }

    /// The trials that start from the embeddings, if there are any.
    pub(super) fn by_meaning(&self, dmm: &Dmm, tick: Tick<'_>) -> Result<Vec<Trial>, Error> {
        let Some(embeddings) = self.solver.embeddings else { return Ok(Vec::new()) };
        let groups = small_groups(dmm, self.documents, self.graph, embeddings)?;
        let whole_ways = SIZE_POWERS.map(|power| (dmm.topics, power));
        let ways = whole_ways.into_iter().chain([(2 * dmm.topics, HALFWAY_POWER)]);
        ways.map(|(count, power)| self.trial(dmm, &groups.joined(count, power)?, count, tick))
            .collect()
    }

    /// Joins `count` groups down to the topics asked for, and fits briefly from there.
    pub(super) fn trial(
        &self,
        dmm: &Dmm,
        groups: &[usize],
        count: usize,
        tick: Tick<'_>,
    ) -> Result<Trial, Error> {
        let (groups, seeded) = (self.seeds.claim(self.documents, groups), self.seeds.count());
        let shape = Shape { leaves: count + seeded, roots: dmm.topics, apart: seeded };
        let tree = TopicTree::grow(self.documents, &groups, shape, dmm.priors.beta);
        let start = tree.relabel(&groups, dmm.topics);
        let brief = Dmm { max_iterations: dmm.max_iterations.min(TRIAL_ITERATIONS), ..*dmm };
        let labels = self.labels(&self.run(
            &brief,
            one_hot(start.len(), dmm.topics, |id| start[id]),
            true,
            tick,
        )?);
        let cohesion = self
            .solver
            .embeddings
            .map_or(0.0, |embeddings| embeddings.cohesion(&labels, dmm.topics));
        let weight = cohesion_weight(self.documents, dmm.topics);
        Ok(Trial { score: modularity(self.graph, &labels)? + weight * cohesion, labels })
    }

    /// If `anchored`, the first topics are the guided ones.
    pub(super) fn run(
        &self,
        dmm: &Dmm,
        start: Rows,
        anchored: bool,
        tick: Tick<'_>,
    ) -> Result<Fit, Error> {
        if !anchored {
            return self.solver.run(dmm, start, None, &mut |_| tick());
        }
        let anchors = self.seeds.anchors(self.documents.vocabulary_size(), start.width());
        let anchors = anchors.map(|counts| Model::new(counts, dmm.priors));
        self.solver.run(dmm, start, anchors.as_ref(), &mut |_| tick())
    }

    pub(super) fn labels(&self, fit: &Fit) -> Vec<usize> {
        fit.model()
            .labels(self.documents, self.solver.embeddings)
            .into_iter()
            .map(|label| label.topic)
            .collect()
    }
}

/// Groups documents by their pair of labels. The `count` largest pairs stand; a document of another
/// goes to the largest that shares its first label.
fn agreements(first: &[usize], second: &[usize], count: usize) -> impl Fn(usize) -> usize + Sync {
    let mut sizes = BTreeMap::<(usize, usize), usize>::new();
    first.iter().zip(second).for_each(|(&a, &b)| *sizes.entry((a, b)).or_default() += 1);
    let mut largest: Vec<(usize, usize)> = sizes.keys().copied().collect();
    largest.sort_by_key(|pair| Reverse(sizes[pair]));
    largest.truncate(count);
    for (pair, group) in &mut sizes {
        let place = largest.iter().position(|kept| kept == pair);
        *group = place.or_else(|| largest.iter().position(|kept| kept.0 == pair.0)).unwrap_or(0);
    }
    move |id| sizes[&(first[id], second[id])]
}

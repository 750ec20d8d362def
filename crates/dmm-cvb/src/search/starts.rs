//! The short fits that a search is made of.

use std::cmp::Reverse;

use docgraph::modularity;
use foldhash::HashMap;
use rayon::prelude::*;

use super::by_meaning::{HALFWAY_POWER, SIZE_POWERS, cohesion_weight};
use super::seeds::Seeds;
use super::small_groups::SmallGroups;
use crate::params::Priors;
use crate::solver::Solver;
use crate::trainer::Tick;
use crate::tree::Shape;
use crate::{Dmm, Documents, Error, Fit, Model, Neighbors, TopicTree};

/// Beyond this many topics, joining groups and finding eigenvectors would cost more than the fit.
pub(crate) const MOST_TOPICS: usize = 400;
/// A rough fit has a smaller β, under which topics separate sooner.
pub(super) const ROUGH_BETA: f64 = 0.3;
/// A γ of up to this many cells stays in the cache. Cores that share a fit then lose their time in
/// passing rows back and forth, so each takes a start of its own.
const CACHED_CELLS: usize = 5_000_000;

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

impl Trial {
    /// Of equals it is the first.
    pub(super) fn better(self, other: Self) -> Self {
        if other.score > self.score { other } else { self }
    }
}

impl Starts<'_> {
    /// The trials that start from small `groups` of embeddings.
    pub(super) fn by_meaning(
        &self,
        brief: &Dmm,
        groups: &SmallGroups,
        tick: Tick<'_>,
    ) -> Result<Vec<Trial>, Error> {
        let whole_ways = SIZE_POWERS.map(|power| (brief.topics, power));
        let ways = whole_ways.into_par_iter().chain([(2 * brief.topics, HALFWAY_POWER)]);
        let joined = ways.map(|(count, power)| Ok((groups.joined(count, power)?, count)));
        let joined: Vec<(Vec<usize>, usize)> = joined.collect::<Result<_, Error>>()?;
        joined.iter().map(|(groups, count)| self.trial(brief, groups, *count, tick)).collect()
    }

    /// Joins `count` groups down to the topics of `brief`, and fits from there.
    pub(super) fn trial(
        &self,
        brief: &Dmm,
        groups: &[usize],
        count: usize,
        tick: Tick<'_>,
    ) -> Result<Trial, Error> {
        let (groups, seeded) = (self.seeds.claim(self.documents, groups), self.seeds.count());
        let shape = Shape { leaves: count + seeded, roots: brief.topics, apart: seeded };
        let start = self.joined(&groups, shape, brief.priors.beta);
        let labels = self.labels(&self.run_anchored(brief, &start, tick)?);

        let cohesion =
            self.solver.embeddings.map_or(0.0, |all| all.cohesion(&labels, brief.topics));
        let weight = cohesion_weight(self.documents, brief.topics);
        Ok(Trial { score: modularity(self.graph, &labels)? + weight * cohesion, labels })
    }

    /// The group of each document, once the cheapest pairs of `groups` have joined.
    pub(super) fn joined(&self, groups: &[usize], shape: Shape, beta: f64) -> Vec<usize> {
        TopicTree::grow(self.documents, groups, shape, beta).relabel(groups, shape.roots)
    }

    /// A fit whose first topics are the guided ones.
    pub(super) fn run_anchored(
        &self,
        dmm: &Dmm,
        start: &[usize],
        tick: Tick<'_>,
    ) -> Result<Fit, Error> {
        let anchors = self.seeds.anchors(self.documents.vocabulary_size(), dmm.topics);
        let anchors = anchors.map(|counts| Model::new(counts, dmm.priors));
        let is_sparse = self.solver.suits_sparse(dmm.topics);
        self.solver.run_from(dmm, start, anchors.as_ref(), is_sparse, &mut |_| tick())
    }

    pub(super) fn run(&self, dmm: &Dmm, start: &[usize], tick: Tick<'_>) -> Result<Fit, Error> {
        self.solver
            .run_from(dmm, start, None, self.solver.suits_sparse(dmm.topics), &mut |_| tick())
    }

    pub(super) fn labels(&self, fit: &Fit) -> Vec<usize> {
        fit.model().topics_of(self.documents, self.solver.embeddings)
    }
}

/// The topics of a rough fit.
pub(super) fn fine_topics(documents: usize, topics: usize) -> usize {
    let extra = (topics.saturating_mul(3) / 2).max(20);
    topics.saturating_add(extra).min(documents / 2).max(topics)
}

pub(super) fn fits_in_cache(documents: usize, topics: usize) -> bool {
    documents.saturating_mul(topics) <= CACHED_CELLS
}

/// The settings of a rough fit.
pub(super) fn rough(dmm: &Dmm, topics: usize, max_iterations: usize) -> Dmm {
    let priors = Priors { beta: (dmm.priors.beta * ROUGH_BETA).max(1e-9), ..dmm.priors };
    Dmm { topics, priors, max_iterations, ..*dmm }
}

/// Groups documents by their pair of labels. The `count` largest pairs stand; a document of another
/// goes to the largest that shares its first label.
pub(super) fn agreements(first: &[usize], second: &[usize], count: usize) -> Vec<usize> {
    let pairs = || first.iter().copied().zip(second.iter().copied());
    let mut sizes = HashMap::<(usize, usize), usize>::default();
    pairs().for_each(|pair| *sizes.entry(pair).or_default() += 1);
    let mut largest: Vec<(usize, usize)> = sizes.keys().copied().collect();
    largest.sort_by_key(|&pair| (Reverse(sizes[&pair]), pair));
    largest.truncate(count);

    let group_of = |pair: (usize, usize)| {
        let place = largest.iter().position(|&kept| kept == pair);
        place.or_else(|| largest.iter().position(|kept| kept.0 == pair.0)).unwrap_or(0)
    };
    let groups: HashMap<_, _> = sizes.keys().map(|&pair| (pair, group_of(pair))).collect();
    pairs().map(|pair| groups[&pair]).collect()
}

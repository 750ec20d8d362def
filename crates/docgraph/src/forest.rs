//! Approximate neighbours of dense vectors: random trees (Dasgupta and Freund 2008) give a first
//! graph, and NN-descent (Dong et al. 2011) mends it. Both compare whole groups, by matrix products.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use tersely_numerics::{Rows, add_scaled, dot, hash};

use crate::dense::distance;
use crate::nearest::Nearest;
use crate::{DenseCosine, DocId, Error, Graph, Knn, Neighbors};

const TREES: usize = 12;
/// The most points of a leaf, in which every pair is compared.
const LEAF: usize = 1024;
/// The points from which a split takes its direction.
const SPLIT_SAMPLE: usize = 64;
/// Short lists lead nowhere, so the search keeps at least this many neighbours.
const LEAST_KEPT: usize = 16;
/// Descent looks at this many times as many points around each one, with those that have it as a neighbour.
const MOST_AROUND: usize = 3;
/// Descent ends after this many rounds, or after one that finds less than this share of the edges new.
const MOST_ROUNDS: usize = 6;
const SETTLED_SHARE: f64 = 0.1;
/// The points on one side of a matrix product.
const STRIP: usize = 12;
/// The points of descent between two reports of progress.
const WAVE: usize = 16_384;

impl Knn<'_> {
    /// Most of the graph of dense cosine, in time nearly linear in the points. Up to 1,024 it is exact.
    ///
    /// Each split follows the points that it divides, so neighbours are also found among thousands of
    /// near copies, where a walk from a random start gets lost.
    ///
    /// # Errors
    /// If a setting is out of range, or the search is cancelled.
    pub fn dense_forest(mut self, distance: &DenseCosine, seed: u64) -> Result<Graph, Error> {
        self.validate()?;
        let lists = Lists::new(distance, self.neighbors.max(LEAST_KEPT));
        let all = 0..distance.unit.count() as DocId;
        let mut order: Vec<DocId> = all.filter(|&id| !distance.is_zero[id as usize]).collect();
        let points = order.len();
        let total = (TREES + MOST_ROUNDS) * points;

        for tree in 0..TREES {
            grow(&lists, &mut order, hash(seed, tree as u64));
            self.report((tree + 1) * points, total)?;
        }
        // Points now lie in the order of the last tree's leaves, so a group's vectors tend to be in the cache.
        let mut earlier = None;
        for round in TREES..TREES + MOST_ROUNDS {
            let around = lists.to_graph(usize::MAX).to_symmetric();
            let mut newcomers = 0;
            for (wave, ids) in order.chunks(WAVE).enumerate() {
                let introduce = |&id: &DocId| lists.introduce(id, &around, earlier.as_ref());
                newcomers += ids.par_iter().map(introduce).sum::<usize>();
                self.report(round * points + wave * WAVE + ids.len(), total)?;
            }
            if newcomers as f64 <= SETTLED_SHARE * around.edge_count() as f64 {
                break;
            }
            earlier = Some(around);
        }
        Ok(lists.to_graph(self.neighbors))
    }
}

/// The nearest so far of each point. Offers commute, so the threads' order does not matter.
struct Lists<'a> {
    unit: &'a Rows,
    kept: usize,
    nearest: Vec<Mutex<Nearest>>,
}

impl<'a> Lists<'a> {
    fn new(points: &'a DenseCosine, kept: usize) -> Self {
        let ids = 0..points.unit.count() as DocId;
        let nearest = ids.map(|id| Mutex::new(Nearest::for_point(id, kept))).collect();
        Self { unit: &points.unit, kept, nearest }
    }

    fn of(&self, id: DocId) -> MutexGuard<'_, Nearest> {
        self.nearest[id as usize].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Compares the points `around` one with each other, but for pairs that were there `earlier`. Gives
    /// the number of newcomers.
    fn introduce(&self, id: DocId, around: &Graph, earlier: Option<&Graph>) -> usize {
        let known = earlier.map_or(&[][..], |earlier| self.closest(earlier, id));
        let is_known = |other: &&DocId| known.contains(other);
        let (old, mut group): (Vec<DocId>, Vec<DocId>) =
            self.closest(around, id).iter().partition(is_known);
        let newcomers = group.len();
        group.extend(old);
        self.compare(&group, newcomers);
        newcomers
    }

    /// The first neighbours of `id`. A hub has thousands, too many to compare with each other.
    fn closest<'g>(&self, graph: &'g Graph, id: DocId) -> &'g [DocId] {
        let neighbors = graph.neighbors(id);
        &neighbors[..neighbors.len().min(MOST_AROUND * self.kept)]
    }

    /// Compares each of the first `leading` points of `group` with all after it, and offers each pair to the lists of both.
    fn compare(&self, group: &[DocId], leading: usize) {
        if leading == 0 {
            return;
        }
        let mut cutoffs: Vec<f32> = group.iter().map(|&id| self.of(id).cutoff()).collect();
        let mut cosines = vec![0.0; STRIP * group.len()];
        for start in (0..leading).step_by(STRIP) {
            let rest = &group[start..];
            let strip = &rest[..STRIP.min(leading - start)];
            let cosines = &mut cosines[..strip.len() * rest.len()];
            self.unit.products(strip, self.unit, rest, cosines);

            for (first, cosines) in (start..).zip(cosines.chunks_exact(rest.len())) {
                for (second, &cosine) in (first + 1..).zip(&cosines[first + 1 - start..]) {
                    for (own, other) in [(first, second), (second, first)] {
                        if 1.0 - cosine <= cutoffs[own] {
                            let mut list = self.of(group[own]);
                            list.offer(group[other], distance(cosine));
                            cutoffs[own] = list.cutoff();
                        }
                    }
                }
            }
        }
    }

    fn to_graph(&self, neighbors: usize) -> Graph {
        let mut graph = Graph::empty();
        for id in 0..self.nearest.len() as DocId {
            graph.push(self.of(id).iter().take(neighbors));
        }
        graph
    }
}

/// Halves `ids` until they fit a leaf, and compares the points of each leaf.
fn grow(lists: &Lists<'_>, ids: &mut [DocId], seed: u64) {
    if ids.len() <= LEAF {
        return lists.compare(ids, ids.len());
    }
    let direction = split_direction(lists.unit, ids, seed);
    let project = |&id: &DocId| (dot(&direction, lists.unit.row(id as usize)), id);
    let mut projected: Vec<(f32, DocId)> = ids.par_iter().map(project).collect();
    // An odd number of leaves splits unevenly, so that all come out nearly full.
    let leaves = ids.len().div_ceil(LEAF);
    let middle = ids.len().div_ceil(leaves) * (leaves / 2);
    projected.select_nth_unstable_by(middle, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    for (id, (_, moved)) in ids.iter_mut().zip(projected) {
        *id = moved;
    }
    let (low, high) = ids.split_at_mut(middle);
    rayon::join(|| grow(lists, low, hash(seed, 0)), || grow(lists, high, hash(seed, 1)));
}

/// The line between two random points, turned once towards where a sample of `ids` spreads most.
fn split_direction(unit: &Rows, ids: &[DocId], seed: u64) -> Vec<f32> {
    let draw = |index| ids[(hash(!seed, index as u64) % ids.len() as u64) as usize];
    let sample: Vec<&[f32]> =
        (0..SPLIT_SAMPLE).map(|index| unit.row(draw(index) as usize)).collect();
    let mut line = sample[0].to_vec();
    add_scaled(&mut line, -1.0, sample[1]);

    let mut by_side: Vec<(f32, &[f32])> =
        sample.into_iter().map(|point| (dot(&line, point), point)).collect();
    by_side.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut direction = vec![0.0; unit.stride()];
    for (rank, (_, point)) in by_side.into_iter().enumerate() {
        add_scaled(&mut direction, if rank < SPLIT_SAMPLE / 2 { -1.0 } else { 1.0 }, point);
    }
    direction
}

//! One search (Algorithm 2).

use foldhash::HashSet;
use tersely_numerics::hash;

use super::{Gnns, Starts};
use crate::nearest::Nearest;
use crate::{DocId, Error, Neighbors, Query};

/// Scratch space for searches.
#[derive(Default)]
pub(super) struct Walker {
    measured: HashSet<DocId>,
    proposed: Vec<DocId>,
    starts: Vec<(f32, DocId)>,
    was_blind: bool,
}

impl Walker {
    /// Whether the last search had to start at random.
    pub(super) fn was_blind(&self) -> bool {
        self.was_blind
    }

    /// Offers `nearest` every point met on the walks. False if there was nowhere to start.
    pub(super) fn search(
        &mut self,
        graph: &impl Neighbors,
        members: &[DocId],
        gnns: Gnns,
        query: &mut impl Query,
        nearest: &mut Nearest,
    ) -> Result<bool, Error> {
        self.measured.clear();
        self.measured.insert(nearest.of());
        self.proposed.clear();
        if gnns.starts == Starts::Proposed {
            query.propose_starts(
                gnns.restarts.max(nearest.capacity()),
                gnns.seed,
                &mut self.proposed,
            );
            self.proposed.retain(|&id| id != nearest.of());
        }
        let is_blind = self.proposed.is_empty();
        self.was_blind = is_blind;
        if is_blind && !members.is_empty() {
            let draw = |restart| {
                members[(hash(gnns.seed, restart as u64) % members.len() as u64) as usize]
            };
            self.proposed.extend((0..gnns.restarts).map(draw));
        }

        self.starts.clear();
        for &start in &self.proposed {
            if start as usize >= graph.node_count() {
                return Err(Error::NodeOutOfRange { node: start, count: graph.node_count() });
            } else if self.measured.insert(start) {
                let distance = nearest.measure(query, start)?.unwrap_or(f32::INFINITY);
                self.starts.push((if is_blind { f32::INFINITY } else { distance }, start));
            }
        }
        self.starts.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.starts.truncate(gnns.restarts);
        if is_blind && (nearest.of() as usize) < graph.node_count() {
            // Its present neighbours' neighbours are the best lead that a blind search has.
            self.starts.extend(
                graph.neighbors(nearest.of()).iter().take(gnns.restarts).map(|&id| (0.0, id)),
            );
        }
        for index in 0..self.starts.len() {
            self.walk(graph, self.starts[index], gnns.steps, query, nearest)?;
        }
        Ok(!self.proposed.is_empty())
    }

    /// Steps to the nearest new neighbour for as long as that leads nearer, or into the list.
    fn walk(
        &mut self,
        graph: &impl Neighbors,
        (mut reached, mut node): (f32, DocId),
        steps: usize,
        query: &mut impl Query,
        nearest: &mut Nearest,
    ) -> Result<(), Error> {
        for _ in 0..steps {
            let (from, mut best) = (node, reached.max(nearest.cutoff()));
            for &other in graph.neighbors(from).iter().filter(|&&other| self.measured.insert(other))
            {
                let distance = nearest.measure_within(query, other, best.max(nearest.cutoff()))?;
                if let Some(distance) = distance.filter(|&distance| distance < best) {
                    (best, node) = (distance, other);
                }
            }
            if node == from {
                break;
            }
            reached = best;
        }
        Ok(())
    }
}

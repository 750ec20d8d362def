//! Lists of neighbours with a fixed capacity, side by side.

use std::cmp::Ordering;
use std::ops::Range;

use rayon::prelude::*;
use tersely_numerics::prefetch;

use crate::DocId;
use crate::nearest::{Nearest, Neighbor};

/// How many offers early a list is asked for.
const AHEAD: usize = 8;

#[derive(Debug)]
pub(super) struct Lists {
    pub(super) capacity: usize,
    ids: Vec<DocId>,
    distances: Vec<f32>,
    lengths: Vec<u16>,
}

/// The lists of consecutive points, which one thread changes.
struct Share<'a> {
    first: usize,
    capacity: usize,
    ids: &'a mut [DocId],
    distances: &'a mut [f32],
    lengths: &'a mut [u16],
}

/// A neighbour for the list of `of`.
#[derive(Clone, Copy)]
struct Offer {
    of: DocId,
    id: DocId,
    distance: f32,
}

impl Lists {
    pub(super) fn empty(count: usize, capacity: usize) -> Self {
        let (ids, distances) = (vec![0; count * capacity], vec![0.0; count * capacity]);
        Self { capacity, ids, distances, lengths: vec![0; count] }
    }

    pub(super) fn count(&self) -> usize {
        self.lengths.len()
    }

    #[inline]
    pub(super) fn ids(&self, of: DocId) -> &[DocId] {
        &self.ids[self.span(of)]
    }

    pub(super) fn edges(&self, of: DocId) -> impl Iterator<Item = (DocId, f32)> {
        self.span(of).map(|slot| (self.ids[slot], self.distances[slot]))
    }

    /// Enters every edge that was `found` at both its ends. A list keeps the nearest of all that it is
    /// offered, in whatever order, so the result does not depend on the threads.
    pub(super) fn merge(&mut self, found: &[Nearest]) {
        let (points, capacity) =
            (self.count().div_ceil(rayon::current_num_threads()).max(1), self.capacity);
        let shares = (
            self.ids.par_chunks_mut(points * capacity),
            self.distances.par_chunks_mut(points * capacity),
            self.lengths.par_chunks_mut(points),
        );
        shares.into_par_iter().enumerate().for_each(|(index, (ids, distances, lengths))| {
            Share { first: index * points, capacity, ids, distances, lengths }.merge(found);
        });
    }

    #[inline]
    fn span(&self, of: DocId) -> Range<usize> {
        let start = of as usize * self.capacity;
        start..start + usize::from(self.lengths[of as usize])
    }
}

impl Share<'_> {
    fn merge(&mut self, found: &[Nearest]) {
        let (own, mut offers) = (self.first..self.first + self.lengths.len(), Vec::new());
        for nearest in found {
            for (id, distance) in nearest.iter() {
                let ends = [(nearest.of(), id), (id, nearest.of())].into_iter();
                let ends = ends.filter(|&(of, _)| own.contains(&(of as usize)));
                offers.extend(ends.map(|(of, id)| Offer { of, id, distance }));
            }
        }
        for (at, &offer) in offers.iter().enumerate() {
            if let Some(later) = offers.get(at + AHEAD) {
                let index = later.of as usize - self.first;
                prefetch(&self.ids[index * self.capacity..][..self.capacity]);
                prefetch(&self.distances[index * self.capacity..][..self.capacity]);
                prefetch(&self.lengths[index..=index]);
            }
            self.take(offer);
        }
    }

    fn span(&self, of: DocId) -> Range<usize> {
        let index = of as usize - self.first;
        index * self.capacity..index * self.capacity + usize::from(self.lengths[index])
    }

    /// Enters a neighbour, if it is new there and near enough.
    fn take(&mut self, Offer { of, id, distance }: Offer) {
        let span = self.span(of);
        let is_farther = |slot: usize| match self.distances[slot].total_cmp(&distance) {
            Ordering::Equal => Neighbor::new(of, self.ids[slot], distance)
                .order(&Neighbor::new(of, id, distance))
                .is_gt(),
            order => order.is_gt(),
        };
        let slot = span.end - span.clone().rev().take_while(|&slot| is_farther(slot)).count();
        let end = (span.end + 1).min(span.start + self.capacity);
        if slot < end && !self.ids[span.clone()].contains(&id) {
            self.ids.copy_within(slot..end - 1, slot + 1);
            self.distances.copy_within(slot..end - 1, slot + 1);
            (self.ids[slot], self.distances[slot]) = (id, distance);
            self.lengths[of as usize - self.first] = (end - span.start) as u16;
        }
    }
}

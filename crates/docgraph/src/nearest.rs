//! The best few candidates of one search.

use std::cmp::Ordering;

use crate::{DocId, Error, Query};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Neighbor {
    pub(crate) id: DocId,
    pub(crate) distance: f32,
    tie_break: u64,
}

impl Neighbor {
    #[inline]
    pub(crate) fn new(of: DocId, id: DocId, distance: f32) -> Self {
        let pair = u64::from(of.min(id)) << 32 | u64::from(of.max(id));
        // Adding zero turns −0 into 0, which `total_cmp` would tell apart.
        Self { id, distance: distance + 0.0, tie_break: tersely_numerics::hash(0, pair) }
    }

    #[inline]
    pub(crate) fn order(&self, other: &Self) -> Ordering {
        self.distance.total_cmp(&other.distance).then(self.tie_break.cmp(&other.tie_break))
    }
}

/// The nearest distinct points offered so far, nearest first. The order of offers does not matter.
#[derive(Debug, Clone)]
pub(crate) struct Nearest {
    of: DocId,
    capacity: usize,
    list: Vec<Neighbor>,
    cutoff: f32,
}

impl Nearest {
    pub(crate) fn for_point(of: DocId, capacity: usize) -> Self {
        Self { of, capacity, list: Vec::with_capacity(capacity.min(16)), cutoff: f32::INFINITY }
    }

    /// The point whose neighbours these are.
    #[inline]
    pub(crate) fn of(&self) -> DocId {
        self.of
    }

    pub(crate) fn capacity(&self) -> usize {
        self.capacity
    }

    /// Nothing farther than this can enter.
    #[inline]
    pub(crate) fn cutoff(&self) -> f32 {
        self.cutoff
    }

    #[inline]
    pub(crate) fn offer(&mut self, id: DocId, distance: f32) {
        if distance <= self.cutoff && id != self.of {
            self.insert(Neighbor::new(self.of, id, distance));
        }
    }

    /// Offers `id` at the distance that a caller's `query` gives, which is checked and returned.
    #[inline]
    pub(crate) fn measure(
        &mut self,
        query: &mut impl Query,
        id: DocId,
    ) -> Result<Option<f32>, Error> {
        self.measure_within(query, id, self.cutoff)
    }

    /// The same, when distances up to `cutoff` are of interest.
    #[inline]
    pub(crate) fn measure_within(
        &mut self,
        query: &mut impl Query,
        id: DocId,
        cutoff: f32,
    ) -> Result<Option<f32>, Error> {
        let distance = query.distance_to(id, cutoff);
        match distance {
            Some(distance) if distance.is_finite() => self.offer(id, distance),
            Some(_) => return Err(Error::NonFiniteDistance { from: self.of, to: id }),
            None => {}
        }
        Ok(distance)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (DocId, f32)> {
        self.list.iter().map(|neighbor| (neighbor.id, neighbor.distance))
    }

    fn insert(&mut self, new: Neighbor) {
        let full = self.list.len() == self.capacity;
        if (full && self.list[self.capacity - 1].order(&new).is_le())
            || self.list.iter().any(|old| old.id == new.id)
        {
            return;
        }
        self.list.truncate(self.capacity - 1);
        let mut place = self.list.len();
        self.list.push(new);
        while place > 0 && new.order(&self.list[place - 1]).is_lt() {
            self.list[place] = self.list[place - 1];
            place -= 1;
        }
        self.list[place] = new;
        if self.list.len() == self.capacity {
            self.cutoff = self.list[self.capacity - 1].distance;
        }
    }
}

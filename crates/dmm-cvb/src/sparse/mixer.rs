//! Weighted sums of the live topics of a few documents.

use super::largest::Largest;
use crate::shares::{Shares, WHOLE};

/// A document has at most this many live topics.
pub(super) const LIVE: usize = 8;

/// It lends this many of them to its neighbours, and a word suggests as many.
const LENT: usize = 4;

/// The live topics of a document, with its shares in them.
pub(crate) type Live = Shares<LIVE>;

/// A sum for each topic, which knows the few that are not zero. Make one for each thread.
pub(super) struct Mixer {
    /// In parts of [`WHOLE`].
    sums: Vec<i64>,
    /// The first `count` are the topics with a sum. There is a spare place after all of them.
    touched: Vec<u16>,
    count: usize,
}

impl Mixer {
    pub(super) fn new(topics: usize) -> Self {
        Self { sums: vec![0; topics], touched: vec![0; topics + 1], count: 0 }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, live: &Live, weight: u32) {
        if weight > 0 {
            self.add_places(live.places().take_while(|&(_, part)| part > 0), weight);
        }
    }

    /// Adds only the [`LENT`] largest shares, with no branch on how many there are. `weight` must not be zero.
    #[inline(always)]
    pub(super) fn add_largest(&mut self, live: &Live, weight: u32) {
        self.add_places(live.places().take(LENT), weight);
    }

    #[inline(always)]
    fn add_places(&mut self, places: impl Iterator<Item = (u16, u16)>, weight: u32) {
        let (sums, touched, mut count) = (&mut self.sums[..], &mut self.touched[..], self.count);
        for (topic, part) in places {
            let sum = &mut sums[usize::from(topic)];
            // Whether a topic is new cannot be predicted, so each is written down, and only a new one stays.
            touched[count] = topic;
            count += usize::from((*sum == 0) & (part > 0));
            *sum += i64::from(weight) * i64::from(part);
        }
        self.count = count;
    }

    /// The topics that have a sum, with that.
    #[inline(always)]
    pub(super) fn sums(&self) -> impl Iterator<Item = (usize, f32)> {
        self.touched[..self.count]
            .iter()
            .map(|&topic| (topic.into(), self.sums[usize::from(topic)] as f32 / f32::from(WHOLE)))
    }

    /// The largest sums, of which there must be one. It then starts afresh.
    #[inline(always)]
    pub(super) fn take(&mut self) -> Live {
        let mut largest = Largest::new();
        let sums = &mut self.sums[..];
        for &topic in &self.touched[..self.count] {
            largest.offer(topic.into(), std::mem::take(&mut sums[usize::from(topic)]) as f32);
        }
        self.count = 0;
        largest.into_shares()
    }
}

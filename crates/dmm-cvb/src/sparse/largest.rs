//! Keeping the largest of some shares, with no branches.

use crate::MAX_TOPICS;
use crate::shares::Shares;

/// A share below this part of the largest is dropped.
const TRACE: f32 = 0.02;
/// The bits of a [`Largest`] entry that hold its topic. The others are the leading bits of its share.
const TOPIC_BITS: u32 = 14;
const TOPIC_MASK: u32 = (1 << TOPIC_BITS) - 1;
const _: () = assert!(MAX_TOPICS <= TOPIC_MASK as usize);

/// The largest of some shares so far, as integers that sort as they do. Of equals, the lower topic comes first.
pub(super) struct Largest<const KEPT: usize>([u32; KEPT]);

impl<const KEPT: usize> Largest<KEPT> {
    pub(super) fn new() -> Self {
        Self([0; KEPT])
    }

    /// It takes no branch, as whether a share is large cannot be predicted.
    #[inline(always)]
    pub(super) fn offer(&mut self, topic: usize, share: f32) {
        // A share is never negative, so the bit of its sign is shifted out.
        let entry = (share.to_bits() << 1) & !TOPIC_MASK | (TOPIC_MASK - topic as u32);
        let before = self.0;
        for place in 0..KEPT {
            let above = if place == 0 { u32::MAX } else { before[place - 1] };
            self.0[place] = before[place].max(above.min(entry));
        }
    }

    /// Some share must have been positive.
    #[inline(always)]
    pub(super) fn into_shares(self) -> Shares<KEPT> {
        let trace = TRACE * share_in(self.0[0]);
        let (mut topics, mut shares) = ([0; KEPT], [0.0; KEPT]);
        for (place, entry) in self.0.into_iter().enumerate() {
            topics[place] = (!entry & TOPIC_MASK) as u16;
            shares[place] = if share_in(entry) < trace { 0.0 } else { share_in(entry) };
        }
        Shares::of_largest(topics, shares)
    }
}

#[inline(always)]
fn share_in(entry: u32) -> f32 {
    f32::from_bits((entry & !TOPIC_MASK) >> 1)
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn the_largest_are_kept_but_for_traces(parts in proptest::collection::vec(0..=200u8, 1..40)) {
        let gamma: Vec<f32> = parts.into_iter().map(f32::from).chain([101.0]).collect();
        let mut largest = Largest::<8>::new();
        gamma.iter().enumerate().for_each(|(topic, &share)| largest.offer(topic, share));
        let trace = TRACE * gamma.iter().copied().fold(0.0, f32::max);
        let without_traces: Vec<f32> = gamma.iter().map(|&share| if share < trace { 0.0 } else { share }).collect();
        proptest::prop_assert_eq!(largest.into_shares(), Shares::of(&without_traces));
    }
}

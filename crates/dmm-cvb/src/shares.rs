//! A document's γ in a few bytes, whatever the number of topics.

/// Shares are multiples of one over this, so that adding one to a count and taking it out is exact.
pub(crate) const WHOLE: u16 = 1024;

/// The `KEPT` largest entries of a γ, largest first, scaled to sum 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Shares<const KEPT: usize> {
    topics: [u16; KEPT],
    parts: [u16; KEPT],
}

impl<const KEPT: usize> Shares<KEPT> {
    pub(crate) fn all_in(topic: usize) -> Self {
        let mut shares = Self { topics: [0; KEPT], parts: [0; KEPT] };
        (shares.topics[0], shares.parts[0]) = (topic as u16, WHOLE);
        shares
    }

    pub(crate) fn of(gamma: &[f32]) -> Self {
        let mut kept = [(0, 0.0); KEPT];
        for (topic, &share) in gamma.iter().enumerate() {
            if share > kept[KEPT - 1].1 {
                let place = kept.partition_point(|&(_, larger)| larger >= share);
                kept[place..].rotate_right(1);
                kept[place] = (topic as u16, share);
            }
        }
        Self::of_largest(kept.map(|(topic, _)| topic), kept.map(|(_, share)| share))
    }

    /// From `shares` in falling order, of which the first is positive. A spare place gets topic 0, so that equal shares compare equal.
    #[inline(always)]
    pub(crate) fn of_largest(topics: [u16; KEPT], shares: [f32; KEPT]) -> Self {
        let mut total = 0.0;
        for share in shares {
            total += share;
        }
        let scale = f32::from(WHOLE) / total;
        let mut kept = Self { topics, parts: [0; KEPT] };
        for (place, share) in shares.into_iter().enumerate() {
            kept.parts[place] = (share * scale) as u16;
            kept.topics[place] = if kept.parts[place] > 0 { topics[place] } else { 0 };
        }
        kept.parts[0] = WHOLE - kept.parts[1..].iter().sum::<u16>();
        kept
    }

    /// The topic with the largest share.
    pub(crate) fn first(&self) -> usize {
        self.topics[0].into()
    }

    /// Each topic with its share, in parts of [`WHOLE`]. Spare places come last, and have none.
    #[inline(always)]
    pub(crate) fn places(&self) -> impl Iterator<Item = (u16, u16)> + Clone {
        self.topics.iter().copied().zip(self.parts.iter().copied())
    }

    #[inline(always)]
    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, f32)> + Clone {
        let held = self.places().take_while(|&(_, part)| part > 0);
        held.map(|(topic, part)| (usize::from(topic), f32::from(part) / f32::from(WHOLE)))
    }

    /// Adds `scale` times the shares to `row`.
    #[inline]
    pub(crate) fn add_to(self, row: &mut [f32], scale: f32) {
        for (topic, part) in self.topics.into_iter().zip(self.parts) {
            row[usize::from(topic)] += scale / f32::from(WHOLE) * f32::from(part);
        }
    }

    /// The share that lies in other topics than in `before`.
    #[inline(always)]
    pub(crate) fn moved_from(self, before: Self) -> f32 {
        // Comparing all pairs takes no branch, and goes in SIMD.
        let mut stayed = [0; KEPT];
        for (topic, part) in before.topics.into_iter().zip(before.parts) {
            for (place, stayed) in stayed.iter_mut().enumerate() {
                *stayed += u16::from(self.topics[place] == topic) * self.parts[place].min(part);
            }
        }
        f32::from(WHOLE - stayed.iter().sum::<u16>()) / f32::from(WHOLE)
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn the_largest_shares_are_kept_and_sum_to_one(gamma in proptest::collection::vec(0.03..1.0f32, 1..30)) {
        let (shares, largest) = (Shares::<4>::of(&gamma), tersely_numerics::largest(gamma.iter().copied(), 4));
        let total: f32 = largest.iter().map(|entry| entry.1).sum();
        proptest::prop_assert_eq!(shares.iter().map(|entry| entry.1).sum::<f32>(), 1.0);
        proptest::prop_assert_eq!(shares.moved_from(shares), 0.0);
        for ((topic, share), (_, true_share)) in shares.iter().zip(largest) {
            proptest::prop_assert!((gamma[topic] / true_share - 1.0).abs() < 2e-3);
            proptest::prop_assert!((share - true_share / total).abs() < 4e-3);
        }
    }
}

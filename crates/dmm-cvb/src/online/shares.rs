//! A document's γ in 16 bytes.

const KEPT: usize = 4;
/// Shares are multiples of one over this, so that adding one to a count and taking it out is exact.
const WHOLE: u16 = 1024;

/// The largest entries of a γ, scaled to sum 1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Shares {
    topics: [u16; KEPT],
    parts: [u16; KEPT],
}

impl Shares {
    pub(super) fn all_in(topic: usize) -> Self {
        Self { topics: [topic as u16, 0, 0, 0], parts: [WHOLE, 0, 0, 0] }
    }

    pub(super) fn of(gamma: &[f32]) -> Self {
        let mut kept = [(0, 0.0); KEPT];
        for (topic, &share) in gamma.iter().enumerate() {
            if share > kept[KEPT - 1].1 {
                let place = kept.partition_point(|&(_, larger)| larger >= share);
                kept[place..].rotate_right(1);
                kept[place] = (topic as u16, share);
            }
        }
        let scale = f32::from(WHOLE) / kept.iter().map(|&(_, share)| share).sum::<f32>();
        let mut parts = kept.map(|(_, share)| (share * scale) as u16);
        parts[0] = WHOLE - parts[1..].iter().sum::<u16>();
        Self { topics: kept.map(|(topic, _)| topic), parts }
    }

    #[inline]
    pub(super) fn iter(self) -> impl Iterator<Item = (usize, f32)> + Clone {
        let entries = self.topics.into_iter().zip(self.parts).take_while(|&(_, part)| part > 0);
        entries.map(|(topic, part)| (usize::from(topic), f32::from(part) / f32::from(WHOLE)))
    }

    /// Adds `scale` times the shares to `row`.
    #[inline]
    pub(super) fn add_to(self, row: &mut [f32], scale: f32) {
        for (topic, part) in self.topics.into_iter().zip(self.parts) {
            row[usize::from(topic)] += scale / f32::from(WHOLE) * f32::from(part);
        }
    }

    /// The share that lies in other topics than in `before`.
    pub(super) fn moved_from(self, before: Self) -> f32 {
        let kept = |(topic, share): (usize, f32)| {
            before.iter().find(|old| old.0 == topic).map_or(0.0, |old| old.1.min(share))
        };
        1.0 - self.iter().map(kept).sum::<f32>()
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn the_largest_shares_are_kept_and_sum_to_one(gamma in proptest::collection::vec(0.01..1.0f32, 1..30)) {
        let (shares, largest) = (Shares::of(&gamma), tersely_numerics::largest(gamma.iter().copied(), KEPT));
        let total: f32 = largest.iter().map(|entry| entry.1).sum();
        proptest::prop_assert_eq!(shares.iter().map(|entry| entry.1).sum::<f32>(), 1.0);
        proptest::prop_assert_eq!(shares.moved_from(shares), 0.0);
        for (kept, true_share) in shares.iter().zip(largest) {
            proptest::prop_assert!(kept.0 == true_share.0 as usize && (kept.1 - true_share.1 / total).abs() < 4e-3);
        }
    }
}

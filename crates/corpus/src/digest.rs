//! A hash that is the same on every machine and in every version, so that it can be saved.

const OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
/// The golden ratio, whose multiples spread evenly.
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
/// Brings the well-mixed high bits down, where the next multiplication spreads them.
const ROTATION: u32 = 29;

/// The hash of a sequence of numbers. It is quick, and not meant to withstand an attacker.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Digest(pub(crate) u64);

impl Digest {
    /// That of nothing.
    pub(crate) const EMPTY: Self = Self(OFFSET);

    pub(crate) fn of(numbers: impl IntoIterator<Item = impl Into<u64>>) -> Self {
        numbers.into_iter().fold(Self::EMPTY, Self::then)
    }

    /// That of the same sequence with `number` after it.
    #[inline]
    pub(crate) fn then(self, number: impl Into<u64>) -> Self {
        Self((self.0 ^ number.into()).wrapping_mul(MULTIPLIER).rotate_left(ROTATION))
    }
}

impl From<Digest> for u64 {
    fn from(digest: Digest) -> Self {
        digest.0
    }
}

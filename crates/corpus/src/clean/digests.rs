//! Sets of hashes, which let a model know texts again without holding them.

use foldhash::HashSet;

use crate::digest::Digest;

/// With serde it is a sorted list of numbers.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "Vec<u64>", into = "Vec<u64>"))]
pub(super) struct Digests(HashSet<u64>);

impl Digests {
    #[inline]
    pub(super) fn contains(&self, digest: Digest) -> bool {
        self.0.contains(&digest.0)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn insert(&mut self, digest: Digest) {
        self.0.insert(digest.0);
    }

    pub(super) fn remove(&mut self, digest: Digest) {
        self.0.remove(&digest.0);
    }
}

impl From<Vec<u64>> for Digests {
    fn from(list: Vec<u64>) -> Self {
        Self(list.into_iter().collect())
    }
}

impl From<Digests> for Vec<u64> {
    fn from(digests: Digests) -> Self {
        let mut list: Self = digests.0.into_iter().collect();
        list.sort_unstable();
        list
    }
}

//! Many small groups of vectors, and joining them into few.

use ndarray::ArrayView2;
use tersely_numerics::{Rows, spherical_kmeans};

use crate::Error;
use crate::embeddings::directions;
use crate::error::require;
use crate::tree::{means_of, ward};

/// Joining keeps a cost for each pair.
pub(super) const MOST_GROUPS: usize = 2000;

/// Vectors in small groups, by k-means on their directions. Joining those finds large groups of any
/// shape and size, where k-means alone would make them round and even.
///
/// ```
/// use dmm_cvb::SmallGroups;
///
/// let vectors = ndarray::array![[1.0, 0.0], [1.0, 0.2], [0.0, 1.0], [0.2, 1.0]];
/// let labels = SmallGroups::new(vectors.view(), 4, 0)?.joined(2, 1.0)?;
/// assert!(labels[0] == labels[1] && labels[1] != labels[2] && labels[2] == labels[3]);
/// # Ok::<(), dmm_cvb::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct SmallGroups {
    /// The group of each vector.
    labels: Vec<usize>,
    means: Rows,
    sizes: Vec<f32>,
}

impl SmallGroups {
    /// Puts the rows of `vectors` into at most `count` groups, from 1 to 2,000.
    ///
    /// # Errors
    /// If a value is not finite, or `count` is out of range.
    pub fn new(vectors: ArrayView2<'_, f32>, count: usize, seed: u64) -> Result<Self, Error> {
        require((1..=MOST_GROUPS).contains(&count), "groups", count as f64, "from 1 to 2000")?;
        let unit = directions(vectors)?;
        let (labels, _) = spherical_kmeans(&unit, count, seed);
        Ok(Self::of_labels(&unit, labels, count))
    }

    /// The `count` groups that the `labels` make of some `unit` vectors.
    pub(super) fn of_labels(unit: &Rows, labels: Vec<usize>, count: usize) -> Self {
        let (means, sizes) = means_of(unit, &labels, count);
        Self { labels, means, sizes }
    }

    /// The group of each vector, from 0, once at most `count` are left.
    ///
    /// Each step joins the pair with the least `‖c − d‖² · (mn / (m + n))^size_power`, for means `c`, `d` and
    /// sizes `m`, `n`. A power of 1 is Ward's method, and lower ones let the groups be more uneven.
    ///
    /// # Errors
    /// If `count` is 0, or `size_power` is not from 0 to 1.
    pub fn joined(&self, count: usize, size_power: f32) -> Result<Vec<usize>, Error> {
        require(count > 0, "groups", count as f64, "at least 1")?;
        require((0.0..=1.0).contains(&size_power), "size_power", size_power.into(), "from 0 to 1")?;
        let (tree, _) = ward(self.means.clone(), &self.sizes, size_power, count);
        Ok(tree.relabel(&self.labels, count))
    }
}

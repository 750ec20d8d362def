//! Many small groups of vectors, and joining them into few.

use ndarray::ArrayView2;
use rayon::prelude::*;
use tersely_numerics::{Rows, add_scaled, spherical_kmeans, squared_distance};

use crate::Error;
use crate::embeddings::directions;
use crate::error::require;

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
        let mut sizes = vec![0.0; count];
        labels.iter().for_each(|&group| sizes[group] += 1.0);
        let mut means = Rows::zeros(count, unit.width());
        for (id, &group) in labels.iter().enumerate() {
            add_scaled(means.row_mut(group), 1.0 / sizes[group], unit.row(id));
        }
        Ok(Self { labels, means, sizes })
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
        let mut joining = Joining::new(self, size_power);
        while joining.left.len() > count {
            joining.join_cheapest();
        }
        let mut numbers = vec![0; self.sizes.len()];
        for (number, &group) in joining.left.iter().enumerate() {
            joining.members[group].iter().for_each(|&member| numbers[member] = number);
        }
        Ok(self.labels.iter().map(|&group| numbers[group]).collect())
    }
}

struct Joining {
    means: Rows,
    sizes: Vec<f32>,
    size_power: f32,
    /// The groups that are left, in order, and the small ones in each.
    left: Vec<usize>,
    members: Vec<Vec<usize>>,
    /// The cost of each pair, in the row of its higher group.
    costs: Vec<Vec<f32>>,
    /// For each group, the lower one that is cheapest to join.
    partners: Vec<Option<usize>>,
}

impl Joining {
    fn new(groups: &SmallGroups, size_power: f32) -> Self {
        let all = 0..groups.sizes.len();
        let mut joining = Self {
            means: groups.means.clone(),
            sizes: groups.sizes.clone(),
            size_power,
            left: all.clone().filter(|&group| groups.sizes[group] > 0.0).collect(),
            members: all.clone().map(|group| vec![group]).collect(),
            costs: Vec::new(),
            partners: Vec::new(),
        };
        let row = |higher: usize| (0..higher).map(|lower| joining.cost(lower, higher)).collect();
        joining.costs = all.clone().into_par_iter().map(row).collect();
        joining.partners = all.map(|group| joining.partner_of(group)).collect();
        joining
    }

    fn cost(&self, first: usize, second: usize) -> f32 {
        let (m, n) = (self.sizes[first], self.sizes[second]);
        let weight = (m * n / (m + n)).powf(self.size_power);
        weight * squared_distance(self.means.row(first), self.means.row(second))
    }

    fn partner_of(&self, group: usize) -> Option<usize> {
        let lower = self.left.iter().copied().take_while(|&other| other < group);
        lower.min_by(|&first, &second| {
            self.costs[group][first].total_cmp(&self.costs[group][second])
        })
    }

    fn join_cheapest(&mut self) {
        let pairs = self.left.iter().filter_map(|&higher| Some((self.partners[higher]?, higher)));
        let cost = |&(lower, higher): &(usize, usize)| self.costs[higher][lower];
        let Some((kept, gone)) = pairs.min_by(|first, second| cost(first).total_cmp(&cost(second)))
        else {
            return;
        };
        self.absorb(kept, gone);

        for &other in self.left.iter().filter(|&&other| other != kept) {
            let (lower, higher) = (kept.min(other), kept.max(other));
            self.costs[higher][lower] = self.cost(lower, higher);
        }
        for &group in self.left.iter().filter(|&&group| group >= kept) {
            let costs = &self.costs[group];
            let is_stale =
                |partner: usize| [kept, gone].contains(&partner) || costs[kept] < costs[partner];
            if group == kept || self.partners[group].is_none_or(is_stale) {
                self.partners[group] = self.partner_of(group);
            }
        }
    }

    fn absorb(&mut self, kept: usize, gone: usize) {
        self.sizes[kept] += self.sizes[gone];
        let share = self.sizes[gone] / self.sizes[kept];
        let other = self.means.row(gone).to_vec();
        for (own, other) in self.means.row_mut(kept).iter_mut().zip(other) {
            *own += share * (other - *own);
        }
        let moved = std::mem::take(&mut self.members[gone]);
        self.members[kept].extend(moved);
        self.left.retain(|&group| group != gone);
    }
}

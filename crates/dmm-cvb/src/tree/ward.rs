//! Joining groups of vectors by Ward's method.

use rayon::prelude::*;
use tersely_numerics::{Rows, add_scaled, dot, squared_distance};

use super::{Join, TopicTree};

/// The mean and the size of each of `count` groups of `vectors`.
pub(crate) fn means_of(vectors: &Rows, groups: &[usize], count: usize) -> (Rows, Vec<f32>) {
    let mut sizes = vec![0.0; count];
    groups.iter().for_each(|&group| sizes[group] += 1.0);
    let mut means = Rows::zeros(count, vectors.width());
    for (id, &group) in groups.iter().enumerate() {
        add_scaled(means.row_mut(group), 1.0 / sizes[group], vectors.row(id));
    }
    (means, sizes)
}

/// Joins the groups that are not empty until `roots` are left, as [`SmallGroups::joined`](crate::SmallGroups::joined)
/// describes. The gain of a join is the change in the sum of each unit vector's cosine with its group's mean.
pub(crate) fn ward(
    means: Rows,
    sizes: &[f32],
    size_power: f32,
    roots: usize,
) -> (TopicTree, Vec<Join>) {
    let mut joining = Joining::new(means, sizes, size_power);
    let steps = joining.left.len().saturating_sub(roots);
    let joins: Vec<Join> = std::iter::from_fn(|| joining.join_cheapest()).take(steps).collect();
    let tree = TopicTree {
        steps: joins.iter().map(|join| (join.kept, join.gone)).collect(),
        is_leaf: sizes.iter().map(|&size| size > 0.0).collect(),
    };
    (tree, joins)
}

struct Joining {
    means: Rows,
    sizes: Vec<f32>,
    size_power: f32,
    /// The groups that are left, in order.
    left: Vec<usize>,
    /// The squared distance and the cost of each pair, in the row of its higher group.
    distances: Vec<Vec<f32>>,
    costs: Vec<Vec<f32>>,
    /// For each group, the lower one that is cheapest to join.
    partners: Vec<Option<usize>>,
}

impl Joining {
    fn new(means: Rows, sizes: &[f32], size_power: f32) -> Self {
        let all = 0..sizes.len();
        let distance = |lower, higher| squared_distance(means.row(lower), means.row(higher));
        let row = |higher: usize| (0..higher).map(|lower| distance(lower, higher)).collect();
        let mut joining = Self {
            distances: all.clone().into_par_iter().map(row).collect(),
            means,
            sizes: sizes.to_vec(),
            size_power,
            left: all.clone().filter(|&group| sizes[group] > 0.0).collect(),
            costs: Vec::new(),
            partners: Vec::new(),
        };
        let row = |higher: usize| (0..higher).map(|lower| joining.cost(lower, higher)).collect();
        joining.costs = all.clone().into_par_iter().map(row).collect();
        joining.partners = all.map(|group| joining.partner_of(group)).collect();
        joining
    }

    fn cost(&self, lower: usize, higher: usize) -> f32 {
        let (m, n) = (self.sizes[lower], self.sizes[higher]);
        let weight = (m * n / (m + n)).powf(self.size_power);
        weight * self.distances[higher][lower]
    }

    fn distance_mut(&mut self, first: usize, second: usize) -> &mut f32 {
        &mut self.distances[first.max(second)][first.min(second)]
    }

    fn partner_of(&self, group: usize) -> Option<usize> {
        let lower = self.left.iter().copied().take_while(|&other| other < group);
        lower.min_by(|&first, &second| {
            self.costs[group][first].total_cmp(&self.costs[group][second])
        })
    }

    fn join_cheapest(&mut self) -> Option<Join> {
        let pairs = self.left.iter().filter_map(|&higher| Some((self.partners[higher]?, higher)));
        let cost = |&(lower, higher): &(usize, usize)| self.costs[higher][lower];
        let (kept, gone) = pairs.min_by(|first, second| cost(first).total_cmp(&cost(second)))?;
        let least_of =
            |group: usize| self.partners[group].map(|partner| self.costs[group][partner]);
        let least_before: Vec<Option<f32>> = (0..self.sizes.len()).map(least_of).collect();
        let before = self.length_of_sum(kept) + self.length_of_sum(gone);
        self.absorb(kept, gone);
        let gain = self.length_of_sum(kept) - before;

        for &other in self.left.iter().filter(|&&other| other != kept) {
            let (lower, higher) = (kept.min(other), kept.max(other));
            self.costs[higher][lower] = self.cost(lower, higher);
        }
        for &group in self.left.iter().filter(|&&group| group >= kept) {
            let has_lost_partner =
                self.partners[group].is_none_or(|partner| [kept, gone].contains(&partner));
            let least = least_before[group].unwrap_or(f32::NEG_INFINITY);
            // Among equal vectors all have one partner, and looking through the others again would take cubic time.
            let prefers_kept = |cost: f32| cost < least || (cost == least && has_lost_partner);
            if group > kept && prefers_kept(self.costs[group][kept]) {
                self.partners[group] = Some(kept);
            } else if group == kept || has_lost_partner {
                self.partners[group] = self.partner_of(group);
            }
        }
        Some(Join { kept, gone, gain })
    }

    fn length_of_sum(&self, group: usize) -> f64 {
        let mean = self.means.row(group);
        f64::from(self.sizes[group]) * f64::from(dot(mean, mean)).sqrt()
    }

    fn absorb(&mut self, kept: usize, gone: usize) {
        self.sizes[kept] += self.sizes[gone];
        let share = self.sizes[gone] / self.sizes[kept];
        let other = self.means.row(gone).to_vec();
        for (own, other) in self.means.row_mut(kept).iter_mut().zip(other) {
            *own += share * (other - *own);
        }
        self.left.retain(|&group| group != gone);

        // The new mean lies between the old ones, so its distances follow from theirs (Lance and Williams).
        let shortcut = share * (1.0 - share) * *self.distance_mut(kept, gone);
        for other in self.left.clone().into_iter().filter(|&other| other != kept) {
            let to_gone = *self.distance_mut(gone, other);
            let to_kept = self.distance_mut(kept, other);
            *to_kept = (*to_kept + share * (to_gone - *to_kept) - shortcut).max(0.0);
        }
    }
}

#[cfg(test)]
#[test]
fn a_gain_is_the_change_in_summed_cosines() {
    let means = Rows::from_view(ndarray::array![[1.0, 0.0], [0.0, 1.0]].view());
    let (_, joins) = ward(means, &[3.0, 4.0], 1.0, 1);
    assert!((joins[0].gain - (5.0 - 7.0)).abs() < 1e-5);
}

//! Joining topics, cheapest pair first.

mod families;
mod gains;
mod likeness;
mod ward;

use gains::GroupCounts;
pub use likeness::Likeness;
pub(crate) use ward::{means_of, ward};

use crate::error::{require_length, require_topic};
use crate::params::Priors;
use crate::{Documents, Error};

/// Time grows with the cube of the leaves.
const MOST_LEAVES: usize = 1000;

/// The order in which topics join into ever broader groups: by [the likelihood of their texts](Self::new), or by
/// [their likeness](Self::of_likeness). It takes any topics, not only those of a fit.
///
/// ```
/// use dmm_cvb::{Corpus, TopicTree};
///
/// let corpus = Corpus::from_dense(ndarray::array![[3, 1, 0], [0, 0, 4], [1, 3, 0]].view())?;
/// let tree = TopicTree::new(&corpus, &[0, 1, 2], 0.1)?;
/// assert_eq!(tree.cut(2), [vec![0, 2], vec![1]]);
/// # Ok::<(), dmm_cvb::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TopicTree {
    /// Each step puts the second topic into the first.
    steps: Vec<(usize, usize)>,
    /// Whether each topic has documents, or is to be kept anyway.
    is_leaf: Vec<bool>,
}

/// How much of a tree to grow.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    /// One more than the highest label.
    pub(crate) leaves: usize,
    /// Joining ends when this many groups are left.
    pub(crate) roots: usize,
    /// No two of the first this many topics join.
    pub(crate) apart: usize,
}

/// One step of a tree.
#[derive(Clone, Copy)]
pub(crate) struct Join {
    pub(crate) kept: usize,
    pub(crate) gone: usize,
    /// The change in how well the groups fit their documents.
    pub(crate) gain: f64,
}

impl Shape {
    pub(crate) fn whole(leaves: usize) -> Self {
        Self { leaves, roots: 1, apart: 0 }
    }
}

impl TopicTree {
    /// The tree of `labels`, which has a topic below 1,000 for each document. Each step joins the two that lose the least
    /// of DMM's collapsed likelihood. `beta` is [the model's](crate::Model::beta); 0.1 suits short texts.
    ///
    /// # Errors
    /// If the documents break their contract, there is not one label for each, or a label or `beta`
    /// is out of range.
    pub fn new(documents: &dyn Documents, labels: &[usize], beta: f64) -> Result<Self, Error> {
        tersely_corpus::validate(documents)?;
        require_length("the list of labels", labels.len(), documents.document_count())?;
        Priors { beta, ..Priors::PAPER }.validate()?;
        let highest = labels.iter().copied().max().unwrap_or(0);
        require_topic(highest, MOST_LEAVES)?;
        Ok(Self::grow(documents, labels, Shape::whole(highest + 1), beta))
    }

    /// The topics that have documents.
    pub fn leaf_count(&self) -> usize {
        self.leaves().count()
    }

    /// The joins, in their order. Each puts the group of its second topic into that of its first, which then stands for both.
    pub fn steps(&self) -> &[(usize, usize)] {
        &self.steps
    }

    /// The leaves in each group once only `groups` are left, ordered by their lowest leaf. There is
    /// at least one group, and at most one for each leaf.
    pub fn cut(&self, groups: usize) -> Vec<Vec<usize>> {
        let mut members: Vec<Vec<usize>> = vec![Vec::new(); self.is_leaf.len()];
        for leaf in self.leaves() {
            members[leaf].push(leaf);
        }
        let steps = self.leaf_count().saturating_sub(groups);
        for &(kept, gone) in self.steps.iter().take(steps) {
            let moved = std::mem::take(&mut members[gone]);
            members[kept].extend(moved);
        }
        members.retain(|leaves| !leaves.is_empty());
        for leaves in &mut members {
            leaves.sort_unstable();
        }
        members.sort_unstable();
        members
    }

    /// Each of `labels` as the number of its group in a [cut](Self::cut).
    pub(crate) fn relabel(&self, labels: &[usize], groups: usize) -> Vec<usize> {
        let mut group_of = vec![0; self.is_leaf.len()];
        for (group, leaves) in self.cut(groups).into_iter().enumerate() {
            for leaf in leaves {
                group_of[leaf] = group;
            }
        }
        labels.iter().map(|&label| group_of[label]).collect()
    }

    /// The tree of checked input.
    pub(crate) fn grow(
        documents: &dyn Documents,
        labels: &[usize],
        shape: Shape,
        beta: f64,
    ) -> Self {
        Self::grow_with_joins(documents, labels, shape, beta).0
    }

    /// The same, with what each step gained.
    pub(crate) fn grow_with_joins(
        documents: &dyn Documents,
        labels: &[usize],
        shape: Shape,
        beta: f64,
    ) -> (Self, Vec<Join>) {
        let mut is_leaf: Vec<bool> = (0..shape.leaves).map(|topic| topic < shape.apart).collect();
        for &label in labels {
            is_leaf[label] = true;
        }
        let mut tree = Self { steps: Vec::new(), is_leaf };
        let mut live: Vec<usize> = tree.leaves().collect();
        let mut joins = Vec::new();
        if live.len() <= shape.roots {
            return (tree, joins);
        }

        let mut counts = GroupCounts::new(documents, labels, shape.leaves, beta);
        // A pair's gain is in the row of its higher topic.
        let all: Vec<usize> = (0..shape.leaves).collect();
        let row = |&topic: &usize| counts.gains(topic, &all[..topic]).collect();
        let mut gains: Vec<Vec<f64>> = all.iter().map(row).collect();
        while live.len() > shape.roots {
            let Some((kept, gone)) = best_pair(&live, &gains, shape.apart) else { break };
            joins.push(Join { kept, gone, gain: gains[gone][kept] });
            counts.join(kept, gone);
            live.retain(|&topic| topic != gone);
            for (&other, gain) in live.iter().zip(counts.gains(kept, &live)) {
                if other != kept {
                    gains[other.max(kept)][other.min(kept)] = gain;
                }
            }
            tree.steps.push((kept, gone));
        }
        (tree, joins)
    }

    fn leaves(&self) -> impl Iterator<Item = usize> {
        (0..self.is_leaf.len()).filter(|&topic| self.is_leaf[topic])
    }
}

/// The two `live` topics that gain most by joining, the lower first. Of equals it is the last.
fn best_pair(live: &[usize], gains: &[Vec<f64>], apart: usize) -> Option<(usize, usize)> {
    let mut best = None;
    let mut best_gain = f64::NEG_INFINITY;
    for (position, &higher) in live.iter().enumerate() {
        if higher < apart {
            continue;
        }
        for &lower in &live[..position] {
            let gain = gains[higher][lower];
            if gain.total_cmp(&best_gain).is_ge() {
                best = Some((lower, higher));
                best_gain = gain;
            }
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::counts::Counts;
    use crate::params::Priors;
    use crate::{Corpus, TopicPrior};

    proptest! {
        #[test]
        fn each_step_loses_the_least_likelihood(rows in vec((vec(0..12u32, 1..6), 0..6usize), 2..30)) {
            let (mut corpus, groups) = (Corpus::new(), rows.iter().map(|row| row.1).collect::<Vec<_>>());
            rows.iter().for_each(|row| corpus.push(&mut row.0.clone()).unwrap());
            let likelihood = |groups: &[usize]| {
                let mut counts = Counts::zeros(corpus.vocabulary_size(), 6);
                let gamma = crate::solver::one_hot(groups.len(), 6, |id| groups[id]);
                counts.recount(&Corpus::transpose(&corpus).unwrap(), &gamma, None);
                crate::objective::log_likelihood(&counts, Priors { topic: TopicPrior::Uniform, beta: 0.1 })
            };
            let tree = TopicTree::new(&corpus, &groups, 0.1).unwrap();
            for count in 2..=tree.leaf_count() {
                let before = tree.relabel(&groups, count);
                let partial = TopicTree::grow(&corpus, &groups, Shape { leaves: 6, roots: count, apart: 0 }, 0.1);
                prop_assert_eq!(&partial.relabel(&groups, count), &before);
                let joined = |(a, b)| before.iter().map(|&group| if group == b { a } else { group }).collect::<Vec<_>>();
                let pairs = (0..count).flat_map(|b| (0..b).map(move |a| (a, b)));
                let best = pairs.map(|pair| likelihood(&joined(pair))).fold(f64::MIN, f64::max);
                prop_assert!((likelihood(&tree.relabel(&groups, count - 1)) - best).abs() < 1e-6);
            }
        }
    }
}

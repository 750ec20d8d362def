//! The tree of a model's topics, from their likeness alone.

use std::cmp::Reverse;

use rayon::prelude::*;
use tersely_numerics::{Rows, argmax};

use super::{Likeness, MOST_LEAVES, TopicTree, ward};
use crate::Error;
use crate::error::require_length;

impl TopicTree {
    /// The tree of topics that hold `sizes` texts. It needs no texts, and every topic is a leaf.
    ///
    /// Fine topics of one theme may share few words, but are like the same other topics. So each is described by its
    /// likeness with all, and those vectors join by Ward's method, weighed by the roots of the sizes. Of over 1,000
    /// topics, the smallest first join the likest of the others.
    ///
    /// ```
    /// use dmm_cvb::{Likeness, TopicTree};
    ///
    /// let centroids = ndarray::array![[1.0, 0.1], [0.0, 1.0], [1.0, 0.0], [0.1, 1.0]];
    /// let tree = TopicTree::of_likeness(&Likeness::of_vectors(centroids.view())?, &[9, 9, 9, 9])?;
    /// assert_eq!(tree.cut(2), [[0, 2], [1, 3]]);
    /// # Ok::<(), dmm_cvb::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is not one size for each topic.
    pub fn of_likeness(likeness: &Likeness, sizes: &[u64]) -> Result<Self, Error> {
        require_length("the list of sizes", sizes.len(), likeness.topic_count())?;
        let mut large: Vec<usize> = (0..sizes.len()).collect();
        large.sort_by_key(|&topic| Reverse(sizes[topic]));
        let small = large.split_off(large.len().min(MOST_LEAVES));

        let to_likest = |&topic: &usize| (large[argmax(&likeness.row(topic, &large))], topic);
        let mut steps: Vec<(usize, usize)> = small.par_iter().map(to_likest).collect();

        let weights: Vec<f32> =
            large.iter().map(|&topic| (sizes[topic].max(1) as f32).sqrt()).collect();
        let (tree, _) = ward(descriptions(likeness, &large), &weights, 1.0, 1);
        steps.extend(tree.steps.iter().map(|&(kept, gone)| (large[kept], large[gone])));
        Ok(Self { steps, is_leaf: vec![true; sizes.len()] })
    }
}

/// For each of `topics`, the direction of its likeness with all of them.
fn descriptions(likeness: &Likeness, topics: &[usize]) -> Rows {
    let mut rows = Rows::zeros(topics.len(), topics.len());
    rows.update(
        || (),
        |(), place, row| {
            row[..topics.len()].copy_from_slice(&likeness.row(topics[place], topics));
            // A topic's likeness with itself would outweigh all the rest.
            row[place] = 0.0;
            row[place] = row.iter().copied().fold(f32::EPSILON, f32::max);
        },
    );
    rows.normalize();
    rows
}

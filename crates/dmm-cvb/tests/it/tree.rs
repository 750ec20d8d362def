//! The tree in which topics join.

use std::collections::BTreeSet;

use dmm_cvb::{Likeness, TopicTree};
use ndarray::Array2;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::{corpus, planted};

proptest! {
    #[test]
    fn each_cut_divides_the_leaves_and_refines_the_next(
        rows in vec((vec(0..20u32, 1..6), 0..9usize), 1..60),
    ) {
        let (texts, labels): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
        let tree = TopicTree::new(&corpus(&texts), &labels, 0.1).unwrap();
        let leaves = Vec::from_iter(BTreeSet::from_iter(labels));
        prop_assert_eq!(tree.leaf_count(), leaves.len());

        for count in 1..=leaves.len() {
            let groups = tree.cut(count);
            prop_assert_eq!(groups.len(), count);
            let mut members = groups.concat();
            members.sort_unstable();
            prop_assert_eq!(&members, &leaves);

            for finer in tree.cut(count + 1) {
                let holds_it = |group: &Vec<usize>| finer.iter().all(|leaf| group.contains(leaf));
                prop_assert!(groups.iter().any(holds_it));
            }
        }
    }

    #[test]
    fn the_halves_of_a_topic_join_first(topics in 2..7usize) {
        let corpus = planted(600, topics as u32);
        let halves: Vec<usize> = (0..600).map(|id| id % (2 * topics)).collect();
        let tree = TopicTree::new(&corpus, &halves, 0.1).unwrap();
        let expected: Vec<_> = (0..topics).map(|topic| vec![topic, topic + topics]).collect();
        prop_assert_eq!(tree.cut(topics), expected);
    }

    /// Topic `t` has a word of its own, and one of the family `t % families`.
    #[test]
    fn topics_join_their_families_first(families in 2..6usize, sizes in vec(20..200u64, 18..30)) {
        let weight = |(topic, word): (usize, usize)| f32::from(word == topic % families || word == families + topic);
        let weights = Array2::from_shape_fn((sizes.len(), families + sizes.len()), weight);
        let expected: Vec<Vec<usize>> = (0..families).map(|first| (first..sizes.len()).step_by(families).collect()).collect();
        for likeness in [Likeness::of_words(weights.view())?, Likeness::of_vectors(weights.view())?] {
            prop_assert!((likeness.of(1, &[1])?[0] - 1.0).abs() < 1e-5);
            let tree = TopicTree::of_likeness(&likeness, &sizes)?;
            prop_assert_eq!(tree.steps().len(), sizes.len() - 1);
            prop_assert_eq!(&tree.cut(families), &expected);
        }
    }
}

#[test]
fn the_smallest_of_very_many_topics_join_their_likest() {
    let vectors = Array2::from_shape_fn((1100, 2), |(topic, axis)| f32::from(topic % 2 == axis));
    let tree =
        TopicTree::of_likeness(&Likeness::of_vectors(vectors.view()).unwrap(), &[1; 1100]).unwrap();
    assert_eq!(tree.cut(2), [0, 1].map(|first| Vec::from_iter((first..1100).step_by(2))));
}

#[test]
fn weights_and_sizes_are_checked() {
    for wrong in [-1.0, f32::NAN, f32::INFINITY] {
        assert!(Likeness::of_words(ndarray::array![[1.0, wrong]].view()).is_err());
    }
    let likeness = Likeness::of_words(Array2::zeros((2, 3)).view()).unwrap();
    assert_eq!(likeness.of(0, &[1]).unwrap(), [0.0]);
    assert!(likeness.of(0, &[2]).is_err() && TopicTree::of_likeness(&likeness, &[1]).is_err());
}

#[test]
fn topics_without_any_words_still_join() {
    let wordless = corpus(&[vec![], vec![], vec![]]);
    let tree = TopicTree::new(&wordless, &[0, 1, 2], 0.1).unwrap();
    assert_eq!(tree.cut(3), [[0], [1], [2]]);
    assert_eq!(tree.cut(1), [[0, 1, 2]]);
}

#[test]
fn labels_and_beta_are_checked() {
    let corpus = corpus(&[vec![0], vec![1]]);
    assert!(TopicTree::new(&corpus, &[0], 0.1).is_err());
    assert!(TopicTree::new(&corpus, &[0, usize::MAX], 0.1).is_err());
    assert!(TopicTree::new(&corpus, &[0, 1], f64::NAN).is_err());
}

//! The tree in which topics join.

use std::collections::BTreeSet;

use dmm_cvb::TopicTree;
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
}

#[test]
fn labels_and_beta_are_checked() {
    let corpus = corpus(&[vec![0], vec![1]]);
    assert!(TopicTree::new(&corpus, &[0], 0.1).is_err());
    assert!(TopicTree::new(&corpus, &[0, usize::MAX], 0.1).is_err());
    assert!(TopicTree::new(&corpus, &[0, 1], f64::NAN).is_err());
}

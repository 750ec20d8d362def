//! Exact graphs.

use std::ops::ControlFlow;

use docgraph::*;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::{corpus, documents};

proptest! {
    #[test]
    fn the_index_equals_brute_force(
        texts in prop_oneof![documents(12, 5), documents(600, 10), documents(600, 90)],
        neighbors in 1..12usize,
    ) {
        let corpus = corpus(&texts);
        let cosine = WordCosine::new(&corpus)?;
        let graph = Knn::new(neighbors).word_cosine(&cosine)?;
        prop_assert_eq!(&graph, &Knn::new(neighbors).brute_force(&cosine)?);
        validate(&graph)?;
    }

    #[test]
    fn word_cosine_follows_its_formula(a in vec(0..700u32, 0..400), b in vec(0..700u32, 0..400)) {
        let dot = |a: &[u32], b: &[u32]| a.iter().map(|x| b.iter().filter(|&y| x == y).count() as f32).sum::<f32>();
        let expected = 1.0 - dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt();
        let corpus = corpus(&[a.clone(), b.clone()]);
        let cosine = WordCosine::new(&corpus)?;
        match cosine.query_bag(corpus.document(0))?.distance_to(1, f32::INFINITY) {
            Some(distance) => prop_assert!((distance - expected).abs() < 1e-6),
            None => prop_assert_eq!(dot(&a, &b), 0.0),
        }
    }

    #[test]
    fn brute_force_keeps_the_smallest_distances(points in vec(0..40u8, 0..150), neighbors in 1..6usize) {
        let gap = |a: u32, b: u32| f32::from(points[a as usize].abs_diff(points[b as usize]));
        let graph = Knn::new(neighbors).brute_force(&FnDistance::new(points.len(), |a, b| Some(gap(a, b))))?;
        for node in 0..points.len() as u32 {
            let others = (0..points.len() as u32).filter(|&other| other != node);
            let mut expected: Vec<f32> = others.map(|other| gap(node, other)).collect();
            expected.sort_by(f32::total_cmp);
            expected.truncate(neighbors);
            prop_assert_eq!(graph.distances(node), &expected[..]);
            prop_assert!(graph.neighbors(node).iter().map(|&other| gap(node, other)).eq(expected));
        }
    }

    #[test]
    fn a_symmetric_graph_has_each_edge_both_ways(texts in documents(30, 5)) {
        let directed = Knn::new(3).word_cosine(&WordCosine::new(&corpus(&texts))?)?;
        let symmetric = directed.to_symmetric();
        validate(&symmetric)?;
        for a in 0..texts.len() as u32 {
            prop_assert!(symmetric.distances(a).is_sorted());
            for b in 0..texts.len() as u32 {
                let either = directed.neighbors(a).contains(&b) || directed.neighbors(b).contains(&a);
                prop_assert_eq!(symmetric.neighbors(a).contains(&b), either);
            }
        }
    }
}

#[test]
fn short_lists_stay_short() {
    let texts = [vec![0, 1, 2], vec![0, 3, 4], vec![1, 3, 0], vec![9]];
    let graph = Knn::new(10).word_cosine(&WordCosine::new(&corpus(&texts)).unwrap()).unwrap();
    assert_eq!(graph.neighbors(0), [2, 1]);
    assert!(graph.neighbors(3).is_empty());
}

#[test]
fn ties_do_not_favour_the_first_rows() {
    let graph = Knn::new(5).brute_force(&FnDistance::new(500, |_, _| Some(1.0))).unwrap();
    let symmetric = graph.to_symmetric();
    assert!((0..500).all(|node| symmetric.neighbors(node).len() < 20));
}

#[test]
fn broken_contracts_are_errors() {
    let nan = FnDistance::new(3, |a, b| Some(if a + b == 3 { f32::NAN } else { 1.0 }));
    assert_eq!(Knn::new(1).brute_force(&nan), Err(Error::NonFiniteDistance { from: 1, to: 2 }));
    assert!(matches!(
        Knn::new(0).brute_force(&nan),
        Err(Error::Parameter { name: "neighbors", .. })
    ));
    assert_eq!(Graph::from_lists([[1], [1]]), Err(Error::SelfLoop { node: 1 }));
    let repeated = Error::RepeatedNeighbor { node: 0, neighbor: 1 };
    assert_eq!(Graph::from_lists([&[1, 1][..], &[]]), Err(repeated));
    let out_of_range = Error::NeighborOutOfRange { node: 0, neighbor: 1, count: 1 };
    assert_eq!(Graph::from_lists([[1]]), Err(out_of_range));
}

#[test]
fn a_callback_can_cancel() {
    let search = Knn::new(1).on_progress(|_| ControlFlow::Break(()));
    assert_eq!(search.brute_force(&FnDistance::new(9, |_, _| None)), Err(Error::Cancelled));
}

#[test]
fn texts_too_long_for_their_sums_to_rank_keep_their_neighbours() {
    let long = |words: u32| (0..words).collect::<Vec<_>>();
    let mut texts = vec![long(17_000), long(17_000), long(16_990), long(9000)];
    texts.extend((0..40).map(|word| vec![word, word + 1]));
    let corpus = corpus(&texts);
    let cosine = WordCosine::new(&corpus).unwrap();
    for neighbors in [1, 1000] {
        let plain = Knn::new(neighbors).brute_force(&cosine).unwrap();
        assert_eq!(Knn::new(neighbors).word_cosine(&cosine).unwrap(), plain);
    }
}

//! Exact graphs over dense vectors and Word Mover's Distance.

use docgraph::*;
use ndarray::{Array2, array};
use proptest::prelude::*;
use tersely_numerics::hash;

/// Every seventh row is zero.
fn vectors(rows: usize, width: usize, seed: u64) -> Array2<f32> {
    let value = |row: usize, column| {
        (hash(seed, (row * width + column) as u64) % 2001) as f32 / 1000.0 - 1.0
    };
    Array2::from_shape_fn(
        (rows, width),
        |(row, column)| if row % 7 == 3 { 0.0 } else { value(row, column) },
    )
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(32))]

    #[test]
    fn the_dense_graph_equals_brute_force(rows in 0..600usize, width in 1..20usize, neighbors in 1..12usize, seed: u64) {
        let cosine = DenseCosine::new(vectors(rows, width, seed).view())?;
        prop_assert_eq!(Knn::new(neighbors).dense_cosine(&cosine)?, Knn::new(neighbors).brute_force(&cosine)?);
    }

    #[cfg(feature = "wmd")]
    #[test]
    fn the_pruned_wmd_graph_equals_brute_force(texts in crate::common::documents(50, 7), neighbors in 1..6usize, seed: u64, euclidean: bool) {
        let cost = if euclidean { wmd::Cost::Euclidean } else { wmd::Cost::Cosine };
        let (corpus, movers) = (crate::common::corpus(&texts), wmd::WordMovers::new(vectors(50, 6, seed).view(), cost)?);
        let distance = Wmd::new(&corpus, &movers)?;
        let pruned = Knn::new(neighbors).wmd(&distance)?;
        let unpruned = FnDistance::new(texts.len(), |a, b| distance.query(b).distance_to(a, f32::INFINITY));
        prop_assert_eq!(pruned, Knn::new(neighbors).brute_force(&unpruned)?);
    }
}

#[test]
fn a_crowd_of_near_copies_hides_no_true_neighbour() {
    let mut points = vectors(5051, 8, 1) * 1e-7;
    points.column_mut(0).fill(1.0);
    for step in 0..50 {
        let angle = step as f32 * 0.02;
        points.row_mut(5000 + step).assign(&array![
            0.0,
            angle.cos(),
            angle.sin(),
            0.0,
            0.0,
            0.0,
            0.0,
            0.0
        ]);
    }
    points.row_mut(5050).fill(0.0);
    let graph = Knn::new(2).dense_cosine(&DenseCosine::new(points.view()).unwrap()).unwrap();
    assert!(
        (0..5050)
            .all(|id| graph.distances(id).iter().all(|distance| (0.0..0.01).contains(distance)))
    );
    assert!((5001..5049).all(
        |id| graph.neighbors(id).contains(&(id - 1)) && graph.neighbors(id).contains(&(id + 1))
    ));
    assert!(graph.neighbors(5050).is_empty());
}

#[test]
fn outside_vectors_are_checked_and_measured() {
    let cosine = DenseCosine::new(array![[3.0, 4.0]].view()).unwrap();
    let distance =
        cosine.query_vector(array![2.0, 0.0].view()).unwrap().distance_to(0, 9.0).unwrap();
    assert!((distance - 0.4).abs() < 1e-6);
    assert_eq!(
        cosine.query_vector(array![1.0].view()).unwrap_err(),
        Error::Width { actual: 1, expected: 2 }
    );
    assert_eq!(
        DenseCosine::new(array![[1.0], [f32::NAN]].view()).unwrap_err(),
        Error::NonFiniteVector { row: 1 }
    );
}

#[cfg(feature = "wmd")]
#[test]
fn texts_that_share_no_word_can_be_neighbours() {
    // Words 0 and 1 are alike; 2 and 3 have no vector.
    let movers = wmd::WordMovers::new(
        array![[1.0, 0.1], [1.0, 0.2], [0.0, 0.0], [0.0, 0.0]].view(),
        wmd::Cost::Cosine,
    )
    .unwrap();
    let corpus = crate::common::corpus(&[vec![0], vec![1], vec![2], vec![2, 2], vec![3], vec![]]);
    let graph = Knn::new(3).wmd(&Wmd::new(&corpus, &movers).unwrap()).unwrap();
    assert_eq!(
        (0..6).map(|id| graph.neighbors(id)).collect::<Vec<_>>(),
        [&[1][..], &[0], &[3], &[2], &[], &[]]
    );
}

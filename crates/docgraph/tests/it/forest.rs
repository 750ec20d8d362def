//! The approximate graph of dense vectors.

use std::ops::ControlFlow;

use docgraph::{DenseCosine, DocId, Error, Graph, Knn, Neighbors};
use ndarray::Array2;
use proptest::prelude::*;
use tersely_numerics::hash;

const WIDTH: usize = 12;

/// Points around so many `centres`, at most `spread` from theirs on each axis. Every 50th is zero.
fn bundles(points: usize, centres: usize, spread: f32, seed: u64) -> DenseCosine {
    let noise = |seed, row: usize, column| {
        f32::from(hash(seed, (row * WIDTH + column) as u64) as i16) / 32768.0
    };
    let value = |(row, column): (usize, usize)| match row % 50 {
        49 => 0.0,
        _ => noise(seed, row % centres, column) + spread * noise(!seed, row, column),
    };
    DenseCosine::new(Array2::from_shape_fn((points, WIDTH), value).view()).unwrap()
}

fn recall(found: &Graph, exact: &Graph) -> f64 {
    let hits =
        |id| found.neighbors(id).iter().filter(|other| exact.neighbors(id).contains(other)).count();
    (0..exact.node_count() as DocId).map(hits).sum::<usize>() as f64 / exact.edge_count() as f64
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(8))]
    #[test]
    fn one_leaf_gives_the_exact_graph(points in 0..300usize, neighbors in 1..25usize, seed: u64) {
        let cosine = bundles(points, 5, 1.0, seed);
        prop_assert_eq!(Knn::new(neighbors).dense_forest(&cosine, seed)?, Knn::new(neighbors).dense_cosine(&cosine)?);
    }
}

#[test]
fn it_finds_the_true_neighbours_of_scattered_points_and_of_near_copies() {
    for (centres, spread) in [(6000, 0.0), (2, 0.02)] {
        let cosine = bundles(6000, centres, spread, 1);
        let found = Knn::new(9).dense_forest(&cosine, 0).unwrap();
        let recall = recall(&found, &Knn::new(9).dense_cosine(&cosine).unwrap());
        assert!(recall > 0.98, "{recall} around {centres} centres");
    }
}

#[test]
fn it_is_the_same_on_any_number_of_threads_and_can_be_cancelled() {
    let cosine = bundles(2500, 3, 0.0, 2);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Knn::new(5).dense_forest(&cosine, 7).unwrap())
    };
    assert_eq!(on(1), on(3));
    let cancelled = Knn::new(5).on_progress(|_| ControlFlow::Break(())).dense_forest(&cosine, 0);
    assert!(matches!(cancelled, Err(Error::Cancelled)));
}

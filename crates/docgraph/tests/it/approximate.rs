//! GNNS and the growing graph.

use docgraph::*;
use ndarray::Array2;
use proptest::collection::vec;
use proptest::prelude::*;
use tersely_numerics::hash;

use crate::common::{corpus, documents};

/// The share of true neighbours that `found` matches with one as near.
fn recall(found: &Graph, exact: &Graph) -> f64 {
    let hits = |id| {
        let farthest = exact.distances(id).last().unwrap_or(&0.0);
        found.distances(id).iter().filter(|&distance| distance <= farthest).count()
    };
    (0..exact.node_count() as u32).map(hits).sum::<usize>() as f64 / exact.edge_count() as f64
}

fn points(count: usize) -> Array2<f32> {
    Array2::from_shape_fn((count, 6), |(row, axis)| {
        (hash(row as u64, axis as u64) % 1000) as f32 - 500.0
    })
}

fn sparse_texts() -> Corpus {
    let text = |id| (0..5).map(|i| (hash(id, i) % 60 * (hash(id, i + 5) % 60)) as u32).collect();
    corpus(&(0..3000).map(text).collect::<Vec<_>>())
}

proptest! {
    #[test]
    fn lists_stay_valid_true_and_never_get_worse(
        texts in documents(30, 5), batches in vec(vec(0..1000u32, 0..30), 1..6), random: bool, neighbors in 1..6usize,
    ) {
        prop_assume!(!texts.is_empty());
        let corpus = corpus(&texts);
        let cosine = WordCosine::new(&corpus)?;
        let gnns = Gnns::builder().starts(if random { Starts::Random } else { Starts::Proposed }).build()?;
        let mut growing = GnnsGraph::new(&cosine, neighbors, gnns)?;
        for batch in batches {
            let before = growing.to_graph();
            growing.visit(&batch.iter().map(|id| id % texts.len() as u32).collect::<Vec<_>>())?;
            let after = growing.to_graph();
            validate(&after)?;
            for id in 0..texts.len() as u32 {
                let (old, new) = (before.distances(id), after.distances(id));
                prop_assert!(new.is_sorted() && (old.len()..=neighbors).contains(&new.len()));
                prop_assert!(old.iter().zip(new).all(|(old, new)| new <= old));
                let true_distance = |&other| cosine.query(id).distance_to(other, f32::INFINITY).unwrap();
                prop_assert!(after.neighbors(id).iter().map(true_distance).eq(new.iter().copied()));
            }
        }
    }
}

#[test]
fn proposed_starts_see_what_random_ones_miss() {
    let corpus = sparse_texts();
    let cosine = WordCosine::new(&corpus).unwrap();
    let exact = Knn::new(9).word_cosine(&cosine).unwrap();
    let recall_from = |starts| {
        let gnns = Gnns::builder().starts(starts).build().unwrap();
        recall(&Knn::new(9).approximate(&cosine, gnns, 1).unwrap(), &exact)
    };
    assert!(recall_from(Starts::Proposed) > 0.98 && recall_from(Starts::Random) < 0.7);
}

#[test]
fn walking_finds_dense_neighbours_at_any_thread_count() {
    let cosine = DenseCosine::new(points(4000).view()).unwrap();
    let [one, seven] = [1, 7].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Knn::new(9).approximate(&cosine, Gnns::default(), 3).unwrap())
    });
    assert!(one == seven && recall(&one, &Knn::new(9).dense_cosine(&cosine).unwrap()) > 0.95);
}

#[test]
fn a_query_from_outside_finds_its_twin() {
    let corpus = sparse_texts();
    let cosine = WordCosine::new(&corpus).unwrap();
    let mut graph = GnnsGraph::new(&cosine, 3, Gnns::default()).unwrap();
    graph.visit(&(0..3000).collect::<Vec<_>>()).unwrap();
    let found = graph.search(cosine.query_bag(corpus.document(77)).unwrap()).unwrap();
    assert_eq!((found.len(), found[0]), (3, (77, 0.0)));
    assert_eq!(graph.visit(&[3000]), Err(Error::NodeOutOfRange { node: 3000, count: 3000 }));
}

#[test]
fn only_a_settling_graph_stops_searching() {
    use std::sync::atomic::{AtomicBool, Ordering};

    for settles in [true, false] {
        let has_measured = AtomicBool::new(false);
        let unrelated = FnDistance::new(20, |_, _| {
            has_measured.store(true, Ordering::Relaxed);
            None
        });
        let mut graph = GnnsGraph::new(&unrelated, 2, Gnns::default()).unwrap().settling(settles);
        for _ in 0..3 {
            has_measured.store(false, Ordering::Relaxed);
            graph.visit(&(0..20).collect::<Vec<_>>()).unwrap();
        }
        assert_eq!(has_measured.load(Ordering::Relaxed), !settles);
    }
}

//! Starts from embeddings.

use std::collections::HashSet;

use dmm_cvb::{Corpus, Dmm, Embeddings, Graph, MultiStart, SmallGroups, Smoothing};
use ndarray::{Array2, Axis};
use proptest::prelude::*;

const POINTS: usize = 14;

/// Joins single points, and works out every cost afresh at each step.
fn joined_plainly(points: &Array2<f32>, count: usize, power: f32) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = (0..points.nrows()).map(|point| vec![point]).collect();
    while groups.len() > count {
        let cost = |&(first, second): &(usize, usize)| {
            let mean =
                |group: usize| points.select(Axis(0), &groups[group]).mean_axis(Axis(0)).unwrap();
            let (gap, m, n) = (
                mean(first) - mean(second),
                groups[first].len() as f32,
                groups[second].len() as f32,
            );
            gap.dot(&gap) * (m * n / (m + n)).powf(power)
        };
        let pairs =
            (0..groups.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        let (kept, gone) = pairs.min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap();
        let moved = groups.remove(gone);
        groups[kept].extend(moved);
    }
    groups
}

proptest! {
    #[test]
    fn joining_takes_the_cheapest_pair_each_time(
        values in prop::collection::vec(-1.0..1.0_f32, POINTS * 6),
        count in 1..POINTS,
        power in prop::sample::select(&[0.25, 0.5, 1.0][..]),
    ) {
        let mut points = Array2::from_shape_vec((POINTS, 6), values)?;
        points.rows_mut().into_iter().for_each(|mut row| row /= row.dot(&row).sqrt());
        let labels = SmallGroups::new(points.view(), POINTS, 0)?.joined(count, power)?;

        prop_assert_eq!(HashSet::<&usize>::from_iter(&labels).len(), count);
        for group in joined_plainly(&points, count, power) {
            prop_assert!(group.iter().all(|&point| labels[point] == labels[group[0]]));
        }
    }
}

#[test]
fn themes_that_only_embeddings_show_are_all_found() {
    const THEMES: usize = 30;
    const TEXTS: usize = 6 * THEMES;
    // The words follow another grouping, which a start from them would keep.
    let count = |(text, word): (usize, usize)| u32::from(text / 6 == word);
    let corpus = Corpus::from_dense(Array2::from_shape_fn((TEXTS, THEMES), count).view()).unwrap();
    let graph = Graph::from_lists(vec![[0; 0]; TEXTS]).unwrap();
    let value = |(text, axis): (usize, usize)| {
        f32::from(text % THEMES == axis) + (text * axis % 7) as f32 / 50.0
    };
    let vectors = Array2::from_shape_fn((TEXTS, THEMES), value);
    let embeddings = Embeddings::new(vectors.view(), 15.0).unwrap();

    let starts = MultiStart::new(&corpus, &graph, Smoothing::default()).embeddings(&embeddings);
    let fit = starts.fit(&Dmm::builder(THEMES).build().unwrap()).unwrap();
    let labels = fit.model().predict_embedded(&corpus, vectors.view()).unwrap();
    let topics: HashSet<usize> = labels.iter().map(|label| label.topic).collect();
    assert_eq!(topics.len(), THEMES);
    assert!((0..TEXTS).all(|text| labels[text].topic == labels[text % THEMES].topic));
}

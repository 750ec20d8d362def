//! k-means on the unit sphere.

use rayon::prelude::*;

use crate::{Rows, add_scaled, argmax, uniform};

/// Points compared with the centres in one matrix product.
const RUN: usize = 96;
const MAX_ITERATIONS: usize = 30;
/// It ends once no more than one in so many points changes its cluster.
const POINTS_PER_MOVE: usize = 1000;
/// The points that are tried for each of the first centres.
const TRIALS: usize = 4;

/// Groups rows of unit length into at most `count` clusters by cosine. Gives each row's cluster, and
/// the sum of the cosines with their centres.
pub fn spherical_kmeans(points: &Rows, count: usize, seed: u64) -> (Vec<usize>, f64) {
    if points.count() == 0 {
        return (Vec::new(), 0.0);
    }
    let mut centres = first_centres(points, count.max(1), seed);
    let mut nearest = assign(points, &centres);
    for _ in 0..MAX_ITERATIONS {
        centres = Rows::zeros(centres.count(), points.width());
        for (id, &(cluster, _)) in nearest.iter().enumerate() {
            add_scaled(centres.row_mut(cluster), 1.0, points.row(id));
        }
        centres.normalize();
        let next = assign(points, &centres);
        let moves = nearest.iter().zip(&next).filter(|((old, _), (new, _))| old != new).count();
        nearest = next;
        if POINTS_PER_MOVE * moves <= points.count() {
            break;
        }
    }
    let clusters = nearest.iter().map(|&(cluster, _)| cluster).collect();
    let fit = nearest.iter().map(|&(_, cosine)| f64::from(cosine)).sum();
    (clusters, fit)
}

/// Each point's nearest centre, and their cosine. Only those of one run are held at a time.
fn assign(points: &Rows, centres: &Rows) -> Vec<(usize, f32)> {
    let (ids, centre_ids) = (ids_of(points), ids_of(centres));
    let mut nearest = vec![(0, 0.0); ids.len()];
    let runs = ids.par_chunks(RUN).zip(nearest.par_chunks_mut(RUN));
    runs.for_each_init(Vec::new, |cosines, (ids, nearest)| {
        cosines.resize(ids.len() * centres.count(), 0.0);
        points.products(ids, centres, &centre_ids, cosines);
        for (nearest, row) in nearest.iter_mut().zip(cosines.chunks_exact(centres.count())) {
            let centre = argmax(row);
            *nearest = (centre, row[centre]);
        }
    });
    nearest
}

fn ids_of(rows: &Rows) -> Vec<u32> {
    (0..rows.count() as u32).collect()
}

/// Points × `chosen` rows of `others`.
fn cosines(points: &Rows, others: &Rows, chosen: &[u32]) -> Vec<f32> {
    let ids = ids_of(points);
    let mut cosines = vec![0.0; points.count() * chosen.len()];
    let runs = ids.par_chunks(RUN).zip(cosines.par_chunks_mut(RUN * chosen.len()));
    runs.for_each(|(ids, out)| points.products(ids, others, chosen, out));
    cosines
}

/// Greedy k-means++: of a few points drawn by their distance from the centres so far, take the best.
fn first_centres(points: &Rows, count: usize, seed: u64) -> Rows {
    let mut centres = Rows::zeros(count, points.width());
    // A row of zeros is no direction, and must not become a centre.
    let mut gaps: Vec<f32> =
        (0..points.count()).map(|id| 2.0 * crate::dot(points.row(id), points.row(id))).collect();
    for centre in 0..count {
        let drawn = draw_by_gap(&gaps, seed, centre);
        let cosines = cosines(points, points, &drawn);
        let gaps_with = |trial: usize| {
            let by_point = gaps.iter().zip(cosines.chunks_exact(TRIALS));
            by_point.map(move |(gap, cosines)| gap.min(1.0 - cosines[trial]).max(0.0))
        };
        // The best leaves the smallest gaps.
        let scores: [f32; TRIALS] = std::array::from_fn(|trial| -gaps_with(trial).sum::<f32>());
        let best = argmax(&scores);
        centres.row_mut(centre).copy_from_slice(points.row(drawn[best] as usize));
        gaps = gaps_with(best).collect();
    }
    centres
}

/// The points to try for `centre`, each drawn with a chance in proportion to its gap.
fn draw_by_gap(gaps: &[f32], seed: u64, centre: usize) -> [u32; TRIALS] {
    let mut total = 0.0;
    let mut running_sums = Vec::with_capacity(gaps.len());
    for &gap in gaps {
        total += f64::from(gap);
        running_sums.push(total);
    }
    std::array::from_fn(|trial| {
        let share = uniform(seed, (centre * TRIALS + trial) as u64);
        let point = running_sums.partition_point(|&sum| sum <= share * total);
        point.min(gaps.len() - 1) as u32
    })
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn separate_bundles_are_found(bundles in 1..12usize, seed: u64) {
        let mut points = crate::rows::tests::noise(20 * bundles, 12, 0.05, seed);
        (0..points.count()).for_each(|id| points.row_mut(id)[id % bundles] = 1.0);
        points.normalize();
        let (clusters, fit) = spherical_kmeans(&points, bundles, seed);
        proptest::prop_assert!(fit > 0.99 * points.count() as f64);
        proptest::prop_assert!((0..points.count()).all(|id| clusters[id] == clusters[id % bundles]));
    }

    #[test]
    fn a_row_of_zeros_is_no_first_centre(seed: u64) {
        let mut points = Rows::zeros(200, 2);
        points.row_mut(77)[1] = 1.0;
        let centres = first_centres(&points, 1, seed);
        proptest::prop_assert_eq!(centres.row(0), points.row(77));
    }

    #[test]
    fn points_are_drawn_by_their_gaps_and_anew_for_each_centre(seed: u64) {
        let drawn = (0..500).flat_map(|centre| draw_by_gap(&[1.0, 0.0, 3.0], seed, centre));
        proptest::prop_assert!((1380..1620).contains(&drawn.filter(|&point| point == 2).count()));
        let even = [1.0; 1000];
        proptest::prop_assert_ne!(draw_by_gap(&even, seed, 0), draw_by_gap(&even, seed, 1));
    }
}

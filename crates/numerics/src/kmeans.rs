//! k-means on the unit sphere.

use rayon::prelude::*;

use crate::{Rows, add_scaled, argmax, hash};

/// Points compared with the centres in one matrix product.
const RUN: usize = 96;
const MAX_ITERATIONS: usize = 30;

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
        nearest.iter().enumerate().for_each(|(id, &(cluster, _))| {
            add_scaled(centres.row_mut(cluster), 1.0, points.row(id))
        });
        centres.normalize();
        let before = std::mem::replace(&mut nearest, assign(points, &centres));
        if 1000 * before.iter().zip(&nearest).filter(|(old, new)| old.0 != new.0).count()
            <= points.count()
        {
            break;
        }
    }
    (
        nearest.iter().map(|pair| pair.0).collect(),
        nearest.iter().map(|pair| f64::from(pair.1)).sum(),
    )
}

/// Each point's nearest centre, and their cosine.
fn assign(points: &Rows, centres: &Rows) -> Vec<(usize, f32)> {
    let cosines = cosines(points, centres, &(0..centres.count() as u32).collect::<Vec<_>>());
    let nearest = |row: &[f32]| {
        let centre = argmax(row);
        (centre, row[centre])
    };
    cosines.par_chunks_exact(centres.count()).map(nearest).collect()
}

/// Points × `chosen` rows of `others`.
fn cosines(points: &Rows, others: &Rows, chosen: &[u32]) -> Vec<f32> {
    let (ids, mut cosines): (Vec<u32>, _) =
        ((0..points.count() as u32).collect(), vec![0.0; points.count() * chosen.len()]);
    let runs = ids.par_chunks(RUN).zip(cosines.par_chunks_mut(RUN * chosen.len()));
    runs.for_each(|(ids, out)| points.products(ids, others, chosen, out));
    cosines
}

/// Greedy k-means++: of a few points drawn by their distance from the centres so far, take the best.
fn first_centres(points: &Rows, count: usize, seed: u64) -> Rows {
    const TRIALS: usize = 4;
    let mut centres = Rows::zeros(count, points.width());
    // A row of zeros is no direction, and must not become a centre.
    let mut gaps: Vec<f32> =
        (0..points.count()).map(|id| 2.0 * crate::dot(points.row(id), points.row(id))).collect();
    for centre in 0..count {
        let running = |sum: &mut f64, &gap: &f32| {
            *sum += f64::from(gap);
            Some(*sum)
        };
        let sums: Vec<f64> = gaps.iter().scan(0.0, running).collect();
        let drawn: [u32; TRIALS] = std::array::from_fn(|trial| {
            let share =
                (hash(seed, (centre * TRIALS + trial) as u64) >> 11) as f64 / (1u64 << 53) as f64;
            sums.partition_point(|&sum| sum <= share * sums[sums.len() - 1]).min(sums.len() - 1)
                as u32
        });
        let cosines = cosines(points, points, &drawn);
        let gaps_with = |trial: usize| {
            gaps.iter()
                .zip(cosines.chunks_exact(TRIALS))
                .map(move |(gap, row)| gap.min(1.0 - row[trial]).max(0.0))
        };
        let best =
            argmax(&std::array::from_fn::<f32, TRIALS, _>(|trial| -gaps_with(trial).sum::<f32>()));
        centres.row_mut(centre).copy_from_slice(points.row(drawn[best] as usize));
        gaps = gaps_with(best).collect();
    }
    centres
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
}

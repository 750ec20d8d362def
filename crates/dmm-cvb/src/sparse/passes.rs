//! Passes over the live topics of all documents.

use rayon::prelude::*;
use tersely_numerics::{prefetch, vectorized};

use super::mixer::{Live, Mixer};
use crate::solver::ahead;
use crate::{DocId, Neighbors};

/// Rows that one thread takes at a time.
pub(super) const RUN: usize = 512;
/// Weights are integers, and those of a document and its neighbours add up to about this.
const WEIGHT: f32 = (1u32 << 31) as f32;

/// One step of Eq 9.
pub(super) fn smooth(
    graph: &dyn Neighbors,
    rho: f32,
    topics: usize,
    gamma: &[Live],
    smoothed: &mut [Live],
) {
    update(
        smoothed,
        || Mixer::new(topics),
        #[inline(always)]
        |mixer, id, live| {
            for &other in graph.neighbors(ahead(id, gamma.len())) {
                prefetch(&gamma[other as usize..][..1]);
            }
            let neighbors = graph.neighbors(id as DocId);
            if neighbors.iter().all(|&other| gamma[other as usize] == gamma[id]) {
                *live = gamma[id];
                return;
            }
            mixer.add(&gamma[id], ((1.0 - rho) * WEIGHT) as u32);
            // Rounded up, as it must not be zero.
            let weight = (rho * WEIGHT) as u32 / neighbors.len() as u32 + 1;
            for &other in neighbors {
                mixer.add_largest(&gamma[other as usize], weight);
            }
            *live = mixer.take();
        },
    );
}

/// Halfway from `old` to `new`.
pub(super) fn average(topics: usize, old: &[Live], new: &[Live], averaged: &mut [Live]) {
    update(
        averaged,
        || Mixer::new(topics),
        #[inline(always)]
        |mixer, id, live| {
            mixer.add(&old[id], 1);
            mixer.add(&new[id], 1);
            *live = mixer.take();
        },
    );
}

/// Sets the share of each document that has `moved` to other topics, and gives their mean.
pub(super) fn measure(old: &[Live], new: &[Live], moved: &mut [f32]) -> f64 {
    update(
        moved,
        || (),
        #[inline(always)]
        |(), id, moved| *moved = new[id].moved_from(old[id]),
    );
    moved.iter().copied().map(f64::from).sum::<f64>() / moved.len() as f64
}

/// Visits every row in parallel, with its index and scratch space from `init`.
pub(super) fn update<T: Send, S>(
    rows: &mut [T],
    init: impl Fn() -> S + Sync + Send,
    visit: impl Fn(&mut S, usize, &mut T) + Sync,
) {
    rows.par_chunks_mut(RUN).enumerate().for_each_init(init, |scratch, (run, rows)| {
        vectorized(
            #[inline(always)]
            || {
                for (offset, row) in rows.iter_mut().enumerate() {
                    visit(scratch, run * RUN + offset, row);
                }
            },
        );
    });
}

#[cfg(test)]
#[test]
fn a_step_at_a_rate_of_zero_changes_nothing() {
    let gamma = [Live::all_in(0), Live::all_in(1)];
    let mut smoothed = [Live::all_in(2); 2];
    smooth(&crate::Graph::from_lists([[1], [0]]).unwrap(), 0.0, 3, &gamma, &mut smoothed);
    assert_eq!(smoothed, gamma);
}

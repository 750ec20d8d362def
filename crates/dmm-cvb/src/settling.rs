//! Measuring how far γ moves, and ending oscillation.
//!
//! All documents update from the same counts. That is parallel and repeatable but not monotone: two
//! documents can swap topics for ever. Once most movement is of that kind, old and new γ are averaged.

use tersely_numerics::{Rows, dot, l1_distance, uniform_f32};

/// γ is flipping if two iterations together moved it less than this share of the last one alone.
pub(crate) const FLIPPING: f64 = 0.25;

pub(crate) struct Settling {
    /// A random direction. Projecting on it remembers an earlier γ in one number a document.
    probe: Vec<f32>,
    /// The projections one and two iterations ago.
    history: [Vec<f32>; 2],
    damped: bool,
}

impl Settling {
    pub(crate) fn new(stride: usize) -> Self {
        let probe = (0..stride as u64).map(|k| uniform_f32(0, k));
        Self { probe: probe.collect(), history: Default::default(), damped: false }
    }

    /// Damps `new` if need be, and returns the mean share of a document that changed topic.
    pub(crate) fn settle(&mut self, old: &Rows, new: &mut Rows) -> f64 {
        let runs = new.update(
            || (0.0, Vec::with_capacity(256)),
            |(change, projections), id, row| {
                *change += l1_distance(old.row(id), row);
                if self.damped {
                    row.iter_mut()
                        .zip(old.row(id))
                        .for_each(|(new, old)| *new = average(*new, *old));
                } else {
                    projections.push(dot(row, &self.probe));
                }
            },
        );
        let change: f64 = runs.iter().map(|run| f64::from(run.0)).sum();
        if !self.damped {
            self.watch(runs.into_iter().flat_map(|run| run.1).collect());
        }
        change / 2.0 / old.count() as f64
    }

    fn watch(&mut self, now: Vec<f32>) {
        let moved =
            |then: &[f32]| now.iter().zip(then).map(|(a, b)| f64::from(a - b).abs()).sum::<f64>();
        let [last, before] = &self.history;
        self.damped = !before.is_empty() && moved(before) < FLIPPING * moved(last);
        self.history.swap(0, 1);
        self.history[0] = now;
    }
}

/// Halving again and again must end at zero, not among the denormals.
#[inline]
fn average(a: f32, b: f32) -> f32 {
    if a + b < 1e-9 { 0.0 } else { (a + b) / 2.0 }
}

#[cfg(test)]
#[test]
fn the_change_is_the_mean_share_that_moved() {
    let old = Rows::from_view(ndarray::array![[1.0, 0.0], [1.0, 0.0]].view());
    let mut new = Rows::from_view(ndarray::array![[0.0, 1.0], [0.5, 0.5]].view());
    assert_eq!(Settling::new(old.stride()).settle(&old, &mut new), 0.75);
}

//! One class against the rest, by Newton's method on the primal problem.
//!
//! Topic features have many rows and few columns. There, Newton's method needs few steps, and
//! unlike dual coordinate descent it hardly slows down on features that are not scaled.

use ndarray::{Array1, ArrayView2};

use crate::Error;

const MAX_STEPS: usize = 1000;
const MAX_HALVINGS: i32 = 60;
/// The share of the first gradient's length at which to stop, for balanced classes.
const TOLERANCE: f64 = 1e-4;
/// The share of the squared residual at which a Newton direction is good enough.
const DIRECTION_TOLERANCE: f64 = 0.01;
/// The share of the promised decrease that a step must deliver.
const SUFFICIENT_DECREASE: f64 = 0.01;

/// A row's features, ending with a 1 for the intercept.
pub(crate) enum Row {
    /// The non-zero features, each with its column.
    Sparse(Vec<(usize, f64)>),
    Dense(Array1<f64>),
}

impl Row {
    pub(crate) fn all(features: ArrayView2<'_, f64>) -> Result<Vec<Self>, Error> {
        if let Some(((row, column), _)) = features.indexed_iter().find(|(_, x)| !x.is_finite()) {
            return Err(Error::NonFiniteFeature { row, column });
        }
        let rows = features.outer_iter().map(|row| {
            let values = || row.iter().copied().chain([1.0]);
            let sparse: Vec<_> = values().enumerate().filter(|x| x.1 != 0.0).collect();
            // Skipping zeros only beats vector instructions when most features are zero.
            if 3 * sparse.len() < row.len() {
                Self::Sparse(sparse)
            } else {
                Self::Dense(values().collect())
            }
        });
        Ok(rows.collect())
    }

    pub(crate) fn dot(&self, weights: &Array1<f64>) -> f64 {
        match self {
            Self::Sparse(row) => row.iter().map(|&(column, x)| x * weights[column]).sum(),
            Self::Dense(row) => row.dot(weights),
        }
    }

    fn add_to(&self, sum: &mut Array1<f64>, term: impl Fn(f64) -> f64) {
        match self {
            Self::Sparse(row) => row.iter().for_each(|&(column, x)| sum[column] += term(x)),
            Self::Dense(row) => sum.zip_mut_with(row, |sum, &x| *sum += term(x)),
        }
    }
}

/// The `w` that minimises `|w|² / 2 + c Σ max(0, 1 - y w·x)²` over rows `x` with signs `y`.
pub(crate) fn fit(rows: &[(&Row, f64)], columns: usize, c: f64) -> Result<Array1<f64>, Error> {
    let mut weights = Array1::zeros(columns + 1);
    let mut slacks = vec![1.0; rows.len()];
    // The first gradient mostly reflects the larger side, so a rare class needs a closer fit.
    let positive = rows.iter().filter(|row| row.1 > 0.0).count();
    let balance = positive.min(rows.len() - positive).max(1) as f64 / rows.len() as f64;
    let mut target = None;

    for _ in 0..MAX_STEPS {
        // Rows beyond the margin, soon most of them, touch neither gradient nor curvature.
        let mut gradient = weights.clone();
        let mut active = Vec::new();
        for (&(row, sign), &slack) in rows.iter().zip(&slacks).filter(|(_, slack)| **slack > 0.0) {
            row.add_to(&mut gradient, |x| -2.0 * c * sign * slack * x);
            active.push(row);
        }
        let length = gradient.dot(&gradient).sqrt();
        if !length.is_finite() {
            break;
        }
        // The first gradient sets the target.
        let short_enough = *target.get_or_insert(TOLERANCE * balance * length);
        if length <= short_enough {
            return Ok(weights);
        }

        let direction = newton_direction(&active, &gradient, c);
        let gains: Vec<f64> = rows.iter().map(|(row, sign)| sign * row.dot(&direction)).collect();
        let slope = SUFFICIENT_DECREASE * gradient.dot(&direction);
        if !slope.is_finite() {
            break;
        }
        // What a step of some length along the direction adds to the objective.
        let change = |step: f64| {
            let loss = |(slack, gain): (&f64, &f64)| {
                (slack - step * gain).max(0.0).powi(2) - slack.max(0.0).powi(2)
            };
            let penalty = weights.dot(&direction) + 0.5 * step * direction.dot(&direction);
            step * penalty + c * slacks.iter().zip(&gains).map(loss).sum::<f64>()
        };
        let mut steps = (0..MAX_HALVINGS).map(|halvings| 0.5f64.powi(halvings));
        let Some(step) = steps.find(|&step| change(step) <= step * slope) else {
            // Only rounding error is left to remove.
            return Ok(weights);
        };
        weights.scaled_add(step, &direction);
        slacks.iter_mut().zip(gains).for_each(|(slack, gain)| *slack -= step * gain);
    }
    Err(Error::NotConverged)
}

/// Roughly solves `(I + 2c Σ x xᵀ) d = -gradient`, by conjugate gradients scaled by the diagonal.
fn newton_direction(active: &[&Row], gradient: &Array1<f64>, c: f64) -> Array1<f64> {
    let mut diagonal = Array1::<f64>::ones(gradient.len());
    active.iter().for_each(|row| row.add_to(&mut diagonal, |x| 2.0 * c * x * x));
    let mut direction = Array1::zeros(gradient.len());
    let mut residual = -gradient;
    let mut search = &residual / &diagonal;
    let mut size = residual.dot(&search);
    let target = DIRECTION_TOLERANCE * size;
    for _ in 0..2 * gradient.len() {
        let mut image = search.clone();
        for row in active {
            let scale = 2.0 * c * row.dot(&search);
            row.add_to(&mut image, |x| scale * x);
        }
        let step = size / search.dot(&image);
        direction.scaled_add(step, &search);
        residual.scaled_add(-step, &image);
        let scaled = &residual / &diagonal;
        let next = residual.dot(&scaled);
        if next <= target || !next.is_finite() {
            break;
        }
        search = scaled + search * (next / size);
        size = next;
    }
    direction
}

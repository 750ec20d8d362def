//! Sinkhorn's iteration, kept within the range of floating point.

use ndarray::ArrayView2;
use rayon::prelude::*;
use tersely_numerics::Scaling;

use crate::bands::{band_rows, is_large};
use crate::{Error, Method, Real, Report, Sinkhorn, Workspace};

/// A small ε is approached in stages, each this much smaller, solved roughly and briefly.
const STAGE_RATIO: f64 = 0.25;
const STAGE_TOLERANCE: f64 = 1e-3;
const STAGE_ITERATIONS: usize = 100;

/// What a precision can bear.
struct Limits<T> {
    /// Scalings stay within `e` to the power of plus or minus this.
    log_bound: T,
    /// Kernel entries below `e` to this are zero: even at the bound they would carry no mass.
    log_floor: T,
    tolerance: f64,
}

impl<T: Real> Limits<T> {
    fn new() -> Self {
        if size_of::<T>() == size_of::<f32>() {
            Self {
                log_bound: T::nearest_to(21.0),
                log_floor: T::nearest_to(-65.0),
                tolerance: 1e-5,
            }
        } else {
            Self {
                log_bound: T::nearest_to(115.0),
                log_floor: T::nearest_to(-500.0),
                tolerance: 1e-9,
            }
        }
    }
}

impl<T: Real> Workspace<T> {
    pub(crate) fn solve(
        &mut self,
        settings: &Sinkhorn,
        cost: ArrayView2<'_, T>,
    ) -> Result<Report, Error> {
        let limits = Limits::<T>::new();
        let target = T::nearest_to(settings.regularization);
        let tolerance = settings.tolerance.unwrap_or(limits.tolerance);
        let mut report =
            Report { iterations: 0, marginal_error: f64::MAX, converged: false, stabilized: false };
        // From this ε up, the plain kernel is safe.
        let mut epsilon = (self.costs.most - self.costs.least) / limits.log_bound;
        // Below this, rounding a potential would change the kernel beyond recognition.
        if !epsilon.is_finite() || target < self.costs.most.max(-self.costs.least) * T::epsilon() {
            return Err(Error::Breakdown);
        }
        report.stabilized = epsilon > target || settings.method == Method::LogDomain;
        self.rows.potential.fill(self.costs.least);

        while epsilon * T::nearest_to(STAGE_RATIO) > target
            && 2 * (report.iterations + STAGE_ITERATIONS) < settings.max_iterations
        {
            self.iterate(
                cost,
                settings.method,
                epsilon,
                STAGE_TOLERANCE,
                report.iterations + STAGE_ITERATIONS,
                &mut report,
            );
            self.columns.absorb(epsilon);
            epsilon *= T::nearest_to(STAGE_RATIO);
        }
        self.iterate(
            cost,
            settings.method,
            target,
            tolerance,
            settings.max_iterations,
            &mut report,
        );
        report.converged = report.marginal_error <= tolerance;
        if report.marginal_error.is_finite() { Ok(report) } else { Err(Error::Breakdown) }
    }

    /// Iterates at one ε until `report` shows `tolerance` or `last_iteration`.
    fn iterate(
        &mut self,
        cost: ArrayView2<'_, T>,
        method: Method,
        epsilon: T,
        tolerance: f64,
        last_iteration: usize,
        report: &mut Report,
    ) {
        loop {
            if report.stabilized {
                self.log_step(cost, epsilon);
            }
            self.fill_kernel(cost, epsilon, |cells| {
                T::exp_in_place(cells, Limits::new().log_floor)
            });
            let rows = self.rows.support.len();
            let scaling = Scaling {
                kernel: &self.kernel,
                a: &self.rows.weights[..rows],
                b: &self.columns.weights,
                u: &mut self.rows.scaling[..rows],
                v: &mut self.columns.scaling,
                sums: &mut self.sums,
                tolerance: T::nearest_to(tolerance),
                max_iterations: if method == Method::LogDomain {
                    1
                } else {
                    last_iteration - report.iterations
                },
                bound: Limits::<T>::new().log_bound.exp(),
            };
            let (iterations, error) = if is_large(self.kernel.len()) {
                self.bands.scale(scaling)
            } else {
                T::scale(scaling)
            };
            report.iterations += iterations;
            report.marginal_error = error.into_f64();
            if error <= T::nearest_to(tolerance)
                || !error.is_finite()
                || report.iterations >= last_iteration
            {
                return;
            }
            report.stabilized = true;
            self.columns.absorb(epsilon);
        }
    }

    /// Sets the kernel to `(f_i + g_j − C_ij) / ε`, and its padding to minus infinity. Then `finish` gets
    /// some whole rows at a time, while they are in the cache.
    fn fill_kernel(
        &mut self,
        cost: ArrayView2<'_, T>,
        epsilon: T,
        finish: impl Fn(&mut [T]) + Sync,
    ) {
        let (stride, scale) = (self.stride(), epsilon.recip());
        let Self { rows, columns, costs, kernel, .. } = self;
        let fill = |first: usize, cells: &mut [T]| {
            for (index, row) in (first..).zip(cells.chunks_exact_mut(stride)) {
                let (f, costs) = (rows.potential[index], costs.row(&cost, rows, index));
                for ((cell, &cost), &g) in row.iter_mut().zip(costs).zip(&columns.potential) {
                    *cell = (f + g - cost) * scale;
                }
                row[costs.len()..].fill(T::neg_infinity());
            }
            finish(cells);
        };
        if is_large(kernel.len()) {
            let each_row = kernel.par_chunks_mut(stride).with_min_len(band_rows(stride));
            each_row.enumerate().for_each(|(index, row)| fill(index, row));
        } else {
            fill(0, kernel);
        }
    }

    /// One iteration on the potentials by log-sum-exp, which nothing can overflow.
    fn log_step(&mut self, cost: ArrayView2<'_, T>, epsilon: T) {
        self.update_row_potentials(cost, epsilon);
        self.update_column_potentials(cost, epsilon);
    }

    /// Makes the row sums exact. Each row's peak is taken out before the exponential.
    fn update_row_potentials(&mut self, cost: ArrayView2<'_, T>, epsilon: T) {
        let stride = self.stride();
        let floor = Limits::new().log_floor;
        self.fill_kernel(cost, epsilon, |_| ());
        for (row, potential) in self.kernel.chunks_exact_mut(stride).zip(&mut self.rows.potential) {
            let peak = row.iter().copied().fold(T::neg_infinity(), T::max);
            for cell in row.iter_mut() {
                *cell -= peak;
            }
            T::exp_in_place(row, floor);
            let mut sum = T::zero();
            for (&cell, &weight) in row.iter().zip(&self.columns.weights) {
                sum += cell * weight;
            }
            *potential -= epsilon * (peak + sum.ln());
        }
    }

    /// The same for the columns. The kernel lies row by row, so their peaks take a pass of their own.
    fn update_column_potentials(&mut self, cost: ArrayView2<'_, T>, epsilon: T) {
        let stride = self.stride();
        let floor = Limits::new().log_floor;
        self.fill_kernel(cost, epsilon, |_| ());
        self.peaks.fill(T::min_value());
        for row in self.kernel.chunks_exact(stride) {
            for (peak, &cell) in self.peaks.iter_mut().zip(row) {
                *peak = peak.max(cell);
            }
        }
        self.sums.fill(T::zero());
        for (row, &weight) in self.kernel.chunks_exact_mut(stride).zip(&self.rows.weights) {
            for (cell, &peak) in row.iter_mut().zip(&self.peaks) {
                *cell -= peak;
            }
            T::exp_in_place(row, floor);
            for (sum, &cell) in self.sums.iter_mut().zip(row.iter()) {
                *sum += cell * weight;
            }
        }
        for column in 0..self.columns.support.len() {
            let log_sum = self.peaks[column] + self.sums[column].ln();
            self.columns.potential[column] -= epsilon * log_sum;
        }
    }
}

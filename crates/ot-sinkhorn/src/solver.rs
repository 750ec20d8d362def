//! Sinkhorn's iteration, kept within the range of floating point.

use tersely_numerics::Scaling;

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
        let (log_bound, log_floor, tolerance) =
            if size_of::<T>() == 4 { (21.0, -65.0, 1e-5) } else { (115.0, -500.0, 1e-9) };
        Self { log_bound: T::nearest_to(log_bound), log_floor: T::nearest_to(log_floor), tolerance }
    }
}

impl<T: Real> Workspace<T> {
    pub(crate) fn solve(&mut self, settings: &Sinkhorn) -> Result<Report, Error> {
        let limits = Limits::<T>::new();
        let target = T::nearest_to(settings.regularization);
        let tolerance = settings.tolerance.unwrap_or(limits.tolerance);
        let mut report =
            Report { iterations: 0, marginal_error: f64::MAX, converged: false, stabilized: false };
        // From this ε up, the plain kernel is safe.
        let mut epsilon = (self.most_cost - self.least_cost) / limits.log_bound;
        // Below this, rounding a potential would change the kernel beyond recognition.
        if !epsilon.is_finite() || target < self.most_cost.max(-self.least_cost) * T::epsilon() {
            return Err(Error::Breakdown);
        }
        report.stabilized = epsilon > target || settings.method == Method::LogDomain;
        self.rows.potential.fill(self.least_cost);

        while epsilon * T::nearest_to(STAGE_RATIO) > target
            && 2 * (report.iterations + STAGE_ITERATIONS) < settings.max_iterations
        {
            self.iterate(
                settings.method,
                epsilon,
                STAGE_TOLERANCE,
                report.iterations + STAGE_ITERATIONS,
                &mut report,
            );
            self.columns.absorb(epsilon);
            epsilon *= T::nearest_to(STAGE_RATIO);
        }
        self.iterate(settings.method, target, tolerance, settings.max_iterations, &mut report);
        report.converged = report.marginal_error <= tolerance;
        if report.marginal_error.is_finite() { Ok(report) } else { Err(Error::Breakdown) }
    }

    /// Iterates at one ε until `report` shows `tolerance` or `last_iteration`.
    fn iterate(
        &mut self,
        method: Method,
        epsilon: T,
        tolerance: f64,
        last_iteration: usize,
        report: &mut Report,
    ) {
        loop {
            if report.stabilized {
                self.log_step(epsilon);
            }
            self.build_kernel(epsilon);
            let rows = self.rows.support.len();
            let (iterations, error) = T::scale(Scaling {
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
            });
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

    fn build_kernel(&mut self, epsilon: T) {
        self.fill_exponents(epsilon);
        T::exp_in_place(&mut self.kernel, Limits::new().log_floor);
    }

    /// Sets the kernel to `(f_i + g_j − C_ij) / ε`, and its padding to minus infinity.
    fn fill_exponents(&mut self, epsilon: T) {
        let (stride, width, scale) = (self.stride(), self.columns.support.len(), epsilon.recip());
        let rows = self.kernel.chunks_exact_mut(stride).zip(self.cost.chunks_exact(stride));
        for ((kernel, cost), &f) in rows.zip(&self.rows.potential) {
            for ((cell, &cost), &g) in kernel.iter_mut().zip(cost).zip(&self.columns.potential) {
                *cell = (f + g - cost) * scale;
            }
            kernel[width..].fill(T::neg_infinity());
        }
    }

    /// One iteration on the potentials by log-sum-exp, which nothing can overflow.
    fn log_step(&mut self, epsilon: T) {
        let (stride, floor) = (self.stride(), Limits::new().log_floor);
        self.fill_exponents(epsilon);
        for (row, f) in self.kernel.chunks_exact_mut(stride).zip(&mut self.rows.potential) {
            let peak = row.iter().copied().fold(T::neg_infinity(), T::max);
            row.iter_mut().for_each(|cell| *cell -= peak);
            T::exp_in_place(row, floor);
            let sum = row
                .iter()
                .zip(&self.columns.weights)
                .fold(T::zero(), |sum, (&cell, &b)| sum + cell * b);
            *f -= epsilon * (peak + sum.ln());
        }

        self.fill_exponents(epsilon);
        self.peaks.fill(T::min_value());
        for row in self.kernel.chunks_exact(stride) {
            self.peaks.iter_mut().zip(row).for_each(|(peak, &cell)| *peak = peak.max(cell));
        }
        self.sums.fill(T::zero());
        for (row, &a) in self.kernel.chunks_exact_mut(stride).zip(&self.rows.weights) {
            row.iter_mut().zip(&self.peaks).for_each(|(cell, &peak)| *cell -= peak);
            T::exp_in_place(row, floor);
            self.sums.iter_mut().zip(row).for_each(|(sum, cell)| *sum += *cell * a);
        }
        for j in 0..self.columns.support.len() {
            self.columns.potential[j] -= epsilon * (self.peaks[j] + self.sums[j].ln());
        }
    }
}

//! What a solve gives back.

use ndarray::{Array1, Array2, ArrayView2};
use tersely_numerics::Rows;

use crate::side::Side;
use crate::{Real, Workspace};

/// How a solve ended.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The iterations that ran.
    pub iterations: usize,
    /// `Σ_j |Σ_i P_ij − b_j|`. The row sums are always exact.
    pub marginal_error: f64,
    /// Whether that fell to the tolerance before the iterations ran out.
    pub converged: bool,
    /// Whether any step was taken in the log domain.
    pub stabilized: bool,
}

/// A number that came from one or more solves.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Estimate<T> {
    /// The number.
    pub value: T,
    /// Whether all of them converged.
    pub converged: bool,
}

/// A solved problem, which lives in its [`Workspace`]. Each part is computed when asked for.
#[derive(Debug, Clone, Copy)]
pub struct Solution<'a, T> {
    workspace: &'a Workspace<T>,
    cost: ArrayView2<'a, T>,
    epsilon: T,
    report: Report,
}

impl<'a, T: Real> Solution<'a, T> {
    pub(crate) fn new(
        workspace: &'a Workspace<T>,
        cost: ArrayView2<'a, T>,
        epsilon: T,
        report: Report,
    ) -> Self {
        Self { workspace, cost, epsilon, report }
    }

    /// How the solve ended.
    pub fn report(&self) -> Report {
        self.report
    }

    /// The transport cost `⟨P, C⟩`, as POT's `sinkhorn2` gives it. Allocates nothing.
    pub fn cost(&self) -> T {
        let Workspace { rows, columns, kernel, costs, .. } = self.workspace;
        if let Some(padded) = costs.padded() {
            return T::bilinear_product(&rows.scaling, kernel, padded, &columns.scaling);
        }
        // Rows that are read in place have no padding, so their last few columns are added one by one.
        let (stride, width) = (self.workspace.stride(), columns.support.len());
        let whole = if width == stride { width } else { stride - Rows::stride_for(1) };
        let mut total = T::zero();
        for (index, kernel) in kernel.chunks_exact(stride).enumerate() {
            let (u, costs, v) =
                (rows.scaling[index], costs.row(&self.cost, rows, index), &columns.scaling);
            total += T::bilinear_product(&[u], &kernel[..whole], &costs[..whole], &v[..whole]);
            (whole..width).for_each(|j| total += u * (kernel[j] * v[j]) * costs[j]);
        }
        total
    }

    /// The regularised objective `⟨P, C⟩ + ε · KL(P ‖ a bᵀ)`, by its dual `⟨a, f⟩ + ⟨b, g⟩`.
    /// Allocates nothing.
    pub fn objective(&self) -> T {
        let sum = |side: &Side<T>| {
            side.duals(self.epsilon)
                .zip(&side.weights)
                .fold(T::zero(), |sum, (dual, &weight)| sum + dual * weight)
        };
        sum(&self.workspace.rows) + sum(&self.workspace.columns)
    }

    /// The plan `P`, shaped like the cost matrix and summing to 1.
    pub fn plan(&self) -> Array2<T> {
        let Workspace { rows, columns, kernel, .. } = self.workspace;
        let mut plan = Array2::zeros(self.cost.dim());
        for ((&row, &u), kernel) in
            rows.support.iter().zip(&rows.scaling).zip(kernel.chunks_exact(self.workspace.stride()))
        {
            for ((&column, &v), &cell) in columns.support.iter().zip(&columns.scaling).zip(kernel) {
                plan[[row, column]] = u * (cell * v);
            }
        }
        plan
    }

    /// The dual potentials `f` and `g`, for which `P_ij = a_i b_j exp((f_i + g_j − C_ij) / ε)`.
    /// A point without weight gets the value that it would have with very little.
    pub fn potentials(&self) -> (Array1<T>, Array1<T>) {
        let Workspace { rows, columns, .. } = self.workspace;
        (self.extend(rows, columns, self.cost), self.extend(columns, rows, self.cost.t()))
    }

    fn extend(&self, side: &Side<T>, other: &Side<T>, cost: ArrayView2<'_, T>) -> Array1<T> {
        let other_duals: Vec<T> = other.duals(self.epsilon).collect();
        let soft_minimum = |point: usize| {
            let gaps =
                other.support.iter().zip(&other_duals).map(|(&j, &dual)| cost[[point, j]] - dual);
            let least = gaps.clone().fold(T::infinity(), T::min);
            let terms = gaps
                .zip(&other.weights)
                .map(|(gap, &weight)| weight * ((least - gap) / self.epsilon).exp());
            least - self.epsilon * terms.fold(T::zero(), |sum, term| sum + term).ln()
        };
        let mut known = side.support.iter().zip(side.duals(self.epsilon)).peekable();
        let dual = |point| {
            known
                .next_if(|&(&at, _)| at == point)
                .map_or_else(|| soft_minimum(point), |(_, dual)| dual)
        };
        (0..cost.nrows()).map(dual).collect()
    }
}

//! A checked problem, laid out for the solver.

use ndarray::{ArrayView1, ArrayView2};

use crate::bands::Bands;
use crate::costs::Costs;
use crate::side::Side;
use crate::{Error, Real};

/// The memory of a solve. It grows to the largest problem that it has seen, and from then on solving allocates nothing.
///
/// That is one matrix's worth, or two if there are under 64 columns, some have no weight, or the rows of the costs are not contiguous.
/// The threads of a large problem may allocate a little for themselves.
#[derive(Debug, Clone, Default)]
pub struct Workspace<T> {
    pub(crate) rows: Side<T>,
    pub(crate) columns: Side<T>,
    pub(crate) costs: Costs<T>,
    /// `exp((f_i + g_j − C_ij) / ε)`; the plan is this times the two scalings.
    pub(crate) kernel: Vec<T>,
    pub(crate) sums: Vec<T>,
    pub(crate) peaks: Vec<T>,
    pub(crate) bands: Bands<T>,
}

impl<T: Real> Workspace<T> {
    /// An empty workspace.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn stride(&self) -> usize {
        self.columns.weights.len()
    }

    pub(crate) fn load(
        &mut self,
        a: ArrayView1<'_, T>,
        b: ArrayView1<'_, T>,
        cost: ArrayView2<'_, T>,
    ) -> Result<(), Error> {
        if cost.dim() != (a.len(), b.len()) {
            return Err(Error::Shape { actual: cost.dim(), expected: (a.len(), b.len()) });
        }
        self.rows.load("a", a)?;
        self.columns.load("b", b)?;
        self.costs.load(cost, &self.rows, &self.columns)?;
        let stride = self.stride();
        self.kernel.resize(self.rows.support.len() * stride, T::zero());
        self.sums.resize(stride, T::zero());
        self.peaks.resize(stride, T::zero());
        Ok(())
    }
}

//! A checked problem, laid out for the solver.

use ndarray::{ArrayView1, ArrayView2};
use tersely_numerics::Rows;

use crate::{Error, Real};

/// The memory of a solve. It grows to the largest problem that it has seen, two matrices' worth, and
/// from then on solving allocates nothing.
#[derive(Debug, Clone, Default)]
pub struct Workspace<T> {
    pub(crate) rows: Side<T>,
    pub(crate) columns: Side<T>,
    /// The costs between weighted points, in padded rows.
    pub(crate) cost: Vec<T>,
    pub(crate) least_cost: T,
    pub(crate) most_cost: T,
    /// `exp((f_i + g_j − C_ij) / ε)`; the plan is this times the two scalings.
    pub(crate) kernel: Vec<T>,
    pub(crate) sums: Vec<T>,
    pub(crate) peaks: Vec<T>,
}

/// The points of one side that have weight. Vectors over them are padded for SIMD.
#[derive(Debug, Clone, Default)]
pub(crate) struct Side<T> {
    /// Their positions in the caller's weights.
    pub(crate) support: Vec<usize>,
    pub(crate) weights: Vec<T>,
    /// The part of the dual potential that is in the kernel.
    pub(crate) potential: Vec<T>,
    /// The weight times `exp(the rest of the potential / ε)`.
    pub(crate) scaling: Vec<T>,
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
        let (stride, support) = (self.stride(), &self.columns.support);
        self.cost.resize(self.rows.support.len() * stride, T::zero());
        self.kernel.resize(self.cost.len(), T::zero());
        self.sums.resize(stride, T::zero());
        self.peaks.resize(stride, T::zero());

        let (mut least, mut most) = (T::infinity(), T::neg_infinity());
        for (&row, copy) in self.rows.support.iter().zip(self.cost.chunks_exact_mut(stride)) {
            let given = cost.row(row);
            for (&column, copy) in support.iter().zip(copy.iter_mut()) {
                *copy = given[column];
                if !(least..=most).contains(copy) {
                    if !copy.is_finite() {
                        return Err(Error::BadCost { row, column });
                    }
                    (least, most) = (least.min(*copy), most.max(*copy));
                }
            }
            copy[support.len()..].fill(T::zero());
        }
        (self.least_cost, self.most_cost) = (least, most);
        Ok(())
    }
}

impl<T: Real> Side<T> {
    fn load(&mut self, side: &'static str, weights: ArrayView1<'_, T>) -> Result<(), Error> {
        let mut largest = T::zero();
        for (index, &weight) in weights.iter().enumerate() {
            if !(weight >= T::zero() && weight.is_finite()) {
                return Err(Error::BadWeight { side, index, value: weight.into_f64() });
            }
            largest = largest.max(weight);
        }
        if largest == T::zero() {
            return Err(Error::NoMass { side });
        }
        // Dividing by the largest first keeps the sum finite. Weights so small that their inverse
        // could overflow the kernel count as none.
        let negligible = T::min_positive_value().sqrt();
        self.support.clear();
        self.weights.clear();
        for (index, &weight) in weights.iter().enumerate() {
            if weight / largest > negligible {
                self.support.push(index);
                self.weights.push(weight / largest);
            }
        }
        let total = T::nearest_to(self.weights.iter().map(|weight| weight.into_f64()).sum());
        self.weights.iter_mut().for_each(|weight| *weight /= total);
        let padded = Rows::stride_for(self.support.len());
        self.weights.resize(padded, T::zero());
        self.scaling.clone_from(&self.weights);
        self.potential.clear();
        self.potential.resize(padded, T::zero());
        Ok(())
    }

    /// The whole dual potential of each point.
    pub(crate) fn duals(&self, epsilon: T) -> impl Iterator<Item = T> {
        (0..self.support.len())
            .map(move |i| self.potential[i] + epsilon * (self.scaling[i] / self.weights[i]).ln())
    }

    /// Moves the scaling into the potential.
    pub(crate) fn absorb(&mut self, epsilon: T) {
        for i in 0..self.support.len() {
            self.potential[i] += epsilon * (self.scaling[i] / self.weights[i]).ln();
        }
        self.scaling.clone_from(&self.weights);
    }
}

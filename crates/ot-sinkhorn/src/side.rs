//! The weights of one side of a problem.

use ndarray::ArrayView1;
use tersely_numerics::Rows;

use crate::{Error, Real};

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

impl<T: Real> Side<T> {
    pub(crate) fn load(
        &mut self,
        side: &'static str,
        weights: ArrayView1<'_, T>,
    ) -> Result<(), Error> {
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
        (0..self.support.len()).map(move |point| self.dual(point, epsilon))
    }

    #[inline]
    fn dual(&self, point: usize, epsilon: T) -> T {
        self.potential[point] + epsilon * (self.scaling[point] / self.weights[point]).ln()
    }

    /// Moves the scaling into the potential.
    pub(crate) fn absorb(&mut self, epsilon: T) {
        for point in 0..self.support.len() {
            self.potential[point] = self.dual(point, epsilon);
        }
        self.scaling.clone_from(&self.weights);
    }
}

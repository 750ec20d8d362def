//! Dense layers and what follows them.

use tersely_numerics::{Quantized, Real, Rows, add_scaled, vectorized};

use crate::error::Cause;
use crate::weights::Weights;

pub(super) struct Dense {
    /// Outputs × inputs.
    matrix: Matrix,
    bias: Vec<f32>,
}

enum Matrix {
    Floats(Rows),
    Integers(Quantized),
}

impl Dense {
    pub(super) fn load(
        weights: &Weights,
        name: &str,
        inputs: usize,
        outputs: usize,
    ) -> Result<Self, Cause> {
        Ok(Self {
            matrix: Matrix::Floats(weights.matrix(&format!("{name}.weight"), outputs, inputs)?),
            bias: weights.vector(&format!("{name}.bias"), outputs)?,
        })
    }

    pub(super) fn quantize(&mut self) {
        if let Matrix::Floats(floats) = &self.matrix {
            self.matrix = Matrix::Integers(Quantized::new(floats));
        }
    }

    pub(super) fn forward(&self, inputs: &Rows, out: &mut Rows) {
        match &self.matrix {
            Matrix::Floats(matrix) => multiply(inputs, matrix, out),
            Matrix::Integers(matrix) => matrix.multiply(inputs, out),
        }
        for index in 0..out.count() {
            f32::add_scaled(&mut out.row_mut(index)[..self.bias.len()], 1.0, &self.bias);
        }
    }
}

/// Sets `out` to `left · rightᵀ`.
pub(super) fn multiply(left: &Rows, right: &Rows, out: &mut Rows) {
    let all = |rows: &Rows| (0..rows.count() as u32).collect::<Vec<_>>();
    let mut products = vec![0.0; left.count() * right.count()];
    left.products(&all(left), right, &all(right), &mut products);
    for (index, row) in products.chunks_exact(right.count()).enumerate() {
        out.row_mut(index)[..row.len()].copy_from_slice(row);
    }
}

/// Layer normalisation.
pub(super) struct Norm {
    scale: Vec<f32>,
    shift: Vec<f32>,
    epsilon: f32,
}

impl Norm {
    pub(super) fn load(
        weights: &Weights,
        name: &str,
        width: usize,
        epsilon: f32,
    ) -> Result<Self, Cause> {
        let vector = |part| weights.vector(&format!("{name}.LayerNorm.{part}"), width);
        Ok(Self { scale: vector("weight")?, shift: vector("bias")?, epsilon })
    }

    /// Adds `change` to `states`, and normalises each row.
    pub(super) fn add_and_apply(&self, states: &mut Rows, change: &Rows) {
        let ones = vec![1.0; self.scale.len()];
        for index in 0..states.count() {
            add_scaled(states.row_mut(index), 1.0, change.row(index));
            let row = &mut states.row_mut(index)[..ones.len()];
            let mean = f32::dot(row, &ones) / ones.len() as f32;
            f32::add_scaled(row, -mean, &ones);
            let variance = f32::dot(row, row) / ones.len() as f32;
            let unit = (variance + self.epsilon).sqrt().recip();
            for ((value, scale), shift) in row.iter_mut().zip(&self.scale).zip(&self.shift) {
                *value = *value * unit * scale + shift;
            }
        }
    }
}

/// Replaces each value `x` by `x · Φ(x)`.
pub(super) fn activate(values: &mut [f32]) {
    vectorized(
        #[inline(always)]
        || {
            for value in values {
                *value = gelu(*value);
            }
        },
    );
}

/// By formula 7.1.28 of Abramowitz and Stegun, which has no branch and so vectorises.
#[inline(always)]
fn gelu(x: f32) -> f32 {
    const TERMS: [f32; 7] =
        [4.30638e-5, 2.765672e-4, 1.520143e-4, 9.270527e-3, 4.228201e-2, 7.052308e-2, 1.0];
    let z = x.abs().min(8.0) * std::f32::consts::FRAC_1_SQRT_2;
    let base = TERMS.iter().fold(0.0, |sum, term| sum * z + term);
    let tail = 0.5 / (0..4).fold(base, |power, _| power * power);
    x.max(0.0) - x.abs() * tail
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn gelu_matches_its_definition(x in -20.0..20.0f32) {
        let exact = 0.5 * x * (1.0 + libm::erff(x / std::f32::consts::SQRT_2));
        proptest::prop_assert!((gelu(x) - exact).abs() < 5e-6);
    }
}

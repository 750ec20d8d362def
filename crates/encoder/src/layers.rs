//! Dense layers and what follows them.
//!
//! candle does the products. Its element-wise operations run on a pool of their own, whose spinning
//! threads nearly halve the speed under rayon, so those are plain loops here.

use candle_core::{Device, Result, Tensor};
use candle_nn::VarBuilder;

#[derive(Debug)]
pub(crate) struct Dense {
    /// Inputs × outputs.
    weights: Tensor,
    bias: Vec<f32>,
}

impl Dense {
    pub(crate) fn load(weights: &VarBuilder<'_>, inputs: usize, outputs: usize) -> Result<Self> {
        Ok(Self {
            weights: weights.get((outputs, inputs), "weight")?.t()?.contiguous()?,
            bias: weights.get(outputs, "bias")?.to_vec1()?,
        })
    }

    /// `finish` gets each row of outputs, with its index.
    pub(crate) fn forward(
        &self,
        inputs: &Tensor,
        finish: impl Fn(usize, &mut [f32]),
    ) -> Result<Tensor> {
        let mut outputs: Vec<f32> = inputs.matmul(&self.weights)?.flatten_all()?.to_vec1()?;
        for (index, row) in outputs.chunks_exact_mut(self.bias.len()).enumerate() {
            add(row, &self.bias);
            finish(index, row);
        }
        Tensor::from_vec(outputs, ((), self.bias.len()), &Device::Cpu)
    }
}

/// Layer normalisation.
#[derive(Debug)]
pub(crate) struct Norm {
    scale: Vec<f32>,
    shift: Vec<f32>,
    epsilon: f32,
}

impl Norm {
    pub(crate) fn load(weights: &VarBuilder<'_>, width: usize, epsilon: f64) -> Result<Self> {
        let vector = |name| weights.pp("LayerNorm").get(width, name)?.to_vec1();
        Ok(Self { scale: vector("weight")?, shift: vector("bias")?, epsilon: epsilon as f32 })
    }

    pub(crate) fn apply(&self, row: &mut [f32]) {
        let mean = row.iter().sum::<f32>() / row.len() as f32;
        let variance =
            row.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / row.len() as f32;
        let unit = (variance + self.epsilon).sqrt().recip();
        for ((value, scale), shift) in row.iter_mut().zip(&self.scale).zip(&self.shift) {
            *value = (*value - mean) * unit * scale + shift;
        }
    }
}

pub(crate) fn add(sum: &mut [f32], values: &[f32]) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}

/// `x · Φ(x)`, by formula 7.1.28 of Abramowitz and Stegun, which has no branch and so vectorises.
#[inline]
pub(crate) fn gelu(x: f32) -> f32 {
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
    fn gelu_matches_candle(x in -20.0..20.0f32) {
        let exact: f32 = Tensor::new(x, &Device::Cpu).unwrap().gelu_erf().unwrap().to_scalar().unwrap();
        proptest::prop_assert!((gelu(x) - exact).abs() < 5e-6);
    }
}

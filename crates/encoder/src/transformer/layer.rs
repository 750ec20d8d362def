//! One layer: attention, then two dense layers.

use std::ops::Range;

use tersely_numerics::Rows;

use super::attention::Attention;
use super::config::{Config, Family};
use super::parts::{Dense, Norm, activate};
use crate::error::Cause;
use crate::weights::Weights;

pub(super) struct Layer {
    query_key_value: [Dense; 3],
    attended: Dense,
    attended_norm: Norm,
    widen: Dense,
    narrow: Dense,
    norm: Norm,
}

/// Room for what a layer computes, with a row for each token.
pub(super) struct Scratch {
    projections: [Rows; 3],
    mixed: Rows,
    wide: Rows,
    change: Rows,
}

impl Scratch {
    pub(super) fn new(tokens: usize, config: &Config) -> Self {
        let narrow = || Rows::zeros(tokens, config.hidden_size);
        let wide = Rows::zeros(tokens, config.intermediate_size);
        Self {
            projections: [narrow(), narrow(), narrow()],
            mixed: narrow(),
            wide,
            change: narrow(),
        }
    }
}

impl Layer {
    pub(super) fn load(weights: &Weights, index: usize, config: &Config) -> Result<Self, Cause> {
        let (width, wide) = (config.hidden_size, config.intermediate_size);
        let name = |part: &str| format!("encoder.layer.{index}.{part}");
        let dense = |part, inputs, outputs| Dense::load(weights, &name(part), inputs, outputs);
        let norm = |part| Norm::load(weights, &name(part), width, config.layer_norm_eps);
        let square = |part| Dense::load(weights, &name(&format!("attention.{part}")), width, width);
        let ([query, key, value, attended], attended_norm) = match config.family {
            Family::Mpnet => (["attn.q", "attn.k", "attn.v", "attn.o"], "attention"),
            Family::Bert | Family::Roberta => {
                (["self.query", "self.key", "self.value", "output.dense"], "attention.output")
            }
        };
        Ok(Self {
            query_key_value: [square(query)?, square(key)?, square(value)?],
            attended: square(attended)?,
            attended_norm: norm(attended_norm)?,
            widen: dense("intermediate.dense", width, wide)?,
            narrow: dense("output.dense", wide, width)?,
            norm: norm("output")?,
        })
    }

    pub(super) fn quantize(&mut self) {
        let others = [&mut self.attended, &mut self.widen, &mut self.narrow];
        self.query_key_value.iter_mut().chain(others).for_each(Dense::quantize);
    }

    /// Advances `states`, in which each of `texts` is a run of rows.
    pub(super) fn forward(
        &self,
        states: &mut Rows,
        texts: &[Range<usize>],
        attention: &Attention,
        scratch: &mut Scratch,
    ) {
        let Scratch { projections, mixed, wide, change } = scratch;
        for (dense, out) in self.query_key_value.iter().zip(projections.iter_mut()) {
            dense.forward(states, out);
        }
        for text in texts {
            attention.attend(projections, text.clone(), mixed);
        }
        self.attended.forward(mixed, change);
        self.attended_norm.add_and_apply(states, change);

        self.widen.forward(states, wide);
        for token in 0..wide.count() {
            activate(wide.row_mut(token));
        }
        self.narrow.forward(wide, change);
        self.norm.add_and_apply(states, change);
    }
}

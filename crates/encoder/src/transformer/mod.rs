//! BERT (Devlin et al. 2019) and its relatives, over texts packed end to end.
//!
//! The usual batch pads every text to the longest. Here only attention, which is cheap on short
//! texts, goes text by text. No sum runs across texts, so a text's vector is the same in any company.

mod attention;
mod config;
mod layer;
mod parts;

use std::ops::Range;

use ndarray::{Axis, s};
use tersely_numerics::{Rows, add_scaled};

use crate::error::Cause;
use crate::weights::{Table, Weights};
use attention::Attention;
pub(crate) use config::Config;
use layer::{Layer, Scratch};
use parts::Norm;

const WORDS: &str = "embeddings.word_embeddings.weight";
const POSITIONS: &str = "embeddings.position_embeddings.weight";
const SEGMENTS: &str = "embeddings.token_type_embeddings.weight";

/// How the vectors of tokens become that of their text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pooling {
    Mean,
    First,
}

pub(crate) struct Transformer {
    config: Config,
    pooling: Pooling,
    words: Table,
    /// With the vector of the first segment added.
    positions: Rows,
    norm: Norm,
    attention: Attention,
    layers: Vec<Layer>,
}

impl Transformer {
    pub(crate) fn load(weights: Weights, config: Config, pooling: Pooling) -> Result<Self, Cause> {
        let (weights, width) = (weights.beside(WORDS), config.hidden_size);
        weights.require_shape(WORDS, &[config.vocab_size, width])?;
        let mut positions = weights.matrix(POSITIONS, config.max_position_embeddings, width)?;
        if weights.has(SEGMENTS) {
            let segments =
                weights.matrix(SEGMENTS, config.type_vocab_size.unwrap_or(2).max(1), width)?;
            for position in 0..positions.count() {
                add_scaled(positions.row_mut(position), 1.0, segments.row(0));
            }
        }
        let layer = |index| Layer::load(&weights, index, &config);
        Ok(Self {
            pooling,
            positions,
            norm: Norm::load(&weights, "embeddings", width, config.layer_norm_eps)?,
            attention: Attention::load(&weights, &config)?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_, _>>()?,
            words: weights.into_table(WORDS)?,
            config,
        })
    }

    pub(crate) fn width(&self) -> usize {
        self.config.hidden_size
    }

    pub(crate) fn quantize(&mut self) {
        self.layers.iter_mut().for_each(Layer::quantize);
    }

    /// A vector for each of `texts`, which are not empty. Pooling leaves out the first `unpooled` tokens of each.
    pub(crate) fn run(&self, texts: &[Vec<u32>], unpooled: usize) -> Result<Vec<Vec<f32>>, Cause> {
        let (mut states, spans) = self.embed(texts)?;
        let mut scratch = Scratch::new(states.count(), &self.config);
        for layer in &self.layers {
            layer.forward(&mut states, &spans, &self.attention, &mut scratch);
        }
        Ok(spans.into_iter().map(|span| self.pool(&states, span, unpooled)).collect())
    }

    /// The input of the first layer, with a row for each token, and the rows of each text.
    fn embed(&self, texts: &[Vec<u32>]) -> Result<(Rows, Vec<Range<usize>>), Cause> {
        let tokens = texts.iter().map(Vec::len).sum();
        let mut states = Rows::zeros(tokens, self.width());
        let mut positions = Rows::zeros(tokens, self.width());
        let mut spans = Vec::with_capacity(texts.len());
        let mut row = 0;
        for text in texts {
            spans.push(row..row + text.len());
            for (position, &token) in (self.config.first_position()..).zip(text) {
                let word = self.words.row(token as usize)?;
                if position >= self.positions.count() {
                    return Err(
                        "the tokeniser gave more tokens than the model has positions".into()
                    );
                }
                states.row_mut(row)[..self.width()].copy_from_slice(&word);
                positions.row_mut(row).copy_from_slice(self.positions.row(position));
                row += 1;
            }
        }
        self.norm.add_and_apply(&mut states, &positions);
        Ok((states, spans))
    }

    /// The vector of the text whose tokens are the rows `span` of `states`.
    fn pool(&self, states: &Rows, span: Range<usize>, unpooled: usize) -> Vec<f32> {
        let first = (span.start + unpooled).min(span.end - 1);
        let end = match self.pooling {
            Pooling::First => first + 1,
            Pooling::Mean => span.end,
        };
        // The sum points the same way as the mean.
        states.view().slice(s![first..end, ..]).sum_axis(Axis(0)).to_vec()
    }
}

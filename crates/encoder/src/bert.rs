//! BERT (Devlin et al. 2019) over texts packed end to end.
//!
//! The usual batch pads every text to the longest. Here only attention, which is cheap on short
//! texts, goes text by text. The large products always have one shape, and so one order of sums.

use std::ops::Range;

use candle_core::{Device, Result, Tensor};
use candle_nn::VarBuilder;

use crate::folder::{Config, Pooling};
use crate::layers::{Dense, Norm, add, gelu};

#[derive(Debug)]
pub(crate) struct Bert {
    words: Tensor,
    /// With the vector of the first segment added.
    positions: Vec<Vec<f32>>,
    norm: Norm,
    layers: Vec<Layer>,
}

#[derive(Debug)]
struct Layer {
    heads: usize,
    query_key_value: [Dense; 3],
    attended: (Dense, Norm),
    widen: Dense,
    narrow: (Dense, Norm),
}

impl Bert {
    pub(crate) fn load(weights: &VarBuilder<'_>, config: &Config) -> Result<Self> {
        let is_nested = weights.contains_tensor("bert.embeddings.word_embeddings.weight");
        let weights = if is_nested { weights.pp("bert") } else { weights.clone() };
        let (width, tables) = (config.hidden_size, weights.pp("embeddings"));
        let table = |rows, name| tables.get((rows, width), &format!("{name}_embeddings.weight"));
        let segment = table(config.type_vocab_size, "token_type")?.get(0)?.to_vec1()?;
        let mut positions = table(config.max_position_embeddings, "position")?.to_vec2()?;
        positions.iter_mut().for_each(|position| add(position, &segment));
        let layer = |index| Layer::load(&weights.pp("encoder.layer").pp(index), config);
        Ok(Self {
            words: table(config.vocab_size, "word")?,
            positions,
            norm: Norm::load(&tables, width, config.layer_norm_eps)?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?,
        })
    }

    /// A vector for each of `texts`, which have at most `rows` tokens in all.
    pub(crate) fn run(
        &self,
        texts: &[Vec<u32>],
        rows: usize,
        pooling: Pooling,
    ) -> Result<Vec<Vec<f32>>> {
        let (width, mut states, mut spans) = (self.words.dim(1)?, Vec::new(), Vec::new());
        for text in texts {
            let start = states.len() / width;
            for (&token, position) in text.iter().zip(&self.positions) {
                let mut state = self.words.get(token as usize)?.to_vec1()?;
                add(&mut state, position);
                self.norm.apply(&mut state);
                states.extend(state);
            }
            spans.push(start..states.len() / width);
        }
        states.resize(rows * width, 0.0);
        let first = Tensor::from_vec(states, (rows, width), &Device::Cpu)?;
        let last =
            self.layers.iter().try_fold(first, |states, layer| layer.forward(&states, &spans))?;
        let pool = |span: &Range<usize>| match pooling {
            Pooling::Mean => last.narrow(0, span.start, span.len())?.mean(0)?.to_vec1(),
            Pooling::First => last.get(span.start)?.to_vec1(),
        };
        spans.iter().map(pool).collect()
    }
}

impl Layer {
    fn load(weights: &VarBuilder<'_>, config: &Config) -> Result<Self> {
        let (width, wide) = (config.hidden_size, config.intermediate_size);
        let projection = |name| Dense::load(&weights.pp("attention.self").pp(name), width, width);
        let output = |inputs, weights: VarBuilder<'_>| -> Result<_> {
            let norm = Norm::load(&weights, width, config.layer_norm_eps)?;
            Ok((Dense::load(&weights.pp("dense"), inputs, width)?, norm))
        };
        Ok(Self {
            heads: config.num_attention_heads,
            query_key_value: [projection("query")?, projection("key")?, projection("value")?],
            attended: output(width, weights.pp("attention.output"))?,
            widen: Dense::load(&weights.pp("intermediate.dense"), width, wide)?,
            narrow: output(wide, weights.pp("output"))?,
        })
    }

    fn forward(&self, states: &Tensor, spans: &[Range<usize>]) -> Result<Tensor> {
        let residual = |(dense, norm): &(Dense, Norm), change: Tensor, states: &Tensor| {
            let before: Vec<f32> = states.flatten_all()?.to_vec1()?;
            dense.forward(&change, |index, row| {
                add(row, &before[index * row.len()..]);
                norm.apply(row);
            })
        };
        let states = residual(&self.attended, self.attend(states, spans)?, states)?;
        let wide = self
            .widen
            .forward(&states, |_, row| row.iter_mut().for_each(|value| *value = gelu(*value)))?;
        residual(&self.narrow, wide, &states)
    }

    fn attend(&self, states: &Tensor, spans: &[Range<usize>]) -> Result<Tensor> {
        let ((rows, width), [query, key, value]) = (states.dims2()?, &self.query_key_value);
        let scale = ((width / self.heads) as f32).sqrt().recip();
        let queries =
            query.forward(states, |_, row| row.iter_mut().for_each(|value| *value *= scale))?;
        let (keys, values) = (key.forward(states, |_, _| {})?, value.forward(states, |_, _| {})?);
        let within = |span: &Range<usize>| {
            let by_head = |all: &Tensor| {
                all.narrow(0, span.start, span.len())?
                    .reshape((span.len(), self.heads, ()))?
                    .transpose(0, 1)?
                    .contiguous()
            };
            let scores = by_head(&queries)?.matmul(&by_head(&keys)?.t()?)?;
            let mixed = candle_nn::ops::softmax_last_dim(&scores)?.matmul(&by_head(&values)?)?;
            mixed.transpose(0, 1)?.reshape((span.len(), width))
        };
        let texts = Tensor::cat(&spans.iter().map(within).collect::<Result<Vec<_>>>()?, 0)?;
        texts.pad_with_zeros(0, 0, rows - texts.dim(0)?)
    }
}

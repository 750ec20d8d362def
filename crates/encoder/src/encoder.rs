//! From texts to vectors.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use candle_core::{DType, Device};
use candle_nn::VarBuilder;
use ndarray::Array2;
use rayon::prelude::*;
use tokenizers::{Tokenizer, TruncationParams};
use xxhash_rust::xxh3::Xxh3;

use crate::Error;
use crate::bert::Bert;
use crate::cache::Entry;
use crate::folder::{Description, TOKENIZER, WEIGHTS, load};

/// Texts between two reports of progress, and in one file of the cache.
const RUN: usize = 512;
/// The tokens that go through the model together, unless one text may have more.
const PACK: usize = 256;
/// No token is this long, so the rest of a text would be cut anyway.
const BYTES_PER_TOKEN: usize = 100;

/// A pretrained model, ready to run on the current rayon pool.
#[derive(Debug)]
pub struct Encoder {
    description: Description,
    tokenizer: Tokenizer,
    bert: Bert,
    fingerprint: String,
    cache: Option<PathBuf>,
}

impl Encoder {
    /// Loads the `config.json`, `tokenizer.json` and `model.safetensors` of a folder, and its
    /// settings for sentence-transformers if it has them.
    ///
    /// # Errors
    /// If a file is missing or malformed, or the model is of another kind.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let (folder, mut digest) = (folder.as_ref(), Xxh3::new());
        let description = Description::read(folder)?;
        let tokenizer = load(folder, TOKENIZER, |bytes| {
            digest.update(&bytes);
            let mut tokenizer = Tokenizer::from_bytes(bytes)?;
            let truncation =
                TruncationParams { max_length: description.max_tokens, ..Default::default() };
            tokenizer.with_padding(None).with_truncation(Some(truncation))?;
            Ok(tokenizer)
        })?;
        let bert = load(folder, WEIGHTS, |bytes| {
            digest.update(&bytes);
            let weights = VarBuilder::from_buffered_safetensors(bytes, DType::F32, &Device::Cpu)?;
            Ok(Bert::load(&weights, &description.config)?)
        })?;
        digest.update(&[description.pooling as u8, description.lower_case.into()]);
        digest.update(&(description.config.num_attention_heads as u64).to_le_bytes());
        digest.update(&(description.max_tokens as u64).to_le_bytes());
        let fingerprint = format!("{:016x}", digest.digest());
        Ok(Self { description, tokenizer, bert, fingerprint, cache: None })
    }

    /// Keeps vectors in `folder`, so that the same texts in the same order are computed once.
    /// The folder can be deleted at any time.
    #[must_use]
    pub fn with_cache(self, folder: impl Into<PathBuf>) -> Self {
        Self { cache: Some(folder.into()), ..self }
    }

    /// The length of a vector.
    pub fn width(&self) -> usize {
        self.description.config.hidden_size
    }

    /// A digest of the weights, the tokeniser and the pooling: the same wherever the model is kept.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// A row of unit length for each text. Tokens beyond the model's limit are left out.
    ///
    /// # Errors
    /// If the tokeniser does not suit the weights, or the cache cannot be written.
    pub fn encode(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Array2<f32>, Error> {
        self.encode_with_progress(texts, |_, _| ControlFlow::Continue(()))
    }

    /// The same, calling `callback` on this thread with the texts done and the total.
    ///
    /// # Errors
    /// As [`encode`](Self::encode), or if the callback breaks.
    pub fn encode_with_progress(
        &self,
        texts: &[impl AsRef<str> + Sync],
        mut callback: impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> Result<Array2<f32>, Error> {
        let mut values = Vec::with_capacity(texts.len() * self.width());
        for run in texts.chunks(RUN) {
            let entry =
                self.cache.as_ref().map(|folder| Entry::new(folder, &self.fingerprint, run));
            if let Some(kept) =
                entry.as_ref().and_then(|entry| entry.read(run.len() * self.width()))
            {
                values.extend(kept);
            } else {
                let fresh = self.compute(run)?;
                entry.map_or(Ok(()), |entry| entry.write(&fresh))?;
                values.extend(fresh);
            }
            callback(values.len() / self.width(), texts.len())
                .continue_value()
                .ok_or(Error::Cancelled)?;
        }
        Array2::from_shape_vec((texts.len(), self.width()), values).map_err(Error::inference)
    }

    fn compute(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Vec<f32>, Error> {
        let tokens: Vec<Vec<u32>> =
            texts.par_iter().map(|text| self.tokenize(text.as_ref())).collect::<Result<_, _>>()?;
        let rows = PACK.max(self.description.max_tokens);
        let (mut packs, mut rest) = (Vec::new(), &tokens[..]);
        while !rest.is_empty() {
            let mut used = 0;
            let fitting = rest.iter().take_while(|text| {
                used += text.len();
                used <= rows
            });
            packs.extend(rest.split_off(..fitting.count().max(1)));
        }
        let run =
            |pack| self.bert.run(pack, rows, self.description.pooling).map_err(Error::inference);
        let vectors: Vec<_> = packs.into_par_iter().map(run).collect::<Result<_, _>>()?;
        Ok(vectors.into_iter().flatten().flat_map(unit).collect())
    }

    fn tokenize(&self, text: &str) -> Result<Vec<u32>, Error> {
        let text =
            text[..text.floor_char_boundary(BYTES_PER_TOKEN * self.description.max_tokens)].trim();
        let text = if self.description.lower_case { text.to_lowercase() } else { text.to_owned() };
        let mut ids =
            self.tokenizer.encode_fast(text, true).map_err(Error::inference)?.get_ids().to_vec();
        // A tokeniser that adds no marks leaves nothing of an empty text.
        ids.resize(ids.len().max(1), 0);
        Ok(ids)
    }
}

fn unit(vector: Vec<f32>) -> impl Iterator<Item = f32> {
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-12);
    vector.into_iter().map(move |value| value / length)
}

//! From texts to vectors.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use ndarray::Array2;
use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3;

use crate::Error;
use crate::cache::Entry;
use crate::error::Cause;
use crate::folder::{Description, Kind, load};
use crate::lookup::Lookup;
use crate::tokens::Tokens;
use crate::transformer::Transformer;
use crate::weights::Weights;

/// Texts between two reports of progress, and in one file of the cache.
const RUN: usize = 512;
/// The tokens that go through the model together, unless one text has more.
const PACK: usize = 120;
/// In a fingerprint, these follow the digest of the files.
const UNPOOLED_PROMPT: &str = "-unpooled";
const QUANTIZED: &str = "-i16";
const BEFORE_PROMPT: char = '+';

/// A pretrained model, ready to run on the current rayon pool.
pub struct Encoder {
    tokens: Tokens,
    network: Network,
    /// The prompt that its files ask for, and the one in use.
    own_prompt: String,
    prompt: String,
    pools_prompt: bool,
    is_quantized: bool,
    /// That of its files.
    digest: String,
    fingerprint: String,
    cache: Option<PathBuf>,
}

enum Network {
    Transformer(Box<Transformer>),
    Static(Lookup),
}

impl Encoder {
    /// Loads the `config.json`, `tokenizer.json` and `model.safetensors` of a folder, and its
    /// settings for sentence-transformers if it has them. It computes in floats, and adds no prompt.
    ///
    /// # Errors
    /// If a file is missing or malformed, or the model is of another kind.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let description = Description::read(folder)?;
        let mut digest = Xxh3::new();
        let tokens = load(folder, &description.tokenizer, |bytes| {
            digest.update(&bytes);
            Tokens::load(&bytes, &description)
        })?;
        let network = load(folder, &description.weights, |bytes| {
            digest.update(&bytes);
            let weights = Weights::new(bytes)?;
            let Kind::Transformer(config, pooling) = description.kind else {
                if description.lower_case {
                    digest.update(b"lower case");
                }
                return Ok(Network::Static(Lookup::load(weights)?));
            };
            digest.update(&[pooling as u8, description.lower_case.into()]);
            digest.update(&(config.num_attention_heads as u64).to_le_bytes());
            Ok(Network::Transformer(Box::new(Transformer::load(weights, config, pooling)?)))
        })?;
        digest.update(&(description.max_tokens as u64).to_le_bytes());
        let digest = format!("{:016x}", digest.digest());
        Ok(Self {
            tokens,
            network,
            own_prompt: description.prompt,
            prompt: String::new(),
            pools_prompt: description.pools_prompt,
            is_quantized: false,
            fingerprint: digest.clone(),
            digest,
            cache: None,
        })
    }

    /// Multiplies in 16-bit integers, which is about 1.7 times as fast. A vector's cosine with that in
    /// floats is above 0.9999.
    #[must_use]
    pub fn quantized(mut self) -> Self {
        if let Network::Transformer(transformer) = &mut self.network {
            transformer.quantize();
            self.is_quantized = true;
        }
        self.with_new_fingerprint()
    }

    /// Puts `prompt` before each text.
    #[must_use]
    pub fn with_prompt(self, prompt: impl Into<String>) -> Self {
        Self { prompt: prompt.into(), ..self }.with_new_fingerprint()
    }

    /// Puts the model's own prompt before each text: its default, or else its prompt for clustering, or
    /// else `query: ` if its folder is named like a model of the E5 family.
    #[must_use]
    pub fn with_own_prompt(self) -> Self {
        let prompt = self.own_prompt.clone();
        self.with_prompt(prompt)
    }

    /// Takes the prompt and the precision of the encoder that had `fingerprint`. If both are of the
    /// same files and this one was not yet quantized, it then has that fingerprint too.
    #[must_use]
    pub fn set_up_like(self, fingerprint: &str) -> Self {
        let (head, prompt) = fingerprint.split_once(BEFORE_PROMPT).unwrap_or((fingerprint, ""));
        let prompted = self.with_prompt(prompt);
        if head.ends_with(QUANTIZED) { prompted.quantized() } else { prompted }
    }

    fn with_new_fingerprint(self) -> Self {
        let mut fingerprint = self.digest.clone();
        if !self.prompt.is_empty() && !self.pools_prompt {
            fingerprint.push_str(UNPOOLED_PROMPT);
        }
        if self.is_quantized {
            fingerprint.push_str(QUANTIZED);
        }
        if !self.prompt.is_empty() {
            fingerprint.push(BEFORE_PROMPT);
            fingerprint.push_str(&self.prompt);
        }
        Self { fingerprint, ..self }
    }

    /// Keeps vectors in `folder`, so that the same texts in the same order are computed once.
    /// The folder can be deleted at any time, and what cannot be written there is not kept.
    #[must_use]
    pub fn with_cache(self, folder: impl Into<PathBuf>) -> Self {
        Self { cache: Some(folder.into()), ..self }
    }

    /// The length of a vector.
    pub fn width(&self) -> usize {
        match &self.network {
            Network::Transformer(transformer) => transformer.width(),
            Network::Static(lookup) => lookup.width(),
        }
    }

    /// A digest of the weights, the tokeniser and the pooling, which is the same wherever the model is
    /// kept. The precision and the prompt follow it, if they were set.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// The words that its tokeniser has whole, in its own order, which tends to begin with the commonest.
    pub fn words(&self) -> impl Iterator<Item = String> {
        self.tokens.words()
    }

    /// A row of unit length for each text. Tokens beyond the model's limit are left out. A static
    /// model gives zeros for a text with no token.
    ///
    /// # Errors
    /// If the tokeniser does not suit the weights.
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
            values.extend(self.recall_or_compute(run)?);
            let flow = callback(values.len() / self.width(), texts.len());
            flow.continue_value().ok_or(Error::Cancelled)?;
        }
        Array2::from_shape_vec((texts.len(), self.width()), values).map_err(Error::inference)
    }

    fn recall_or_compute(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Vec<f32>, Error> {
        // A static model is quicker than its cache.
        let (Some(folder), Network::Transformer(_)) = (&self.cache, &self.network) else {
            return self.compute(texts).map_err(Error::inference);
        };
        let entry = Entry::new(&folder.join(&self.digest), &self.fingerprint, texts);
        if let Some(kept) = entry.read(texts.len() * self.width()) {
            return Ok(kept);
        }
        let values = self.compute(texts).map_err(Error::inference)?;
        // A full disk should cost the cache, and not the work.
        drop(entry.write(&values));
        Ok(values)
    }

    fn compute(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Vec<f32>, Cause> {
        let tokens = texts.par_iter().map(|text| self.tokens.of(&self.prompt, text.as_ref()));
        let tokens: Vec<Vec<u32>> = tokens.collect::<Result<_, _>>()?;
        let vectors: Vec<Vec<f32>> = match &self.network {
            Network::Static(lookup) => {
                tokens.par_iter().map(|text| lookup.run(text)).collect::<Result<_, _>>()?
            }
            Network::Transformer(transformer) => {
                let unpooled = self.unpooled_tokens()?;
                let packs = packs(&tokens).into_par_iter().with_max_len(1);
                let packs = packs.map(|pack| transformer.run(pack, unpooled));
                packs.collect::<Result<Vec<_>, _>>()?.concat()
            }
        };
        Ok(vectors.into_iter().flat_map(unit).collect())
    }

    /// The mark of the start and the prompt's tokens, if the model leaves those out of its pooling.
    fn unpooled_tokens(&self) -> Result<usize, Cause> {
        if self.pools_prompt || self.prompt.is_empty() {
            return Ok(0);
        }
        Ok(self.tokens.of(&self.prompt, "")?.len() - 1)
    }
}

/// Runs of texts with at most [`PACK`] tokens.
fn packs(mut texts: &[Vec<u32>]) -> Vec<&[Vec<u32>]> {
    let mut packs = Vec::new();
    while !texts.is_empty() {
        let mut used = 0;
        let fitting = texts.iter().take_while(|text| {
            used += text.len();
            used <= PACK
        });
        packs.extend(texts.split_off(..fitting.count().max(1)));
    }
    packs
}

fn unit(vector: Vec<f32>) -> impl Iterator<Item = f32> {
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-12);
    vector.into_iter().map(move |value| value / length)
}

impl std::fmt::Debug for Encoder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Encoder")
            .field("fingerprint", &self.fingerprint)
            .field("width", &self.width())
            .finish_non_exhaustive()
    }
}

//! The files of a sentence-transformers model.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Error;
use crate::error::Cause;

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const WEIGHTS: &str = "model.safetensors";
pub(crate) const MODULES: &str = "modules.json";
pub(crate) const POOLING: &str = "1_Pooling/config.json";
pub(crate) const LIMITS: &str = "sentence_bert_config.json";

#[derive(Debug, Deserialize)]
pub(crate) struct Config {
    pub(crate) hidden_size: usize,
    pub(crate) intermediate_size: usize,
    pub(crate) layer_norm_eps: f64,
    pub(crate) max_position_embeddings: usize,
    pub(crate) num_attention_heads: usize,
    pub(crate) num_hidden_layers: usize,
    pub(crate) type_vocab_size: usize,
    pub(crate) vocab_size: usize,
}

/// How the vectors of tokens become that of their text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pooling {
    Mean,
    First,
}

/// All but the tokeniser and the weights.
#[derive(Debug)]
pub(crate) struct Description {
    pub(crate) config: Config,
    pub(crate) pooling: Pooling,
    pub(crate) max_tokens: usize,
    pub(crate) lower_case: bool,
}

impl Description {
    pub(crate) fn read(folder: &Path) -> Result<Self, Error> {
        let raw: Value = load(folder, CONFIG, |bytes| Ok(serde_json::from_slice(&bytes)?))?;
        for (key, known) in [
            ("model_type", "bert"),
            ("hidden_act", "gelu"),
            ("position_embedding_type", "absolute"),
        ] {
            if raw.get(key).is_some_and(|value| value != known) {
                return Err(Error::Unsupported { feature: format!("the {key} {}", raw[key]) });
            }
        }
        let config: Config = load(folder, CONFIG, |_| Ok(serde_json::from_value(raw)?))?;
        if config.hidden_size.min(config.intermediate_size) == 0
            || config.hidden_size.checked_rem(config.num_attention_heads) != Some(0)
        {
            return Err(Error::Unsupported {
                feature: "attention heads that do not divide its width".into(),
            });
        }
        for module in optional::<Vec<Value>>(folder, MODULES)? {
            let kind = module["type"]
                .as_str()
                .and_then(|kind| kind.rsplit('.').next())
                .unwrap_or_default();
            if !["Transformer", "Pooling", "Normalize"].contains(&kind) {
                return Err(Error::Unsupported { feature: format!("the module {kind:?}") });
            }
        }
        let limits: Value = optional(folder, LIMITS)?;
        let asked = limits["max_seq_length"].as_u64().unwrap_or(512) as usize;
        Ok(Self {
            max_tokens: asked.min(config.max_position_embeddings).clamp(8, 8192),
            lower_case: limits["do_lower_case"] == true,
            pooling: pooling(folder)?,
            config,
        })
    }
}

fn pooling(folder: &Path) -> Result<Pooling, Error> {
    let settings: BTreeMap<String, Value> = optional(folder, POOLING)?;
    // Older folders have a switch for each mode, and newer ones its name.
    let switched = settings.iter().filter(|(_, on)| **on == true);
    let switched = switched.filter_map(|(key, _)| key.strip_prefix("pooling_mode_"));
    let modes: Vec<&str> =
        switched.chain(settings.get("pooling_mode").and_then(Value::as_str)).collect();
    match modes[..] {
        [] | ["mean" | "mean_tokens"] => Ok(Pooling::Mean),
        ["cls" | "cls_token"] => Ok(Pooling::First),
        _ => Err(Error::Unsupported { feature: format!("the pooling {modes:?}") }),
    }
}

/// Reads and parses one file, naming it in any error.
pub(crate) fn load<T>(
    folder: &Path,
    name: &str,
    parse: impl FnOnce(Vec<u8>) -> Result<T, Cause>,
) -> Result<T, Error> {
    let path = folder.join(name);
    std::fs::read(&path)
        .map_err(Cause::from)
        .and_then(parse)
        .map_err(|source| Error::Read { path, source })
}

fn optional<T: DeserializeOwned + Default>(folder: &Path, name: &str) -> Result<T, Error> {
    if folder.join(name).exists() {
        load(folder, name, |bytes| Ok(serde_json::from_slice(&bytes)?))
    } else {
        Ok(T::default())
    }
}

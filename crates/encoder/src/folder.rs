//! The files of a sentence-transformers model.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Error;
use crate::error::Cause;
use crate::transformer::{Config, Pooling};

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const MODULES: &str = "modules.json";
pub(crate) const POOLING: &str = "1_Pooling/config.json";
pub(crate) const LIMITS: &str = "sentence_bert_config.json";
pub(crate) const PROMPTS: &str = "config_sentence_transformers.json";
const TOKENIZER: &str = "tokenizer.json";
const WEIGHTS: &str = "model.safetensors";

/// The tokens of a text that are read, unless the model says otherwise, and the bounds on what it says.
const USUAL_TOKENS: usize = 512;
const LEAST_TOKENS: usize = 8;
const MOST_TOKENS: usize = 8192;
/// The models of the E5 family expect this, but say so in no file.
const E5_PROMPT: &str = "query: ";

pub(crate) enum Kind {
    Transformer(Config, Pooling),
    Static,
}

/// What the small files say, which is all that it takes to refuse a model.
pub(crate) struct Description {
    pub(crate) kind: Kind,
    /// The two large files, from the model's folder.
    pub(crate) tokenizer: String,
    pub(crate) weights: String,
    pub(crate) max_tokens: usize,
    pub(crate) lower_case: bool,
    pub(crate) prompt: String,
    pub(crate) pools_prompt: bool,
}

impl Description {
    pub(crate) fn read(folder: &Path) -> Result<Self, Error> {
        let pooling_settings: BTreeMap<String, Value> = optional(folder, POOLING)?;
        let (kind, place) = match static_module(folder)? {
            Some(place) => (Kind::Static, place),
            None => (kind_by_config(folder, &pooling_settings)?, String::new()),
        };
        let limits: Value = optional(folder, LIMITS)?;
        let asked = limits["max_seq_length"].as_u64().map_or(USUAL_TOKENS, |limit| limit as usize);
        let possible = match &kind {
            Kind::Transformer(config, _) => config.positions(),
            Kind::Static => MOST_TOKENS,
        };
        Ok(Self {
            kind,
            tokenizer: format!("{place}{TOKENIZER}"),
            weights: format!("{place}{WEIGHTS}"),
            max_tokens: asked.min(possible).clamp(LEAST_TOKENS, MOST_TOKENS),
            lower_case: limits["do_lower_case"] == true,
            prompt: prompt(folder)?,
            pools_prompt: pooling_settings.get("include_prompt").is_none_or(|on| on != false),
        })
    }
}

/// What the names of a static model's files begin with, if it is one. Refuses modules that cannot be run.
fn static_module(folder: &Path) -> Result<Option<String>, Error> {
    let mut place = None;
    for module in optional::<Vec<Value>>(folder, MODULES)? {
        let class = module["type"].as_str().unwrap_or_default();
        let is_plain = |path: &str| path.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        place = match (class.rsplit('.').next(), module["path"].as_str().unwrap_or_default()) {
            (Some("Transformer" | "Pooling" | "Normalize"), _) => continue,
            (Some("StaticEmbedding"), "" | ".") => Some(String::new()),
            (Some("StaticEmbedding"), path) if is_plain(path) => Some(format!("{path}/")),
            _ => return Err(Error::Unsupported { feature: format!("the module {class:?}") }),
        };
    }
    Ok(place)
}

fn kind_by_config(
    folder: &Path,
    pooling_settings: &BTreeMap<String, Value>,
) -> Result<Kind, Error> {
    let raw: Value = load(folder, CONFIG, |bytes| Ok(serde_json::from_slice(&bytes)?))?;
    if raw["model_type"] == "model2vec" {
        return Ok(Kind::Static);
    }
    Config::require_supported(&raw)?;
    let config: Config = load(folder, CONFIG, |_| Ok(serde_json::from_value(raw)?))?;
    config.validate()?;
    Ok(Kind::Transformer(config, pooling(pooling_settings)?))
}

fn pooling(settings: &BTreeMap<String, Value>) -> Result<Pooling, Error> {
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

/// What the model expects before a text that is to be compared with its like.
fn prompt(folder: &Path) -> Result<String, Error> {
    let settings: Value = optional(folder, PROMPTS)?;
    let names =
        settings["default_prompt_name"].as_str().into_iter().chain(["clustering", "Clustering"]);
    let listed = names.filter_map(|name| settings["prompts"][name].as_str()).next();
    Ok(listed.unwrap_or(if is_e5(folder) { E5_PROMPT } else { "" }).to_owned())
}

/// Whether the model's name has the word `e5`. In the hub's cache, that name is two folders up.
fn is_e5(folder: &Path) -> bool {
    let snapshots = folder.parent().filter(|parent| parent.ends_with("snapshots"));
    let named = snapshots.and_then(Path::parent).unwrap_or(folder);
    let name = named.file_name().unwrap_or_default().to_string_lossy();
    name.split(['-', '_']).any(|word| word.eq_ignore_ascii_case("e5"))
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

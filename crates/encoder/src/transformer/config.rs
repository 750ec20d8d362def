//! What a transformer's `config.json` says.

use serde::Deserialize;
use serde_json::Value;

use crate::Error;

/// The families differ in the names of their weights, and in how they tell positions apart.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Family {
    #[default]
    Bert,
    #[serde(alias = "xlm-roberta", alias = "camembert")]
    Roberta,
    Mpnet,
}

#[derive(Debug, Clone, Deserialize)]
pub(crate) struct Config {
    #[serde(default, rename = "model_type")]
    pub(crate) family: Family,
    pub(crate) hidden_size: usize,
    pub(crate) intermediate_size: usize,
    pub(crate) layer_norm_eps: f32,
    pub(crate) max_position_embeddings: usize,
    pub(crate) num_attention_heads: usize,
    pub(crate) num_hidden_layers: usize,
    pub(crate) vocab_size: usize,
    pub(crate) type_vocab_size: Option<usize>,
    pad_token_id: Option<u16>,
}

impl Config {
    /// Refuses another kind of model, whose `config.json` may well have other keys.
    pub(crate) fn require_supported(raw: &Value) -> Result<(), Error> {
        let unsupported =
            |key: &str| Error::Unsupported { feature: format!("the {key} {}", raw[key]) };
        if raw.get("model_type").is_some_and(|kind| Family::deserialize(kind).is_err()) {
            return Err(unsupported("model_type"));
        }
        for (key, known) in [("hidden_act", "gelu"), ("position_embedding_type", "absolute")] {
            if raw.get(key).is_some_and(|value| value != known) {
                return Err(unsupported(key));
            }
        }
        Ok(())
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let divides = self.hidden_size.checked_rem(self.num_attention_heads) == Some(0);
        let feature = if !divides || self.hidden_size == 0 {
            "attention heads that do not divide its width"
        } else if self.intermediate_size == 0 || self.positions() == 0 {
            "a table of no size"
        } else {
            return Ok(());
        };
        Err(Error::Unsupported { feature: feature.into() })
    }

    /// The row of the first token in the table of positions. Those before it are for padding.
    pub(crate) fn first_position(&self) -> usize {
        match self.family {
            Family::Bert => 0,
            Family::Roberta | Family::Mpnet => usize::from(self.pad_token_id.unwrap_or(1)) + 1,
        }
    }

    /// The most tokens that it can take.
    pub(crate) fn positions(&self) -> usize {
        self.max_position_embeddings.saturating_sub(self.first_position())
    }
}

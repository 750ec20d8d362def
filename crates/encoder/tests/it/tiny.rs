//! Models of made-up weights, small enough to write on the spot.

use std::path::Path;

use safetensors::tensor::{Dtype, TensorView};
use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) const WIDTH: usize = 8;
const BERT_LAYER: &str = "attention.self.query attention.self.key attention.self.value \
    attention.output.dense attention.output.LayerNorm intermediate.dense output.dense output.LayerNorm";
const MPNET_LAYER: &str = "attention.attn.q attention.attn.k attention.attn.v attention.attn.o \
    attention.LayerNorm intermediate.dense output.dense output.LayerNorm";

pub(crate) fn write_json(folder: &Path, name: &str, value: Value) {
    let path = folder.join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, value.to_string()).unwrap();
}

pub(crate) fn write_tokenizer(folder: &Path) {
    let vocabulary = json!({ "?": 0, "a": 1, "b": 2, "c": 3, "d": 4, "##e": 5 });
    let model = json!({ "type": "WordLevel", "unk_token": "?", "vocab": vocabulary });
    let tokenizer = json!({ "pre_tokenizer": { "type": "Whitespace" }, "model": model });
    write_json(folder, "tokenizer.json", tokenizer);
}

pub(crate) fn write_weights(folder: &Path, tensors: &[(String, Vec<usize>, Vec<f32>)]) {
    let as_bytes = |values: &[f32]| values.iter().flat_map(|value| value.to_le_bytes()).collect();
    let bytes: Vec<Vec<u8>> = tensors.iter().map(|(_, _, values)| as_bytes(values)).collect();
    let views = tensors.iter().zip(&bytes).map(|((name, shape, _), bytes)| {
        (name, TensorView::new(Dtype::F32, shape.clone(), bytes).unwrap())
    });
    safetensors::serialize_to_file(views, None, &folder.join("model.safetensors")).unwrap();
}

/// One layer. BERT has 8 positions, and the others 200.
pub(crate) fn transformer(model_type: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let positions = if model_type == "bert" { 8 } else { 202 };
    let config = json!({
        "model_type": model_type, "hidden_size": WIDTH, "intermediate_size": WIDTH,
        "layer_norm_eps": 1e-12, "max_position_embeddings": positions, "num_attention_heads": 2,
        "num_hidden_layers": 1, "type_vocab_size": 8, "vocab_size": 8,
    });
    write_json(folder.path(), "config.json", config);
    write_tokenizer(folder.path());

    let prefix = if model_type == "xlm-roberta" { "roberta." } else { "" };
    let mut tensors = Vec::new();
    let mut add = |name: &str, shape: &[usize]| {
        let seed = 64 * tensors.len();
        let value = |at: usize| (((seed + at) * (seed + at)) as f32).sin();
        let values = (0..shape.iter().product()).map(value).collect();
        tensors.push((format!("{prefix}{name}"), shape.to_vec(), values));
    };
    add("embeddings.word_embeddings.weight", &[8, WIDTH]);
    add("embeddings.position_embeddings.weight", &[positions, WIDTH]);
    let layer = if model_type == "mpnet" {
        add("encoder.relative_attention_bias.weight", &[32, 2]);
        MPNET_LAYER
    } else {
        add("embeddings.token_type_embeddings.weight", &[8, WIDTH]);
        BERT_LAYER
    };
    let parts = layer.split(' ').map(|part| format!("encoder.layer.0.{part}"));
    for part in parts.chain(["embeddings.LayerNorm".into()]) {
        let shape: &[usize] = if part.ends_with("Norm") { &[WIDTH] } else { &[WIDTH, WIDTH] };
        add(&format!("{part}.weight"), shape);
        add(&format!("{part}.bias"), &[WIDTH]);
    }
    write_weights(folder.path(), &tensors);
    folder
}

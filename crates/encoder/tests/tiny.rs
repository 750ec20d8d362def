//! A model of random weights, small enough to write on the spot. The suite `encoder` in `benches/`
//! checks a real one against sentence-transformers.
#![cfg(test)]

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use candle_core::{Device, Tensor};
use proptest::prelude::*;
use serde_json::json;
use tempfile::TempDir;
use tersely_encoder::{Encoder, Error};

fn tiny(model_type: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let write = |name, value: serde_json::Value| {
        std::fs::write(folder.path().join(name), value.to_string()).unwrap()
    };
    write(
        "config.json",
        json!({
            "model_type": model_type, "hidden_size": 8, "intermediate_size": 8, "layer_norm_eps": 1e-12,
            "max_position_embeddings": 8, "num_attention_heads": 2, "num_hidden_layers": 1,
            "type_vocab_size": 8, "vocab_size": 8,
        }),
    );
    write(
        "tokenizer.json",
        json!({
            "pre_tokenizer": { "type": "Whitespace" },
            "model": { "type": "WordLevel", "unk_token": "?", "vocab": { "?": 0, "a": 1, "b": 2, "c": 3 } },
        }),
    );
    let mut weights = HashMap::new();
    let mut add = |name: String, shape: &[usize]| {
        let seed = 64 * weights.len();
        let values =
            (0..shape.iter().product()).map(|at: usize| (((seed + at) * (seed + at)) as f32).sin());
        weights
            .insert(name, Tensor::from_iter(values, &Device::Cpu).unwrap().reshape(shape).unwrap());
    };
    for table in ["word", "position", "token_type"] {
        add(format!("embeddings.{table}_embeddings.weight"), &[8, 8]);
    }
    let parts = "attention.self.query attention.self.key attention.self.value attention.output.dense \
        attention.output.LayerNorm intermediate.dense output.dense output.LayerNorm";
    for part in parts
        .split(' ')
        .map(|part| format!("encoder.layer.0.{part}"))
        .chain(["embeddings.LayerNorm".into()])
    {
        add(format!("{part}.weight"), if part.ends_with("Norm") { &[8] } else { &[8, 8] });
        add(format!("{part}.bias"), &[8]);
    }
    candle_core::safetensors::save(&weights, folder.path().join("model.safetensors")).unwrap();
    folder
}

static ENCODER: LazyLock<Encoder> = LazyLock::new(|| Encoder::open(tiny("bert")).unwrap());

proptest! {
    #![proptest_config(ProptestConfig::with_cases(16))]
    #[test]
    fn a_vector_has_unit_length_and_does_not_depend_on_its_batch(texts in proptest::collection::vec("([abcz] ){0,12}", 1..90)) {
        let together = ENCODER.encode(&texts).unwrap();
        for (text, row) in texts.iter().zip(together.rows()) {
            let alone = ENCODER.encode(&[text]).unwrap();
            prop_assert_eq!(alone.row(0), row);
            prop_assert!((row.dot(&row) - 1.0).abs() < 1e-5);
        }
    }
}

#[test]
fn a_text_gets_the_vector_that_bert_defines() {
    // From the same weights by BERT's equations, written out in NumPy with 64-bit floats.
    let expected =
        [-0.374880, 0.197460, 0.388681, -0.138744, 0.080045, -0.700653, -0.034793, -0.389384];
    let vectors = ENCODER.encode(&["a b c"]).unwrap();
    for (found, expected) in vectors.row(0).iter().zip(expected) {
        assert!((found - expected).abs() < 1e-5, "{vectors}");
    }
    assert_eq!(vectors.dim(), (1, expected.len()));
}

#[test]
fn order_matters_and_tokens_beyond_the_limit_do_not() {
    let vectors =
        ENCODER.encode(&["a b", "b a", "a b c a b c a b", "a b c a b c a b c c"]).unwrap();
    assert!(vectors.row(0) != vectors.row(1) && vectors.row(2) == vectors.row(3));
}

#[test]
fn the_cache_gives_the_same_vectors_and_survives_damage() {
    let cache = TempDir::new().unwrap();
    let encoder = Encoder::open(tiny("bert")).unwrap().with_cache(cache.path());
    let first = encoder.encode(&["a b", "c"]).unwrap();
    let entry = std::fs::read_dir(cache.path().join(encoder.fingerprint()))
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    assert_eq!(encoder.encode(&["a b", "c"]).unwrap(), first);
    std::fs::write(entry.path(), [7; 72]).unwrap();
    assert_eq!(encoder.encode(&["a b", "c"]).unwrap(), first);
    assert_ne!(encoder.encode(&["a", " bc"]).unwrap(), first);
}

#[test]
fn failures_name_their_cause() {
    assert!(Encoder::open(tiny("mpnet")).unwrap_err().to_string().contains("mpnet"));
    let folder = tiny("bert");
    std::fs::write(folder.path().join("model.safetensors"), "half").unwrap();
    assert!(Encoder::open(folder).unwrap_err().to_string().contains("model.safetensors"));
    assert!(matches!(
        ENCODER.encode_with_progress(&["a"], |_, _| ControlFlow::Break(())),
        Err(Error::Cancelled)
    ));
    #[cfg(feature = "download")]
    assert!(matches!(
        tersely_encoder::fetch("../up", "cache", |_, _| ControlFlow::Continue(())),
        Err(Error::BadName { .. })
    ));
}

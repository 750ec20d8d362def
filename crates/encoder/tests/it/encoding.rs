use std::ops::ControlFlow;
use std::sync::LazyLock;

use proptest::prelude::*;
use serde_json::json;
use tempfile::TempDir;
use tersely_encoder::{Encoder, Error};

use crate::tiny::{WIDTH, transformer, write_json, write_tokenizer, write_weights};

fn open(model_type: &str) -> Encoder {
    Encoder::open(transformer(model_type)).unwrap()
}

fn vector(encoder: &Encoder, text: &str) -> Vec<f32> {
    encoder.encode(&[text]).unwrap().into_iter().collect()
}

#[track_caller]
fn assert_near(found: &[f32], expected: &[f32], tolerance: f32) {
    let is_near = |(found, expected): (&f32, &f32)| (found - expected).abs() < tolerance;
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(is_near), "{found:?}");
}

static ENCODERS: LazyLock<[Encoder; 3]> =
    LazyLock::new(|| [open("bert"), open("mpnet").quantized(), open("xlm-roberta").quantized()]);

proptest! {
    #![proptest_config(ProptestConfig::with_cases(16))]
    #[test]
    fn a_vector_has_unit_length_and_does_not_depend_on_its_batch(texts in proptest::collection::vec("([abcz] ){0,12}", 1..90)) {
        for encoder in &*ENCODERS {
            let together = encoder.encode(&texts).unwrap();
            for (text, row) in texts.iter().zip(together.rows()) {
                prop_assert_eq!(vector(encoder, text), row.to_vec());
                prop_assert!((row.dot(&row) - 1.0).abs() < 1e-5);
            }
        }
    }
}

#[test]
fn each_family_gives_the_vector_that_it_defines() {
    // BERT's is from its equations, written out in NumPy. The others are from the library transformers,
    // for a text long enough to reach MPNet's farthest bucket.
    let long = "b c d d c ".repeat(30);
    let cases: [(&str, &str, [f32; WIDTH]); 3] = [
        (
            "bert",
            "a b c",
            [-0.374880, 0.197460, 0.388681, -0.138744, 0.080045, -0.700653, -0.034793, -0.389384],
        ),
        (
            "mpnet",
            &long,
            [-0.362162, 0.050233, 0.380510, -0.232125, 0.085403, -0.516131, -0.134548, -0.613072],
        ),
        (
            "xlm-roberta",
            &long,
            [-0.603979, 0.045461, 0.397410, -0.401055, 0.075148, -0.340885, -0.226434, -0.375819],
        ),
    ];
    for (model_type, text, expected) in cases {
        assert_near(&vector(&open(model_type), text), &expected, 1e-5);
        assert_near(&vector(&open(model_type).quantized(), text), &expected, 1e-3);
    }
}

#[test]
fn the_fingerprint_is_that_of_the_first_release() {
    assert_eq!(open("bert").fingerprint(), "c73dec467444d2ae");
}

#[test]
fn order_matters_and_tokens_beyond_the_limit_do_not() {
    let texts = ["a b", "b a", "a b c a b c a b", "a b c a b c a b c c"];
    let vectors = open("bert").encode(&texts).unwrap();
    assert!(vectors.row(0) != vectors.row(1) && vectors.row(2) == vectors.row(3));
    assert_eq!(
        vector(&open("mpnet"), &"b ".repeat(200)),
        vector(&open("mpnet"), &"b ".repeat(300))
    );
}

#[test]
fn a_static_model_takes_the_weighted_mean_of_its_tokens() {
    let table = |name: &str| (name.to_owned(), vec![4, 2], vec![0., 0., 3., 0., 0., 2., 1., 0.]);
    let model2vec = TempDir::new().unwrap();
    write_json(model2vec.path(), "config.json", json!({ "model_type": "model2vec" }));
    write_tokenizer(model2vec.path());
    write_weights(
        model2vec.path(),
        &[table("embeddings"), ("weights".into(), vec![4], vec![1., 1., 2., 1.])],
    );
    let encoder = Encoder::open(model2vec).unwrap();
    assert_near(&vector(&encoder, "a b"), &[0.6, 0.8], 1e-6);
    assert_eq!(vector(&encoder, ""), [0.0, 0.0]);

    let nested = TempDir::new().unwrap();
    let module =
        json!({ "type": "sentence_transformers.models.StaticEmbedding", "path": "0_Static" });
    write_json(nested.path(), "modules.json", json!([module]));
    write_tokenizer(&nested.path().join("0_Static"));
    write_weights(&nested.path().join("0_Static"), &[table("embedding.weight")]);
    assert_near(&vector(&Encoder::open(nested).unwrap(), "b a b"), &[0.6, 0.8], 1e-6);
}

#[test]
fn the_prompt_comes_from_the_settings_or_the_name_and_shows_in_the_fingerprint() {
    let (plain, folder) = (open("bert"), transformer("bert"));
    let prompts =
        json!({ "prompts": { "query": "c ", "own": "d " }, "default_prompt_name": "own" });
    write_json(folder.path(), "config_sentence_transformers.json", prompts);
    assert_eq!(vector(&Encoder::open(&folder).unwrap(), "a b"), vector(&plain, "a b"));
    let prompted = Encoder::open(&folder).unwrap().with_own_prompt();
    assert_eq!(vector(&prompted, "a b"), vector(&plain, "d a b"));
    assert_ne!(prompted.fingerprint(), plain.fingerprint());

    let tuned = prompted.quantized();
    let again = open("bert").set_up_like(tuned.fingerprint());
    assert_eq!(
        (again.fingerprint(), vector(&again, "a")),
        (tuned.fingerprint(), vector(&tuned, "a"))
    );

    let models = TempDir::new().unwrap();
    for (name, text) in [("e5-small", "query: a"), ("fe5-small", "a")] {
        std::fs::rename(transformer("bert").keep(), models.path().join(name)).unwrap();
        let named = Encoder::open(models.path().join(name)).unwrap().with_own_prompt();
        assert_eq!(vector(&named, "a"), vector(&plain, text));
    }
}

#[test]
fn the_words_are_the_tokens_that_stand_alone() {
    assert_eq!(open("bert").words().collect::<Vec<_>>(), ["a", "b", "c", "d"]);
}

#[test]
fn the_cache_gives_the_same_vectors_and_survives_damage() {
    let cache = TempDir::new().unwrap();
    let encoder = open("bert").with_cache(cache.path());
    let first = encoder.encode(&["a b", "c"]).unwrap();
    let mut entries = std::fs::read_dir(cache.path().join(encoder.fingerprint())).unwrap();
    assert_eq!(encoder.encode(&["a b", "c"]).unwrap(), first);
    std::fs::write(entries.next().unwrap().unwrap().path(), [7; 72]).unwrap();
    assert_eq!(encoder.encode(&["a b", "c"]).unwrap(), first);
    assert_ne!(encoder.encode(&["a", " bc"]).unwrap(), first);
    assert_ne!(encoder.with_prompt("d ").encode(&["a b", "c"]).unwrap(), first);
}

#[test]
fn failures_name_their_cause() {
    assert!(Encoder::open(transformer("t5")).unwrap_err().to_string().contains("t5"));
    let folder = transformer("bert");
    std::fs::write(folder.path().join("model.safetensors"), "half").unwrap();
    assert!(Encoder::open(folder).unwrap_err().to_string().contains("model.safetensors"));
    let cancelled = open("bert").encode_with_progress(&["a"], |_, _| ControlFlow::Break(()));
    assert!(matches!(cancelled, Err(Error::Cancelled)));
}

#[test]
fn settings_that_change_a_vector_change_the_fingerprint() {
    let fingerprint = |folder: &TempDir, prompt: &str| {
        Encoder::open(folder).unwrap().with_prompt(prompt).fingerprint().to_owned()
    };
    let bert = transformer("bert");
    let (plain, prompted) = (fingerprint(&bert, ""), fingerprint(&bert, "c "));
    write_json(bert.path(), "1_Pooling/config.json", json!({ "include_prompt": false }));
    assert_eq!(fingerprint(&bert, ""), plain);
    assert_ne!(fingerprint(&bert, "c "), prompted);

    let table = TempDir::new().unwrap();
    write_json(table.path(), "config.json", json!({ "model_type": "model2vec" }));
    write_tokenizer(table.path());
    write_weights(table.path(), &[("embeddings".into(), vec![4, 1], vec![1.0; 4])]);
    let as_written = fingerprint(&table, "");
    write_json(table.path(), "sentence_bert_config.json", json!({ "do_lower_case": true }));
    assert_ne!(fingerprint(&table, ""), as_written);
}

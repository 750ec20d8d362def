//! The model file: each format opens, and format 2 has room for what comes later.

use serde_json::{Value, json};
use tersely::{Batch, Error, FormatError, Groups, Model, Status, Tersely, TopicId};

use crate::common::{BASE, fit, ids, labels, planted, reopened};

/// The bytes before the header's length, and before the header.
const LENGTH_START: usize = 12;
const HEADER_START: usize = 20;

/// `tests/formats/README.md` tells how the files were made.
fn open(name: &str) -> Model {
    Model::load(format!("{}/tests/formats/{name}.tersely", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn split(bytes: &[u8]) -> (Value, Vec<u8>) {
    let length = u64::from_le_bytes(bytes[LENGTH_START..HEADER_START].try_into().unwrap());
    let (header, arrays) = bytes[HEADER_START..bytes.len() - 4].split_at(length as usize);
    (serde_json::from_slice(header).unwrap(), arrays.to_vec())
}

/// The model as it opens after `change` to its header and arrays.
fn changed(
    model: &Model,
    change: impl FnOnce(&mut Value, &mut Vec<u8>),
) -> Result<Model, FormatError> {
    let saved = model.to_bytes();
    let (mut header, mut arrays) = split(&saved);
    change(&mut header, &mut arrays);
    let header = header.to_string().into_bytes();
    let length = (header.len() as u64).to_le_bytes();
    let mut bytes = [&saved[..LENGTH_START], &length, &header, &arrays].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Model::from_bytes(&bytes)
}

#[test]
fn files_of_every_format_open_whole() {
    let texts = ["paper jams", "password", "walrus"];
    for format in [1, 2] {
        let edited = open(&format!("{format}-edited"));
        assert_eq!((ids(&edited), edited.topics()[1].name()), (vec![0, 2], "Kept"));
        assert_eq!(labels(edited.update(&BASE).unwrap().model(), &texts), labels(&edited, &texts));

        for name in ["edited", "bstc-p", "bstc-n", "stc"] {
            let model = open(&format!("{format}-{name}"));
            let rows = model.predict(&texts).unwrap();
            let words = |row: usize| model.topic(rows[row].topic().unwrap()).unwrap().words();
            assert!(words(0).contains(&"paper".into()), "{format}-{name}");
            assert!(words(1).contains(&"password".into()), "{format}-{name}");
            assert_eq!(rows[2].status(), Status::Unknown);
            assert_eq!(reopened(&model), model);
        }

        let vectors = ndarray::array![[1.0, 0.0], [0.0, 1.0]];
        let batch = Batch::texts(&["paper login"; 2]).embeddings(vectors.view());
        let by_vector = open(&format!("{format}-embedded")).predict_batch(&batch).unwrap();
        assert_ne!(by_vector[0].topic(), by_vector[1].topic());
    }
}

#[test]
fn a_model_without_a_tree_can_be_cut_and_a_wrong_tree_or_group_is_refused() {
    assert_eq!(open("1-edited").cut(1).unwrap(), [[TopicId(0), TopicId(2)]]);

    let settings = Tersely::builder().topics(3).groups(Groups::Count(2)).build().unwrap();
    let model = settings.fit(&planted(90, 3)).unwrap().into_model();
    let wrong_values = [
        ("/taxonomy/tree", json!([[0, 1]])),
        ("/taxonomy/tree", json!([[0, 1], [1, 2]])),
        ("/taxonomy/tree", json!([[0, 1], [0, 7]])),
        ("/taxonomy/groups", json!([])),
        ("/taxonomy/groups/1/id", json!(0)),
        ("/taxonomy/topics/0/parent", json!(null)),
    ];
    for (place, wrong) in wrong_values {
        assert!(
            changed(&model, |header, _| *header.pointer_mut(place).unwrap() = wrong).is_err(),
            "{place}"
        );
    }
}

#[test]
fn a_saved_model_with_stored_vectors_keeps_its_labels() {
    let model = open("2-stored");
    let [printing, access] = labels(&model, &["toner", "password"])[..] else { unreachable!() };
    assert_ne!(printing, access);
    assert_eq!(labels(&model, &["scanners", "passkey", "walrus"]), [printing, access, None]);
    for (key, wrong) in [("tokens", json!(1)), ("width", json!(3)), ("kind", json!("encoder"))] {
        let opened = changed(&model, |header, _| header["embedder"][key] = wrong);
        assert!(opened.is_err() || opened.unwrap().predict(&["toner"]).is_err(), "{key}");
    }
}

#[test]
fn each_model_keeps_the_rules_that_it_was_fitted_with() {
    let footed = "Hi Password Team,\nTONERS\nPrinted on recycled password paper\n> login account";
    let cleaned = open("2-cleaned");
    assert_eq!(cleaned.predict(&[footed]).unwrap(), cleaned.predict(&["toner"]).unwrap());
    assert_eq!(labels(&cleaned, &["toner", "Paper lost!"]), [Some(1), None]);

    let quoting = ["walrus\n> login account"];
    assert_eq!(labels(&cleaned, &quoting), [None]);
    assert_eq!(
        labels(&reopened(&open("1-edited")), &quoting),
        labels(&open("1-edited"), &["login"])
    );
}

#[test]
fn a_saved_split_drop_and_lesson_open_whole() {
    let texts = ["parcel lost", "password expired", "paper jam"];
    let split = open("2-split");
    assert_eq!(labels(&split, &texts), [3, 4, 2].map(Some));
    assert!(split.topics()[0].is_dropped() && reopened(&split) == split);

    let taught = open("2-taught");
    assert!(taught.is_calibrated() && reopened(&taught) == taught);
    let rows = taught.predict(&["printer toner 10", "printer toner", "login password"]).unwrap();
    let names = rows.iter().map(|row| taught.topic(row.topic().unwrap()).unwrap().name());
    assert_eq!(names.collect::<Vec<_>>(), ["Access", "Printing", "Access"]);
}

#[test]
fn a_merge_of_format_1_still_adds_up_its_parts() {
    // Topic 2 suits this text better than either part of topic 0, but not better than both.
    let torn = ["printer login"];
    assert_eq!(labels(&open("1-edited"), &torn), [Some(0)]);
    assert_eq!(labels(&reopened(&open("1-edited")), &torn), [Some(0)]);
    assert_eq!(labels(&open("2-edited"), &torn), [Some(2)]);
}

#[test]
fn a_model_with_embeddings_and_no_smoothing_opens() {
    let vectors = ndarray::Array2::from_shape_fn((6, 2), |(row, at)| f32::from(row / 3 == at));
    let batch = Batch::texts(&BASE).embeddings(vectors.view());
    let two = || Tersely::builder().topics(2);
    for builder in [two().rho(0.0), two().smoothing_steps(0)] {
        let fit = builder.build().unwrap().fit_batch(&batch).unwrap();
        assert_eq!(reopened(fit.model()).predict_batch(&batch).unwrap(), fit.assignments());
    }
    assert_eq!(open("1-unsmoothed").predict_batch(&batch).unwrap()[0].status(), Status::Ok);
}

#[test]
fn a_broken_file_is_a_plain_error_with_its_path() {
    let folder = tempfile::tempdir().unwrap();
    let bytes = fit(2, &BASE).model().to_bytes();
    let flipped = |at: usize| [&bytes[..at], &[bytes[at] ^ 1], &bytes[at + 1..]].concat();
    let cases = [
        (bytes[..bytes.len() / 2].to_vec(), "cut short"),
        (Vec::new(), "empty"),
        (flipped(90), "checksum"),
        (flipped(8), "format 3"),
    ];
    for (content, cause) in cases {
        let path = folder.path().join("broken.tersely");
        std::fs::write(&path, content).unwrap();
        let error = Model::load(&path).unwrap_err();
        assert!(error.to_string().contains("broken.tersely"));
        assert!(
            matches!(&error, Error::Load { source, .. } if source.to_string().contains(cause)),
            "{error:?}"
        );
    }
}

#[test]
fn a_header_that_asks_too_much_or_contradicts_itself_is_refused() {
    let model = fit(2, &BASE).into_model();
    let cases = [
        ("/needs", json!(["telepathy"]), "\"telepathy\", which this version does not have"),
        ("/text/rules", json!(900), "upgrade"),
        ("/text/cleaning", json!(["telepathy"]), "upgrade"),
        ("/text/cleaning", json!([{ "step": "telepathy" }]), "upgrade"),
        ("/embedder", json!({ "kind": "telepathic" }), "upgrade"),
        ("/text/rules", json!(0), "rules are unknown"),
        ("/update/graph/neighbors", json!(0), "neighbors is 0"),
        ("/update/words/max_share", json!(7), "max_share is 7"),
        ("/arrays/0/shape", json!([1u64 << 40, 1u64 << 40]), "longer than the file"),
        ("/arrays/1/offset", json!(0), "out of place"),
        ("/arrays/0/type", json!("f16"), "counts.lengths does not fit"),
        ("/taxonomy/topics/0/components", json!([1]), "topics do not match"),
        ("/taxonomy/next_id", json!(1), "out of range"),
        ("/engine/mixture/pools", json!([0, 0]), "pools do not match"),
    ];
    for (key, value, cause) in cases {
        let outcome = changed(&model, |header, _| *header.pointer_mut(key).unwrap() = value);
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(cause), "{key}: {message}");
    }
}

#[test]
fn unknown_keys_and_arrays_outlast_edits_and_updates() {
    let texts = planted(300, 3);
    let later = changed(fit(3, &texts).model(), |header, arrays| {
        header["owner"] = json!({ "team": "support" });
        header["text"]["accents"] = json!("kept");
        header["chosen"]["rho"] = json!("a value of a later version");
        header["taxonomy"]["topics"][2]["colour"] = json!(77);
        arrays.resize(arrays.len().next_multiple_of(8), 0);
        let place = json!({ "name": "later", "type": "u8", "shape": [3], "offset": arrays.len() });
        header["arrays"].as_array_mut().unwrap().push(place);
        header["arrays"][0]["unit"] = json!("entries");
        arrays.extend([7, 8, 9]);
    });
    let mut model = later.unwrap();
    model.merge(&[TopicId(0), TopicId(1)]).unwrap();
    let (header, arrays) = split(&model.update(&texts).unwrap().model().to_bytes());

    assert_eq!(header["owner"], json!({ "team": "support" }));
    assert_eq!(header["text"]["accents"], "kept");
    assert_eq!(header["chosen"]["rho"], "a value of a later version");
    assert_eq!(header["arrays"][0]["unit"], "entries");
    let topic = &header["taxonomy"]["topics"][1];
    assert_eq!([&topic["id"], &topic["colour"]], [2, 77]);
    let place = header["arrays"].as_array().unwrap().last().unwrap();
    assert_eq!(place["name"], "later");
    assert_eq!(arrays[place["offset"].as_u64().unwrap() as usize..], [7, 8, 9]);
}

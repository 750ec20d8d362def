//! A model that lasts: its file, its edits and its updates.

use proptest::prelude::*;
use tersely::{Batch, Error, Method, Model, Status, Tersely, Topic, TopicId};

use crate::common::{BASE, fit, planted};

fn ids(model: &Model) -> Vec<u32> {
    model.topics().iter().map(|topic| topic.id().0).collect()
}

fn labels(model: &Model, texts: &[impl AsRef<str>]) -> Vec<Option<u32>> {
    model.predict(texts).unwrap().iter().map(|row| row.topic().map(|id| id.0)).collect()
}

fn reopened(model: &Model) -> Model {
    Model::from_bytes(&model.to_bytes()).unwrap()
}

/// `tests/formats/README.md` tells how the files were made.
#[test]
fn files_of_every_format_open_whole() {
    let open = |name| {
        Model::load(format!("{}/tests/formats/1-{name}.tersely", env!("CARGO_MANIFEST_DIR")))
            .unwrap()
    };
    let texts = ["paper jams", "password", "walrus"];
    let edited = open("edited");
    assert_eq!((ids(&edited), edited.topics()[1].name()), (vec![0, 2], "Kept"));
    assert_eq!(labels(edited.update(&BASE).unwrap().model(), &texts), labels(&edited, &texts));
    for name in ["edited", "bstc-p", "bstc-n", "stc"] {
        let (model, batch) = (open(name), Batch::texts(&texts));
        let keyword = |row: usize| {
            model.topic(TopicId(labels(&model, &texts)[row].unwrap())).unwrap().words().to_vec()
        };
        assert!(
            keyword(0).contains(&"paper".into()) && keyword(1).contains(&"password".into()),
            "{name}"
        );
        assert_eq!(model.predict_batch(&batch).unwrap()[2].status(), Status::Unknown);
        assert_eq!(reopened(&model), model);
    }
    let vectors = ndarray::array![[1.0, 0.0], [0.0, 1.0]];
    let by_vector = open("embedded")
        .predict_batch(&Batch::texts(&["paper login"; 2]).embeddings(vectors.view()))
        .unwrap();
    assert_ne!(by_vector[0].topic(), by_vector[1].topic());
}

#[test]
fn a_broken_file_is_a_plain_error_with_its_path() {
    let (folder, bytes) = (tempfile::tempdir().unwrap(), fit(2, &BASE).model().to_bytes());
    let changed = |at: usize| [&bytes[..at], &[bytes[at] ^ 2], &bytes[at + 1..]].concat();
    let cases = [
        (bytes[..bytes.len() / 2].to_vec(), "cut short"),
        (Vec::new(), "empty"),
        (changed(90), "checksum"),
        (changed(8), "format 3"),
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
fn a_name_and_an_id_outlast_a_merge() {
    let texts = planted(300, 3);
    let mut model = fit(3, &texts).into_model();
    let before = labels(&model, &texts);
    model.rename(TopicId(2), "Kept").unwrap();
    model.merge(&[TopicId(0), TopicId(1)]).unwrap();
    let model = reopened(&model);
    assert_eq!((ids(&model), model.topic(TopicId(2)).map(Topic::name)), (vec![0, 2], Some("Kept")));
    assert_eq!(
        labels(&model, &texts),
        before.iter().map(|id| id.map(|id| if id == 1 { 0 } else { id })).collect::<Vec<_>>()
    );
    assert_eq!(model.topics()[0].size(), 200);
}

#[test]
fn an_update_learns_words_and_keeps_ids() {
    let old = fit(2, &BASE).into_model();
    let new = old.update(&["parcel courier late", "parcel courier lost"]).unwrap().into_model();
    assert!(old.vocabulary().iter().eq(new.vocabulary().iter().take(old.vocabulary().len())));
    assert_eq!(
        (labels(&old, &["parcel"])[0], labels(&new, &["parcel"])[0].is_some()),
        (None, true)
    );
    assert_eq!(labels(&new, &BASE), labels(&old, &BASE));
    assert_eq!(reopened(&new), new);
}

#[test]
fn only_a_new_theme_opens_a_topic() {
    let texts = planted(3000, 5);
    let of = |rows: std::ops::Range<usize>, themes| {
        rows.filter(|row| row % 5 < themes).map(|row| &texts[row]).collect::<Vec<_>>()
    };
    let model = fit(4, &of(0..2500, 4)).into_model();
    assert_eq!(model.update(&of(2500..3000, 4)).unwrap().summary().opened, []);
    let updated = model.update(&of(2500..3000, 5)).unwrap();
    assert_eq!(updated.summary().opened, [TopicId(4)]);
    assert_eq!(updated.model().topics()[4].size(), 100);
}

#[test]
fn a_model_holds_no_text() {
    let bytes = fit(2, &BASE).model().to_bytes();
    assert!(BASE.iter().all(|text| !String::from_utf8_lossy(&bytes).contains(text)));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]

    #[test]
    fn any_model_comes_back_equal(texts in 30..90u64, themes in 1..5u64, method in prop::sample::select(Method::NAMES), stem: bool) {
        let builder = Tersely::builder().topics(3).method(method.parse::<Method>().unwrap());
        let builder = if stem { builder.stem("en") } else { builder };
        let fit = builder.build().unwrap().fit(&planted(texts, themes)).unwrap();
        prop_assert_eq!(&reopened(fit.model()), fit.model());
        prop_assert_eq!(reopened(fit.model()).predict(&planted(texts, themes)).unwrap(), fit.assignments());
    }
}

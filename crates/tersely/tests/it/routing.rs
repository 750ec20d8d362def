//! Rows that fit nothing, and rows with several topics.

use tersely::{Assignment, Flag, Model, Tersely, TopicId};

use crate::common::{fit, labels, planted, reopened};

fn off_topic(model: &Model, texts: &[impl AsRef<str>]) -> f64 {
    let rows = model.predict(texts).unwrap();
    rows.iter().filter(|row| row.flag() == Some(Flag::OffTopic)).count() as f64 / rows.len() as f64
}

#[test]
fn about_the_share_that_was_asked_for_is_flagged() {
    let texts = planted(3000, 4);
    let (seen, unseen) = texts.split_at(1000);
    let mut model = reopened(fit(4, seen).model());
    assert!((0.03..0.08).contains(&off_topic(&model, unseen)));
    model.set_off_topic(0.3).unwrap();
    assert!((0.25..0.35).contains(&off_topic(&model, unseen)));
    let asked = Tersely::builder().topics(4).off_topic(0.3).build().unwrap().fit(seen).unwrap();
    assert_eq!(off_topic(asked.model(), unseen), off_topic(&model, unseen));
    model.set_off_topic(0.0).unwrap();
    assert_eq!(off_topic(&model, &["t0w1 walrus tusk ice floe"]), 0.0);
    assert!([-0.1, 1.0, f64::NAN].into_iter().all(|share| model.set_off_topic(share).is_err()));
}

#[test]
fn stored_labels_get_the_flags_of_an_edited_model() {
    let mut texts = planted(400, 4);
    let mut model = fit(4, &texts).into_model();
    texts.extend(["t0w1 t1w1", "t0w1 walrus tusk ice floe"].map(String::from));
    model.drop_topic(TopicId(0)).unwrap();
    let stored = model.predict(&texts).unwrap();
    model.undo_drop(TopicId(0)).unwrap();
    model.drop_topic(TopicId(1)).unwrap();
    model.set_off_topic(0.4).unwrap();
    for (old, new) in stored.iter().zip(model.predict(&texts).unwrap()) {
        let flag = model.flag(old.topic().unwrap(), old.match_score(), old.confidence().unwrap());
        assert_eq!(flag, new.flag());
    }
}

#[test]
fn each_kind_of_row_gets_its_flag() {
    let model = fit(4, &planted(400, 4)).into_model();
    let texts = ["t0w1 t0w2 t0w3 t0w4 t0w5", "t0w1 walrus tusk ice floe", "walrus", "n/a"];
    let rows = model.predict(&texts).unwrap();
    assert_eq!(
        rows.iter().map(Assignment::flag).collect::<Vec<_>>(),
        [None, Some(Flag::OffTopic), None, Some(Flag::NonAnswer)]
    );
    assert_eq!(rows[1].topic(), rows[0].topic());
    assert!(
        rows[0].match_score() > Some(0.4)
            && rows[1].match_score() < Some(0.1)
            && rows[2].match_score().is_none()
    );

    let twins = fit(2, &["paper jam", "paper tray", "login failed", "login expired"]).into_model();
    assert_eq!(twins.predict(&["paper login"]).unwrap()[0].flag(), Some(Flag::Doubtful));
}

#[test]
fn clauses_add_their_topics() {
    let mut texts = planted(400, 4);
    texts.push("t0w1 t0w2 t0w3 t0w4 t0w5 but t2w1 t2w2. t1w1 t1w2! t3w1. t2w3 t2w4 walrus".into());
    let fit = Tersely::builder().topics(4).min_documents(2).build().unwrap().fit(&texts).unwrap();
    let topic = |theme: usize| fit.assignments()[theme].topic().unwrap();
    let row = &fit.assignments()[400];
    assert_eq!((row.topic(), row.also()), (Some(topic(0)), &[topic(2), topic(1)][..]));
    assert_eq!(fit.model().predict(&texts).unwrap(), fit.assignments());

    let mut model = fit.model().clone();
    model.drop_topic(topic(2)).unwrap();
    assert_eq!(model.predict(&texts[400..]).unwrap()[0].also(), [topic(1)]);
}

#[test]
fn an_update_leaves_off_topic_rows_out_unless_they_are_a_group() {
    let model = fit(4, &planted(400, 4)).into_model();
    let strays: Vec<String> =
        (0..8).map(|row| format!("t0w{row} walrus walrus stray{row} odd{row}")).collect();
    let updated = model.update(&strays).unwrap();
    assert!(updated.summary().opened.is_empty());
    assert_eq!(off_topic(updated.model(), &strays), 1.0);
    assert!(updated.model().topics().iter().all(|topic| !topic.words().contains(&"walrus".into())));

    let group: Vec<String> = (0..40)
        .map(|row| format!("t0w{} walrus tusk{} floe{}", row % 20, row % 3, row % 4))
        .collect();
    let updated = model.update(&group).unwrap();
    assert_eq!(updated.summary().opened, [TopicId(4)]);
    assert_eq!(labels(updated.model(), &group), [Some(4); 40]);
}

#[test]
fn a_model_of_format_1_leaves_the_new_columns_blank() {
    let mut model =
        Model::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/1-edited.tersely"))
            .unwrap();
    let row = &model.predict(&["paper jam toner. login password walrus tusk"]).unwrap()[0];
    assert_eq!((row.match_score(), row.flag(), row.also()), (None, None, &[][..]));
    assert!(row.topic().is_some() && model.is_edited() && model.set_off_topic(0.1).is_err());
}

//! A model that lasts: its edits and its updates.

use proptest::prelude::*;
use tersely::{Batch, Method, Model, Tersely, Topic, TopicId};

use crate::common::{BASE, fit, ids, labels, planted, reopened};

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
fn an_update_does_not_learn_the_words_that_were_too_common() {
    let texts: Vec<String> = planted(300, 3).iter().map(|text| format!("{text} tickets")).collect();
    let mut later = planted(100, 3);
    later[0] += " tickets ticket parcel";
    let plain = Tersely::builder().topics(3).max_share(0.5);
    // With a stemmer, the other forms of the word are barred too.
    for (builder, learned) in [(plain.clone(), "ticket parcel"), (plain.stem("en"), "parcel")] {
        let old = reopened(builder.build().unwrap().fit(&texts).unwrap().model());
        let new = old.update(&later).unwrap().into_model();
        let new_words: Vec<&str> = new.vocabulary().iter().skip(old.vocabulary().len()).collect();
        assert_eq!(new_words.join(" "), learned);

        let unknown = tersely::partitioned::unknown_words(&old, &Batch::texts(&later)).unwrap();
        let unknown: Vec<String> = unknown.into_iter().map(|(word, _)| word).collect();
        assert_eq!(unknown.join(" "), learned);
    }
}

/// Rows with a word of each of three themes, so that two topics together often outweigh the third.
fn torn_rows() -> Vec<String> {
    (0..400).map(|row| format!("t0w{} t1w{} t2w{}", row % 20, row / 20, row % 7)).collect()
}

fn largest(model: &Model, texts: &[String]) -> Vec<Option<u32>> {
    let probabilities = model.probabilities(&Batch::texts(texts)).unwrap();
    let topic_of = |row: ndarray::ArrayView1<'_, f32>| {
        assert!((row.sum() - 1.0).abs() < 1e-5);
        Some(ids(model)[tersely_numerics::argmax(&row.to_vec())])
    };
    probabilities.rows().into_iter().map(topic_of).collect()
}

#[test]
fn a_merge_draws_no_row_from_another_topic() {
    let fitted = fit(3, &planted(300, 3)).into_model();
    let texts = torn_rows();
    let before = labels(&fitted, &texts);
    for (kept, gone) in [(0, 1), (2, 0)] {
        let mut model = fitted.clone();
        model.merge(&[TopicId(kept), TopicId(gone)]).unwrap();
        let model = reopened(&model);
        let follow = |&id: &Option<u32>| if id == Some(gone) { Some(kept) } else { id };
        let expected: Vec<Option<u32>> = before.iter().map(follow).collect();
        assert_eq!(labels(&model, &texts), expected);
        assert_eq!(largest(&model, &texts), expected);
    }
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

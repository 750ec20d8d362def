//! Known rows, in a fit and in a lesson.

use tersely::{Batch, Error, Fit, Known, Method, Model, Notice, Tersely, TopicId};

use crate::common::{fit, ids, labels, planted, reopened};

const NAMES: [&str; 4] = ["Alpha", "Beta", "Gamma", "Delta"];

/// The first `rows` of the first `themes` are known.
fn known(count: usize, rows: usize, themes: usize) -> impl Iterator<Item = Option<&'static str>> {
    (0..count).map(move |row| (row < rows && row % 4 < themes).then_some(NAMES[row % 4]))
}

fn fit_known(texts: &[String], rows: usize, themes: usize, topics: Option<usize>) -> Fit {
    let batch = Batch::texts(texts).known(known(texts.len(), rows, themes));
    Tersely::builder().topics(topics).build().unwrap().fit_batch(&batch).unwrap()
}

fn names<'a>(model: &'a Model, texts: &[impl AsRef<str>]) -> Vec<&'a str> {
    let name = |id: Option<u32>| id.map_or("", |id| model.topic(TopicId(id)).unwrap().name());
    labels(model, texts).into_iter().map(name).collect()
}

#[test]
fn free_topics_are_found_beside_the_known_ones() {
    let texts = planted(400, 4);
    for topics in [Some(4), None] {
        let fit = fit_known(&texts, 12, 2, topics);
        let found = names(fit.model(), &texts);
        assert_eq!(fit.model().topics().len(), 4);
        assert_eq!(found[..2], ["Alpha", "Beta"]);
        assert!((0..400).all(|row| found[row] == found[row % 4]));
        assert!(fit.notices().contains(&Notice::Uncalibrated) && !fit.model().is_calibrated());
    }
}

#[test]
fn a_name_may_be_borrowed_owned_or_missing() {
    let name = "Billing".to_owned();
    let expected = Known::Name(name.clone());
    assert_eq!(Known::from(&name), expected);
    assert_eq!(Known::from(Some(name.as_str())), expected);
    assert_eq!(Known::from(name), expected);
    assert_eq!(Known::from(None::<String>), Known::Nothing);
}

#[test]
fn names_match_whatever_their_case_and_spaces() {
    let texts = ["paper jam", "paper tray", "login failed", "login expired"];
    let batch = Batch::texts(&texts).known([" Office  Print", "office print ", "ACCOUNTS", " "]);
    let model =
        Tersely::builder().topics(2).build().unwrap().fit_batch(&batch).unwrap().into_model();
    assert_eq!(names(&model, &texts), ["Office Print", "Office Print", "ACCOUNTS", "ACCOUNTS"]);

    let taught = model.teach(&Batch::texts(&["toner"]).known(["accounts"])).unwrap();
    assert_eq!(
        (ids(taught.model()), names(taught.model(), &["toner"])),
        (vec![0, 1], vec!["ACCOUNTS"])
    );
}

#[test]
fn a_taught_text_keeps_its_topic_for_good() {
    let texts = planted(400, 4);
    let model = fit_known(&texts, 40, 4, Some(4)).into_model();
    assert!(model.is_calibrated() && !model.is_edited());
    // The first is plainly of Alpha, and the second has no word.
    let odd = [texts[100].as_str(), "The one"];
    let taught = model.teach(&Batch::texts(&odd).known(["beta", "gamma"])).unwrap();
    let later = reopened(taught.model().update(&texts).unwrap().model());
    let later = later.teach(&Batch::texts(&texts[..1]).known(["Alpha"])).unwrap().into_model();

    let respelt = odd.map(|text| text.to_uppercase().replace(' ', "\r\n"));
    assert_eq!(names(&later, &respelt), ["Beta", "Gamma"]);
    assert_eq!(
        later
            .probabilities(&Batch::texts(&odd))
            .unwrap()
            .iter()
            .filter(|&&share| share == 1.0)
            .count(),
        2
    );
    assert!(later.is_calibrated() && later.is_edited());
    assert!(!later.to_bytes().windows(7).any(|bytes| bytes == b"The one"));
}

#[test]
fn a_lesson_keeps_ids_and_says_what_moved() {
    let texts = planted(400, 4);
    let mut model = fit(4, &texts).into_model();
    let [kept, hidden] = [0, 1].map(|row| TopicId(labels(&model, &texts)[row].unwrap()));
    model.merge(&[kept, hidden]).unwrap();
    let (before, ids_before) = (labels(&model, &texts), ids(&model));

    let told = (0..400).map(|row| (row < 20 && row % 4 == 1).then_some("New"));
    let taught = model.teach(&Batch::texts(&texts).known(told)).unwrap();
    let after = labels(taught.model(), &texts);
    assert_eq!(ids(taught.model()), [ids_before, vec![4]].concat());
    assert_eq!(taught.summary().opened, [TopicId(4)]);
    let moved = before.iter().zip(&after).filter(|(before, after)| before != after).count();
    assert_eq!((taught.summary().known, taught.summary().moved), (5, moved - 5));
    for topic in taught.model().topics() {
        assert_eq!(
            topic.size() as usize,
            after.iter().filter(|&&id| id == Some(topic.id().0)).count()
        );
    }
}

#[test]
fn slips_are_disputed_and_rows_between_topics_are_worth_labelling() {
    let mut texts = planted(400, 4);
    texts.push("t0w1 t0w2 t1w1 t1w2".into());
    let told = known(texts.len(), 60, 4)
        .enumerate()
        .map(|(row, name)| if row == 8 { Some("Delta") } else { name });
    let fit = Tersely::builder()
        .topics(4)
        .off_topic(0.0)
        .build()
        .unwrap()
        .fit_batch(&Batch::texts(&texts).known(told))
        .unwrap();
    assert_eq!(fit.summary().disputed, [(8, fit.assignments()[0].topic().unwrap())]);
    assert_eq!(names(fit.model(), &texts[8..9]), ["Delta"]);
    assert_eq!(fit.summary().worth_labelling[0], 400);
    assert_eq!(fit.model().predict(&texts).unwrap(), fit.assignments());
}

#[test]
fn a_lesson_that_replaces_the_topics_says_so() {
    let texts = planted(400, 4);
    let taught =
        fit(4, &texts).model().teach(&Batch::texts(&texts).known(known(400, 12, 4))).unwrap();
    assert_eq!(names(taught.model(), &texts[396..]), NAMES);
    assert!(taught.notices().contains(&Notice::Emptied { count: 4 }));
}

#[test]
fn the_order_of_the_rows_does_not_change_a_taught_model() {
    let texts = planted(400, 4);
    let (mut reversed, mut told): (_, Vec<_>) = (texts.clone(), known(400, 40, 3).collect());
    reversed.reverse();
    told.reverse();
    let other = Tersely::builder()
        .topics(4)
        .build()
        .unwrap()
        .fit_batch(&Batch::texts(&reversed).known(told))
        .unwrap();
    assert!(other.model() == fit_known(&texts, 40, 3, Some(4)).model());
}

#[test]
fn a_topic_that_has_left_its_seeds_gets_a_notice() {
    let mut texts = planted(400, 4);
    texts[0].push_str(" walrus");
    let drifted = |seed: &str| {
        let fit = Tersely::builder()
            .topics(4)
            .seed_words("Mine", [seed])
            .build()
            .unwrap()
            .fit(&texts)
            .unwrap();
        fit.notices()
            .iter()
            .any(|notice| matches!(notice, Notice::Drifted { name, .. } if name == "Mine"))
    };
    assert!(drifted("walrus") && !drifted("t0w1 t0w2 t0w3"));

    let fit =
        Tersely::builder().topics(4).build().unwrap().fit_batch(
            &Batch::texts(&texts).known((0..400).map(|row| (row == 4).then_some("Mine"))),
        );
    let unlike: Vec<&String> = texts
        .iter()
        .step_by(4)
        .filter(|text| texts[4].split(' ').all(|word| !text.split(' ').any(|own| own == word)))
        .collect();
    let updated = fit.unwrap().model().update(&unlike).unwrap();
    assert!(
        updated.notices().iter().any(|notice| matches!(notice, Notice::Drifted { .. })),
        "{}",
        unlike.len()
    );
}

#[test]
fn what_cannot_teach_is_refused() {
    let texts = ["paper jam", "login failed", " "];
    let model = fit(2, &texts).into_model();
    let batch = || Batch::texts(&texts);
    assert!(matches!(model.teach(&batch()), Err(Error::NothingKnown)));
    assert!(matches!(model.teach(&batch().known(["", "", "Blank"])), Err(Error::NothingKnown)));
    assert!(matches!(
        model.teach(&batch().known(["a"])),
        Err(Error::KnownCount { known: 1, rows: 3 })
    ));
    assert!(matches!(
        model.teach(&batch().known(vec![Known::Topic(TopicId(2)); 3])),
        Err(Error::UnknownTopic { .. })
    ));
    assert!(matches!(
        model.teach(&batch().known(["", &"x".repeat(201), ""])),
        Err(Error::LongKnownName { row: 2 })
    ));
    assert!(matches!(
        model.updater().unwrap().add(&batch().known(["a"; 3])),
        Err(Error::Inapplicable { name: "known", .. })
    ));

    let fails = |builder: tersely::Builder| {
        builder.build().unwrap().fit_batch(&batch().known(["a", "b", ""])).unwrap_err()
    };
    assert!(matches!(fails(Tersely::builder().topics(1)), Error::Parameter { name: "topics", .. }));
    assert!(matches!(
        fails(Tersely::builder().topics(2).method(Method::BstcP)),
        Error::Inapplicable { name: "known", .. }
    ));
}

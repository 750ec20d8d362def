//! One row out for each row in, labelled by the model alone.

use proptest::collection::vec;
use proptest::prelude::*;
use tersely::Status::{Empty, Ok as Placed, Unknown};
use tersely::{Error, Method, Notice, Tersely};

use crate::common::{BASE, fit, statuses};

#[test]
fn the_two_themes_are_found() {
    let fit = fit(2, &BASE);
    let topic = |row: usize| fit.assignments()[row].topic();
    assert!(topic(0) == topic(1) && topic(1) == topic(2));
    assert!(topic(3) == topic(4) && topic(4) == topic(5) && topic(0) != topic(3));
    assert_eq!(fit.notices(), []);
}

#[test]
fn rows_without_words_keep_their_place() {
    let mut texts = BASE.to_vec();
    texts.insert(1, "the of and");
    texts.insert(4, "!!!");
    let fit = fit(2, &texts);
    assert_eq!(
        statuses(fit.assignments()),
        [Placed, Empty, Placed, Placed, Empty, Placed, Placed, Placed]
    );
    assert_eq!(fit.notices(), [Notice::Unplaced { empty: 2, unknown: 0 }]);
}

#[test]
fn new_rows_are_ok_empty_or_unknown() {
    let labels = fit(2, &BASE).model().predict(&["paper jam", "", "zzqx vvkw", "login"]).unwrap();
    assert_eq!(statuses(&labels), [Placed, Empty, Unknown, Placed]);
    assert_eq!((labels[1].topic(), labels[2].confidence()), (None, None));
}

#[test]
fn too_few_rows_are_a_plain_error() {
    let tersely = Tersely::builder().topics(5).neighbors(10).build().unwrap();
    assert!(matches!(tersely.fit(&BASE[..0]), Err(Error::NoRows)));
    assert!(matches!(tersely.fit(&["the"]), Err(Error::NoWords)));
    for rows in [1, 2] {
        let message = tersely.fit(&BASE[..rows]).unwrap_err().to_string();
        assert_eq!(
            message,
            format!("topics is 5, but must be at most the number of distinct texts, {rows}")
        );
    }
}

#[test]
fn a_row_of_two_thousand_words_joins_its_topic() {
    let long = "printer paper toner jam ".repeat(500);
    let base = fit(2, &BASE);
    let label = &base.model().predict(&[&long]).unwrap()[0];
    assert_eq!((label.topic(), label.confidence()), (base.assignments()[0].topic(), Some(1.0)));
    let together = fit(2, &[&BASE[..], &[&long]].concat());
    assert!(
        together.assignments().iter().all(|row| (0.5..=1.0).contains(&row.confidence().unwrap()))
    );
}

#[test]
fn one_very_long_row_does_not_disturb_the_others() {
    let mut texts = crate::common::planted(400, 4);
    texts.push("t0w1 common1 ".repeat(20_000));
    texts.push((0..5000).map(|word| format!("noise{word} t1w{} ", word % 20)).collect());
    let fit = fit(4, &texts);
    let topics = fit.assignments()[..400].iter().map(|row| row.topic());
    assert_eq!(
        tersely::metrics::Contingency::new((0..400).map(|row| row % 4), topics).unwrap().accuracy(),
        Ok(1.0)
    );
}

#[test]
fn copies_share_a_label_and_crowd_nothing_out() {
    let texts = [&BASE[..], &["order status"; 200]].concat();
    let fit = fit(2, &texts);
    assert!(fit.assignments()[6..].iter().all(|row| *row == fit.assignments()[6]));
    assert_ne!(fit.assignments()[0].topic(), fit.assignments()[4].topic());
    for topic in fit.model().topics() {
        let examples = fit.examples(topic.id());
        assert!(!examples.is_empty() && examples.iter().all(|&row| row <= 6));
    }
}

#[test]
fn a_row_beyond_the_limit_is_named() {
    let texts = ["ok".to_owned(), "a".repeat((16 << 20) + 1)];
    assert!(matches!(fit(2, &BASE).model().predict(&texts), Err(Error::RowTooLong { row: 2 })));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(96))]

    #[test]
    fn fit_and_predict_agree_and_topics_go_by_size(
        texts in vec("((the|x|[b-d]{2}|[e-z]{3}) ){0,5}", 0..40), topics in 1..4usize, rare in 1..3u32, method in 0..Method::NAMES.len(),
    ) {
        let texts: Vec<&str> = texts.iter().map(String::as_str).chain(BASE).collect();
        let fit = Tersely::builder().topics(topics).min_documents(rare).method(Method::NAMES[method].parse::<Method>()?).build()?.fit(&texts)?;
        prop_assert_eq!(fit.model().predict(&texts)?, fit.assignments());
        prop_assert_eq!(&fit.model().predict(&texts[..1])?[0], &fit.assignments()[0]);
        prop_assert!(fit.model().topics().is_sorted_by(|a, b| a.size() >= b.size()));
        for topic in fit.model().topics() {
            let rows = fit.assignments().iter().filter(|row| row.topic() == Some(topic.id()));
            prop_assert!((topic.size() > 0 || fit.model().method().is_sparse()) && topic.size() == rows.count() as u64);
        }
    }
}

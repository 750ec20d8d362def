//! What the default preset finds with no help.

use tersely::metrics::Contingency;
use tersely::{Error, Fit, Method, Notice, Tersely};

use crate::common::{BASE, fit, planted};

fn accuracy(fit: &Fit, themes: usize) -> f64 {
    let classes = (0..fit.assignments().len()).map(|row| row % themes);
    Contingency::new(classes, fit.assignments().iter().map(|row| row.topic()))
        .unwrap()
        .accuracy()
        .unwrap()
}

#[test]
fn six_rows_give_their_two_themes_from_every_seed() {
    let texts = [0, 3, 1, 4, 2, 5].map(|row| BASE[row]);
    for seed in 0..30 {
        assert_eq!(
            accuracy(
                &Tersely::builder().topics(2).seed(seed).build().unwrap().fit(&texts).unwrap(),
                2
            ),
            1.0
        );
    }
}

#[test]
fn words_that_every_row_shares_hide_no_theme() {
    let texts: Vec<String> =
        planted(300, 3).iter().map(|text| format!("rt #expo please {text}")).collect();
    let fit = fit(3, &texts);
    assert_eq!(accuracy(&fit, 3), 1.0);
    assert!(fit.model().topics().iter().all(|topic| !topic.name().contains("#expo")));
}

#[test]
fn a_planted_number_of_topics_is_recovered() {
    for themes in [5, 20, 100] {
        let fit = Tersely::builder()
            .build()
            .unwrap()
            .fit(&planted((60 * themes).max(1000), themes))
            .unwrap();
        let found = fit.model().topics().len() as u64;
        assert!(5 * found.abs_diff(themes) <= themes, "{found} for {themes}");
        assert!(fit.summary().levels.iter().any(|level| level.topics > found as usize));
    }
    assert_eq!(Tersely::builder().build().unwrap().fit(&BASE).unwrap().model().topics().len(), 2);
    assert_eq!(
        Tersely::builder().build().unwrap().fit(&BASE[..1]).unwrap().model().topics().len(),
        1
    );
    assert!(matches!(
        Tersely::builder().method(Method::Dmm).build(),
        Err(Error::Missing { name: "topics", .. })
    ));
}

#[test]
fn seeded_topics_come_out_under_their_names() {
    let seeded =
        || Tersely::builder().seed_words("Four", ["t4w0", "walrus"]).seed_words("One", ["T1W3"]);
    for builder in
        [seeded().topics(6), seeded(), seeded().topics(6).method(Method::OLapDmm).passes(1)]
    {
        let fit = builder.build().unwrap().fit(&planted(900, 6)).unwrap();
        let name =
            |row: usize| fit.model().topic(fit.assignments()[row].topic().unwrap()).unwrap().name();
        assert_eq!((accuracy(&fit, 6), name(4), name(1)), (1.0, "Four", "One"));
        assert_eq!(fit.notices(), [Notice::WordNotFound { word: "walrus".into() }]);
    }
    assert!(matches!(
        seeded().topics(2).build().unwrap().fit(&BASE),
        Err(Error::UnknownSeeds { .. })
    ));
    assert!(matches!(seeded().topics(1).build(), Err(Error::Parameter { name: "topics", .. })));
    assert!(matches!(
        seeded().topics(2).method(Method::Dmm).build(),
        Err(Error::Inapplicable { .. })
    ));
}

#[test]
fn a_large_vocabulary_gets_a_smaller_beta() {
    let beta_of = |rare: u64| {
        let texts: Vec<String> = (0..)
            .zip(planted(20_000, 8))
            .map(|(row, text)| format!("{text} rare{}", row % rare))
            .collect();
        let settings =
            Tersely::builder().topics(100).method(Method::Dmm).max_iterations(1).build().unwrap();
        let bytes = settings.fit(&texts).unwrap().model().to_bytes();
        let header = String::from_utf8_lossy(&bytes).into_owned();
        header.split_once("\"beta\":").unwrap().1.split(',').next().unwrap().parse::<f64>().unwrap()
    };
    assert_eq!(beta_of(10), 0.1);
    assert!((beta_of(20_000) - 120_000.0 / (100.0 * 20_170.0)).abs() < 1e-3);
}

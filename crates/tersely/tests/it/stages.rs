//! Stopping between stages, and bringing an analyzer, an embedder or a graph.

use std::ops::ControlFlow;

use ndarray::Array2;
use tersely::corpus::{DocId, Documents};
use tersely::docgraph::{self, FnDistance, Knn, Neighbors};
use tersely::{Analyzer, Batch, Embedder, Error, Method, Status, Tersely, Trainer};

use crate::common::{BASE, fit, planted, reopened, statuses};

fn at_slashes(text: &str, emit: &mut dyn FnMut(&str)) {
    text.split('/').for_each(emit);
}

fn two_topics() -> Tersely {
    Tersely::builder().topics(2).build().unwrap()
}

fn with_rows<'a>(mut trainer: Trainer<'a>, rows: &[impl AsRef<str>]) -> Trainer<'a> {
    trainer.add(&Batch::texts(rows)).unwrap();
    trainer
}

/// Tells apart the texts that end in a question mark, which the words do not show.
struct Questions(&'static str);

impl Embedder for Questions {
    fn fingerprint(&self) -> &str {
        self.0
    }

    fn embed(&self, texts: &[&str]) -> Result<Array2<f32>, Error> {
        let value = |(row, at): (usize, usize)| f32::from(texts[row].ends_with('?') == (at == 0));
        Ok(Array2::from_shape_fn((texts.len(), 2), value))
    }
}

#[test]
fn stopping_at_the_dataset_changes_nothing() {
    let rows = planted(120, 2);
    let tersely = two_topics();
    let mut dataset = with_rows(tersely.trainer(), &rows).dataset().unwrap();
    assert_eq!((dataset.corpus().document_count(), dataset.vocabulary().len()), (120, 50));

    let graph = dataset.neighbors().unwrap();
    let same_theme = (0..120).filter(|&row| graph.neighbors(row)[0] % 2 == row % 2);
    assert!(same_theme.count() > 115);
    assert_eq!(dataset.fit().unwrap().model(), fit(2, &rows).model());
}

#[test]
fn cleaning_and_a_search_for_neighbors_can_be_cancelled() {
    let tersely = two_topics();
    let stopping_at = |stage: tersely::Stage| {
        let trainer = tersely.trainer().on_progress(move |at| {
            if at.stage == stage { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        with_rows(trainer, &BASE).dataset()
    };
    assert!(matches!(stopping_at(tersely::Stage::Words), Err(Error::Cancelled)));
    let mut dataset = stopping_at(tersely::Stage::Graph).unwrap();
    assert!(matches!(dataset.neighbors(), Err(Error::Cancelled)));
}

#[test]
fn an_empty_piece_of_a_text_is_no_word() {
    let analyzer = Analyzer::custom("paths-1", &at_slashes);
    let batch = Batch::texts(&["/usr/bin", "/etc/hosts", "", "//"]).analyzer(&analyzer);
    let fit = two_topics().fit_batch(&batch).unwrap();
    assert_eq!(fit.model().vocabulary().len(), 4);
    assert_eq!(statuses(fit.assignments())[2..], [Status::Empty; 2]);
    assert_eq!(fit.model().predict_batch(&batch).unwrap(), fit.assignments());
}

#[test]
fn a_model_keeps_to_its_analyzer() {
    let paths: Vec<String> = planted(80, 2).iter().map(|row| row.replace(' ', ".d/")).collect();
    let analyzer = Analyzer::custom("paths-1", &at_slashes);
    let batch = Batch::texts(&paths).analyzer(&analyzer);
    let fit = two_topics().fit_batch(&batch).unwrap();

    let model = reopened(fit.model());
    assert!(model.vocabulary().id("t0w1.d").is_some());
    assert_eq!(model.predict_batch(&batch).unwrap(), fit.assignments());

    let other = Analyzer::custom("paths-2", &at_slashes);
    let refusals = [
        model.predict(&paths).unwrap_err(),
        model.predict_batch(&Batch::texts(&paths).analyzer(&other)).unwrap_err(),
        model.update(&paths).unwrap_err(),
        crate::common::fit(2, &BASE).model().predict_batch(&batch).unwrap_err(),
    ];
    for refusal in refusals {
        assert!(matches!(refusal, Error::WrongAnalyzer { .. }), "{refusal}");
        assert!(refusal.to_string().contains("paths-1"), "{refusal}");
    }
}

#[test]
fn a_model_keeps_to_its_embedder() {
    let marked = |(row, text): (usize, &String)| format!("{text}{}", ["?", "."][row % 2]);
    let rows: Vec<String> = planted(80, 1).iter().enumerate().map(marked).collect();
    let batch = Batch::texts(&rows).embedder(&Questions("marks-1"));
    let fit = two_topics().fit_batch(&batch).unwrap();

    let labels = fit.assignments();
    assert_ne!(labels[0].topic(), labels[1].topic());
    assert!((2..80).all(|row| labels[row].topic() == labels[row % 2].topic()));

    let model = reopened(fit.model());
    assert_eq!(model.predict_batch(&batch).unwrap(), labels);
    let refusal = model.predict_batch(&Batch::texts(&rows).embedder(&Questions("marks-2")));
    assert!(refusal.unwrap_err().to_string().contains("marks-1"));
    let strangers = Array2::ones((80, 2));
    assert!(model.predict_batch(&batch.embeddings(strangers.view())).is_err());
}

#[test]
fn a_graph_of_your_own_decides_what_the_words_leave_open() {
    // Four themes must share two topics, and only the graph says which belong together.
    let rows = planted(240, 4);
    for method in [Method::LapDmm, Method::OLapDmm] {
        for pair_of_theme in [[0, 0, 1, 1], [0, 1, 0, 1], [0, 1, 1, 0]] {
            let source = |_: &dyn Documents, rows: &[DocId], knn: Knn<'_>| {
                let distance = |a: DocId, b: DocId| {
                    let (a, b) = (rows[a as usize], rows[b as usize]);
                    let same_pair = pair_of_theme[a as usize % 4] == pair_of_theme[b as usize % 4];
                    let at_random = tersely_numerics::hash(u64::from(a), u64::from(b)) % 1000;
                    same_pair.then_some(at_random as f32)
                };
                knn.brute_force(&FnDistance::new(rows.len(), distance))
            };
            let tersely = Tersely::builder().topics(2).method(method).build().unwrap();
            let dataset = with_rows(tersely.trainer(), &rows).dataset().unwrap();
            let fit = dataset.graph(&source).fit().unwrap();

            let topic = |row: usize| fit.assignments()[row].topic();
            let agrees = |&row: &usize| (topic(row) == topic(0)) == (pair_of_theme[row % 4] == 0);
            assert!((0..240).filter(agrees).count() > 230, "{method}: {pair_of_theme:?}");
        }
    }
}

#[test]
fn a_graph_that_fails_or_has_no_use_is_an_error() {
    let too_small =
        |_: &dyn Documents, _: &[DocId], _: Knn<'_>| docgraph::Graph::from_lists([[1], [0]]);
    let fit = |trainer| with_rows(trainer, &BASE).dataset().unwrap().graph(&too_small).fit();

    let (tersely, model) = (two_topics(), crate::common::fit(2, &BASE).into_model());
    let sparse = Tersely::builder().topics(2).method(Method::Stc).build().unwrap();
    let unsmoothed = Tersely::builder().topics(2).rho(0.0).build().unwrap();
    assert!(fit(tersely.trainer()).is_err());
    assert!(matches!(fit(unsmoothed.trainer()), Err(Error::Inapplicable { name: "graph", .. })));
    assert!(fit(model.updater().unwrap()).is_err());
    assert!(matches!(fit(sparse.trainer()), Err(Error::Inapplicable { name: "graph", .. })));
}

//! Whole fits: repeatability, hard inputs and errors.

use std::ops::ControlFlow;

use dmm_cvb::*;

use crate::common::{corpus, planted, with_threads, word_graph};

#[test]
fn the_thread_count_changes_no_bit() {
    let corpus = planted(3000, 7);
    let fit = || {
        let (dmm, graph) =
            (Dmm::builder(7).max_iterations(8).build().unwrap(), word_graph(&corpus, 9));
        dmm.trainer(&corpus).graph(&graph, Smoothing::paper()).fit().unwrap()
    };
    let single = with_threads(1, fit);
    assert!(single == with_threads(2, fit) && single == with_threads(7, fit));
}

#[test]
fn two_documents_that_swap_topics_come_to_rest() {
    let corpus = corpus(&[vec![0, 1], vec![0, 1], vec![9]]);
    let dmm = Dmm::builder(3).prior(TopicPrior::Uniform).build().unwrap();
    let fit = dmm.trainer(&corpus).start(&[0, 1, 2]).fit().unwrap();
    assert!(fit.report().converged);
    assert!((fit.gamma()[[0, 0]] - fit.gamma()[[1, 0]]).abs() < 0.01);
}

#[test]
fn a_very_long_document_gets_finite_shares() {
    let long: Vec<u32> = (0..2000).map(|token| token % 3).collect();
    let corpus = corpus(&[vec![0, 1], vec![1, 2], vec![3, 4], vec![4, 5], long]);
    let fit =
        Dmm::builder(2).build().unwrap().trainer(&corpus).start(&[0, 0, 1, 1, 0]).fit().unwrap();
    assert_eq!(fit.gamma().row(4).to_vec(), [1.0, 0.0]);
    assert_eq!(fit.model().predict(&corpus).unwrap()[4].topic, 0);
}

#[test]
fn topics_can_be_listed_reordered_and_merged() {
    let corpus =
        corpus(&[vec![0, 1, 1], vec![0, 1], vec![2; 3], vec![2; 3], vec![3; 3], vec![3; 3]]);
    let fit = Dmm::builder(3).build().unwrap().trainer(&corpus).start(&[0, 0, 1, 1, 2, 2]).fit();
    let model = fit.unwrap().model().regroup(&[&[1, 2][..], &[0]]).unwrap();
    let words: Vec<_> = model.top_words(1, 2).unwrap().iter().map(|&(word, _)| word).collect();
    assert_eq!(words, [1, 0]);
    assert_eq!(model.document_counts().mapv(f32::round).to_vec(), [4.0, 2.0]);
    let with_new_word = crate::common::corpus(&[vec![3, 99], vec![0, 99]]);
    assert!(model.predict(&with_new_word).unwrap().iter().map(|label| label.topic).eq([0, 1]));
    assert_eq!(model.top_words(2, 1), Err(Error::TopicOutOfRange { topic: 2, count: 2 }));
}

#[test]
fn a_callback_sees_progress_and_can_cancel() {
    let (corpus, mut seen) = (planted(500, 5), Vec::new());
    let trainer = Dmm::builder(5).build().unwrap().trainer(&corpus).on_progress(|progress| {
        seen.push((progress.done, progress.total));
        if progress.done == 2 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert_eq!(trainer.fit(), Err(Error::Cancelled));
    assert_eq!(seen, [(1, 100), (2, 100)]);
}

#[test]
fn bad_settings_are_named_with_their_range() {
    let message = |builder: DmmBuilder| builder.build().unwrap_err().to_string();
    assert_eq!(message(Dmm::builder(0)), "topics is 0, but must be from 1 to 10000");
    assert_eq!(
        message(Dmm::builder(2).beta(f64::NAN)),
        "beta is NaN, but must be from 1e-9 to 1e9"
    );
    assert!(message(Dmm::builder(2).prior(TopicPrior::Learned(0.0))).starts_with("alpha is 0"));
    assert!(Smoothing::builder().rho(1.5).build().is_err());
}

#[test]
fn broken_contracts_are_errors() {
    struct Broken;
    impl Documents for Broken {
        fn document_count(&self) -> usize {
            2
        }
        fn vocabulary_size(&self) -> usize {
            1
        }
        fn document(&self, _: DocId) -> Bag<'_> {
            Bag { words: &[5], counts: &[1] }
        }
    }
    impl Neighbors for Broken {
        fn node_count(&self) -> usize {
            2
        }
        fn neighbors(&self, _: DocId) -> &[DocId] {
            &[7]
        }
    }
    let (dmm, pair) = (Dmm::builder(2).build().unwrap(), planted(2, 2));
    assert!(matches!(dmm.fit(&Broken), Err(Error::Corpus(_))));
    assert!(matches!(
        dmm.trainer(&pair).graph(&Broken, Smoothing::default()).fit(),
        Err(Error::Graph(_))
    ));
    assert!(matches!(
        dmm.trainer(&pair).start(&[0]).fit(),
        Err(Error::LengthMismatch { actual: 1, .. })
    ));
    assert!(matches!(dmm.trainer(&pair).start(&[0, 2]).fit(), Err(Error::TopicOutOfRange { .. })));
    assert_eq!(dmm.fit(&corpus(&[vec![]])), Err(Error::NoWords));
}

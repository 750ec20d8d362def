//! OLapDMM and the learner for streams.

use std::ops::ControlFlow;

use approx::assert_abs_diff_eq;
use dmm_cvb::*;
use docgraph::{Gnns, GnnsGraph, WordCosine};
use ndarray::{Array1, Axis};
use proptest::collection::vec;
use proptest::prelude::*;
use tersely_corpus::Subset;

use crate::common::{agreement, corpus, planted, with_threads, word_graph};

fn fit(online: OnlineBuilder, corpus: &Corpus) -> Model {
    let cosine = WordCosine::new(corpus).unwrap();
    let mut graph = GnnsGraph::new(&cosine, 9, Gnns::default()).unwrap();
    let trainer = online.build().unwrap().trainer(corpus);
    trainer
        .graph(&mut graph, Smoothing::builder().steps(1).build().unwrap())
        .fit()
        .unwrap()
        .into_model()
}

fn word_totals(corpus: &Corpus) -> Array1<f32> {
    let postings = Corpus::transpose(corpus).unwrap();
    (0..corpus.vocabulary_size() as u32)
        .map(|word| postings.document(word).token_count() as f32)
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn replacing_counts_every_token_exactly_once(
        texts in vec(vec(0..20u32, 1..6), 1..60), topics in 1..12usize, batch_size in 1..20usize, neighbors: bool,
    ) {
        let corpus = corpus(&texts);
        let model = fit(Online::builder(topics).batch_size(batch_size).passes(3).update_neighbors(neighbors), &corpus);
        prop_assert_eq!(model.word_counts().sum_axis(Axis(0)), word_totals(&corpus));
        prop_assert_eq!(model.document_counts().sum(), texts.len() as f32);
    }

    #[test]
    fn averaging_follows_equations_16_to_18(
        texts in vec(vec(0..20u32, 1..6), 1..30), offset in 0.1..50.0, exponent in 0.1..1.0, passes in 1..60usize,
    ) {
        // With the whole corpus as the batch, every count is the same share of its full size.
        let corpus = corpus(&texts);
        let model = fit(Online::builder(3).passes(passes).schedule(Schedule::Average { offset, exponent }), &corpus);
        let rate = |t: usize| (offset + t as f64).powf(-exponent) as f32;
        let share = (1..=passes).fold(rate(1), |share, t| (1.0 - rate(t)) * share + rate(t));
        assert_abs_diff_eq!(model.word_counts().sum_axis(Axis(0)), word_totals(&corpus) * share, epsilon = 1e-3);
        assert_abs_diff_eq!(model.document_counts().sum(), texts.len() as f32 * share, epsilon = 1e-3);
    }
}

#[test]
fn every_schedule_finds_planted_topics_at_any_thread_count() {
    let corpus = planted(2000, 4);
    let online = Online::builder(4).prior(TopicPrior::Uniform).batch_size(200).passes(15);
    for online in [
        online,
        online.schedule(Schedule::PAPER).update_neighbors(true),
        online.schedule(Schedule::Average { offset: 1.0, exponent: 0.5 }),
    ] {
        let model = with_threads(1, || fit(online, &corpus));
        assert!(agreement(&model, &corpus, 4) > 0.95, "{online:?}");
        assert!(model == with_threads(7, || fit(online, &corpus)));
    }
}

#[test]
fn a_fit_on_a_sample_is_a_start() {
    let corpus = planted(3000, 10);
    let sample = Subset::new(&corpus, (0..100).collect()).unwrap();
    let truth: Vec<usize> = (0..100).map(|id| id % 10).collect();
    let start = Dmm::builder(10)
        .build()
        .unwrap()
        .trainer(&sample)
        .start(&truth)
        .fit()
        .unwrap()
        .into_model();
    let online = Online::builder(10).build().unwrap();
    let fit = online.trainer(&corpus).start(&start).fit().unwrap();
    let (report, model) = (fit.report(), fit.into_model());
    assert!(
        agreement(&model, &corpus, 10) == 1.0 && report.iterations == 3 && report.change < 0.05
    );
    assert_eq!(
        online.trainer(&corpus).on_progress(|_| ControlFlow::Break(())).fit(),
        Err(Error::Cancelled)
    );
}

#[test]
fn a_stream_keeps_its_topics_and_learns_new_words() {
    let (first, mut stream) =
        (planted(600, 3), Stream::new(Dmm::builder(3).prior(TopicPrior::Uniform).build().unwrap()));
    assert_eq!(stream.model(), Err(Error::NoWords));
    stream.learn(&first, Some((&word_graph(&first, 9), Smoothing::default()))).unwrap();
    let before = stream.model().unwrap();
    assert_eq!(agreement(&before, &first, 3), 1.0);

    // Word 500 comes only with words of the first planted topic.
    stream.learn(&corpus(&vec![vec![10, 11, 500]; 20]), None).unwrap();
    let topics = |model: &Model, documents| {
        model.predict(documents).unwrap().iter().map(|label| label.topic).collect::<Vec<_>>()
    };
    let (after, new_word) = (stream.model().unwrap(), corpus(&[vec![500]]));
    assert_eq!(topics(&after, &first), topics(&before, &first));
    assert_eq!(topics(&after, &new_word)[0], topics(&before, &first)[0]);
    assert_abs_diff_eq!(after.word_counts().sum(), 3060.0, epsilon = 0.01);
}

#[test]
fn a_half_life_halves_old_counts() {
    let mut stream = Stream::new(Dmm::builder(1).build().unwrap()).with_half_life(8.0).unwrap();
    for word in 0..40 {
        stream.learn(&corpus(&vec![vec![word]; 8]), None).unwrap();
    }
    let counts = stream.model().unwrap().word_counts().row(0).to_vec();
    assert_abs_diff_eq!(counts[36..], [1.0, 2.0, 4.0, 8.0], epsilon = 1e-5);
}

#[test]
fn the_reported_change_is_the_mean_share_that_moved() {
    // Every document has a word of its own, whose counts are therefore its γ.
    let corpus = corpus(&(0..12).map(|id| vec![id, 12 + id % 2]).collect::<Vec<_>>());
    let after =
        |passes| Online::builder(3).passes(passes).build().unwrap().trainer(&corpus).fit().unwrap();
    let (before, now) = (after(1), after(2));
    let difference = &now.model().word_counts() - &before.model().word_counts();
    let moved = difference.slice(ndarray::s![.., ..12]).abs().sum() / 2.0 / 12.0;
    assert!(moved > 0.01);
    assert_abs_diff_eq!(now.report().change, f64::from(moved), epsilon = 1e-5);
}

#[test]
fn an_average_counts_all_of_gamma() {
    // A word of one document alone has no topic to prefer, so all nine get a share of it.
    let corpus = corpus(&(0..90).map(|id| vec![id]).collect::<Vec<_>>());
    let online = Online::builder(9).prior(TopicPrior::Uniform).beta(1.0).schedule(Schedule::PAPER);
    let model = online.build().unwrap().trainer(&corpus).fit().unwrap().into_model();
    assert!(model.word_counts().iter().all(|&count| count > 0.0));
}

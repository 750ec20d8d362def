//! Sparse fits, beside those that keep all of γ.

use approx::assert_abs_diff_eq;
use dmm_cvb::{Corpus, Dmm, Documents, Embeddings, Error, Fit, Graph, Smoothing, TopicPrior};
use ndarray::{Array1, Array2, Axis};
use proptest::prelude::*;
use tersely_numerics::hash;

use crate::common::{agreement, corpus, planted, with_threads, word_graph};

/// The planted topics, but for one document in five.
fn noisy_start(documents: usize, topics: usize, seed: u64) -> Vec<usize> {
    let topic = |id: usize| match hash(seed, id as u64) as usize {
        draw if draw % 5 == 0 => draw / 5 % topics,
        _ => id % topics,
    };
    (0..documents).map(topic).collect()
}

fn mean_share_apart(first: &Fit, second: &Fit) -> f32 {
    (&first.gamma() - &second.gamma()).abs().sum() / 2.0 / first.gamma().nrows() as f32
}

fn priors() -> impl Strategy<Value = TopicPrior> {
    prop_oneof![Just(TopicPrior::Uniform), Just(TopicPrior::Learned(0.1))]
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(12))]

    /// With four topics nothing is cut but traces, so this holds even where γ is spread wide.
    #[test]
    fn one_iteration_is_within_one_percent_of_the_dense_one(
        seed: u64, prior in priors(), rho in 0.0..=1.0, has_embeddings: bool,
    ) {
        let corpus = planted(300, 4);
        let graph = word_graph(&corpus, 5);
        let start: Vec<usize> = (0..300).map(|id| hash(seed, id) as usize % 4).collect();
        let vectors = Array2::from_shape_fn((300, 5), |(id, axis)| (hash(!seed, (5 * id + axis) as u64) % 9) as f32);
        let embeddings = Embeddings::new(vectors.view(), 1.0)?;
        let fit = |is_sparse| {
            let dmm = Dmm::builder(4).prior(prior).beta(1.0).max_iterations(1).build()?;
            let trainer = dmm.trainer(&corpus).graph(&graph, Smoothing::builder().rho(rho).build()?);
            let trainer = if has_embeddings { trainer.embeddings(&embeddings) } else { trainer };
            trainer.start(&start).sparse(is_sparse).fit()
        };
        prop_assert!(mean_share_apart(&fit(true)?, &fit(false)?) < 0.01);
    }

    #[test]
    fn a_fit_of_many_topics_ends_within_six_percent_of_the_dense_one(topics in 9..40usize, seed: u64, prior in priors()) {
        let corpus = planted(30 * topics as u32, topics as u32);
        let (graph, start) = (word_graph(&corpus, 9), noisy_start(30 * topics, topics, seed));
        let dmm = Dmm::builder(topics).prior(prior).beta(0.1).max_iterations(10).build()?;
        let fit = |is_sparse| dmm.trainer(&corpus).graph(&graph, Smoothing::default()).start(&start).sparse(is_sparse).fit().unwrap();
        let sparse = with_threads(1, || fit(true));
        prop_assert_eq!(&sparse, &with_threads(3, || fit(true)));
        prop_assert!(mean_share_apart(&sparse, &fit(false)) < 0.06);
        prop_assert!(agreement(sparse.model(), &corpus, topics) > 0.97);
    }

    #[test]
    fn gamma_sums_to_one_and_gives_the_counts(topics in 1..30usize, seed: u64, iterations in 1..6usize) {
        let mut corpus = planted(200, 7);
        corpus.push(&mut []).unwrap();
        let graph = word_graph(&corpus, 5);
        let dmm = Dmm::builder(topics).seed(seed).max_iterations(iterations).build()?;
        let fit = dmm.trainer(&corpus).graph(&graph, Smoothing::default()).sparse(true).fit()?;

        let mut counts = Array2::zeros((topics, corpus.vocabulary_size()));
        for (id, shares) in (0..).zip(fit.gamma().rows()) {
            for (word, count) in corpus.document(id).iter() {
                counts.column_mut(word as usize).scaled_add(count as f32, &shares);
            }
        }
        prop_assert_eq!(fit.gamma().sum_axis(Axis(1)), Array1::<f32>::ones(201));
        assert_abs_diff_eq!(fit.model().word_counts(), counts, epsilon = 1e-4);
        assert_abs_diff_eq!(fit.model().document_counts(), fit.gamma().sum_axis(Axis(0)), epsilon = 1e-4);
    }
}

#[test]
fn two_documents_do_not_swap_topics_for_ever() {
    let twins = corpus(&[vec![0, 1, 2], vec![0, 1, 2]]);
    let dmm = Dmm::builder(2).prior(TopicPrior::Uniform).tolerance(0.01).build().unwrap();
    let fit = dmm.trainer(&twins).start(&[0, 1]).sparse(true).fit().unwrap();
    assert!(fit.report().converged, "{:?}", fit.report());
}

#[test]
fn a_fit_does_not_end_while_documents_rest() {
    let (corpus, start) = (planted(300, 6), noisy_start(300, 6, 0));
    let graph = word_graph(&corpus, 9);
    let fit = |tolerance| {
        let dmm = Dmm::builder(6).beta(0.5).tolerance(tolerance).build().unwrap();
        dmm.trainer(&corpus)
            .graph(&graph, Smoothing::default())
            .start(&start)
            .sparse(true)
            .fit()
            .unwrap()
    };
    // The second iteration is one of rest, and the first to move so little.
    assert_eq!(fit(0.1).report().iterations, 3);
}

#[test]
fn a_check_of_lambda_is_refused() {
    let (twins, graph): (Corpus, _) =
        (corpus(&[vec![0], vec![0]]), Graph::from_lists([[1], [0]]).unwrap());
    let trainer =
        Dmm::builder(2).build().unwrap().trainer(&twins).graph(&graph, Smoothing::paper());
    assert!(matches!(trainer.sparse(true).fit(), Err(Error::Parameter { name: "lambda", .. })));
}

//! Embeddings, steps of EM and updates, against plain references.

use approx::assert_abs_diff_eq;
use dmm_cvb::*;
use ndarray::{Array1, Array2, Axis};
use proptest::prelude::*;
use tersely_numerics::hash;

use crate::common::{agreement, corpus, planted, with_threads, word_graph};

fn dense(corpus: &Corpus) -> Array2<f32> {
    let mut counts = Array2::zeros((corpus.document_count(), corpus.vocabulary_size()));
    for id in 0..corpus.document_count() {
        corpus
            .document(id as u32)
            .iter()
            .for_each(|(word, count)| counts[[id, word as usize]] = count as f32);
    }
    counts
}

fn unit(vector: Array1<f32>) -> Array1<f32> {
    &vector / vector.dot(&vector).sqrt()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(32))]

    #[test]
    fn embeddings_add_kappa_times_a_cosine(seed: u64, kappa in 0.0..8.0f32) {
        let (corpus, dmm) = (planted(30, 3), Dmm::builder(3).beta(5.0).seed(seed).build().unwrap());
        let vectors = Array2::from_shape_fn((30, 5), |(row, column)| (hash(seed, (5 * row + column) as u64) % 999) as f32 + 1.0);
        let embeddings = Embeddings::new(vectors.view(), kappa.into()).unwrap();
        let fit = dmm.trainer(&corpus).embeddings(&embeddings).fit().unwrap();
        // Centroids leave out negligible shares.
        let shares = fit.gamma().mapv(|share| if share < 0.01 { 0.0 } else { share });
        let (model, sums) = (fit.model(), shares.t().dot(&embeddings.view()));
        assert_abs_diff_eq!(model.centroids().unwrap().sums(), sums, epsilon = 1e-3);
        prop_assume!(sums.rows().into_iter().all(|sum| sum.dot(&sum) > 1e-2));

        let (by_words, joint) = (model.posteriors(&corpus).unwrap(), model.posteriors_embedded(&corpus, vectors.view()).unwrap());
        for (id, own) in embeddings.view().rows().into_iter().enumerate() {
            let weights = &by_words.row(id) * &sums.map_axis(Axis(1), |sum| (kappa * own.dot(&unit(sum.to_owned()))).exp());
            assert_abs_diff_eq!(joint.row(id), &weights / weights.sum(), epsilon = 2e-3);
        }
    }

    #[test]
    fn a_step_of_em_counts_the_smoothed_posteriors(seed: u64, rho in 0.0..1.0f32) {
        let corpus = planted(40, 4);
        let (graph, model) = (word_graph(&corpus, 3), Dmm::builder(3).beta(1.0).seed(seed).build().unwrap().fit(&corpus).unwrap().into_model());
        let posteriors = model.posteriors(&corpus).unwrap();
        let mut gamma = posteriors.clone();
        for (id, mut row) in gamma.rows_mut().into_iter().enumerate() {
            let neighbors: Vec<usize> = graph.neighbors(id as u32).iter().map(|&other| other as usize).collect();
            let around = posteriors.select(Axis(0), &neighbors).mean_axis(Axis(0)).unwrap();
            row.assign(&(&posteriors.row(id) * (1.0 - rho) + around * rho));
        }
        let smoothing = Smoothing::builder().rho(rho.into()).steps(1).build().unwrap();
        let counted = model.expected_counts(&corpus, Some((&graph, smoothing))).unwrap();
        assert_abs_diff_eq!(counted.word_counts(), gamma.t().dot(&dense(&corpus)), epsilon = 1e-3);
        assert_abs_diff_eq!(counted.document_counts(), gamma.sum_axis(Axis(0)), epsilon = 1e-3);
    }

    #[test]
    fn a_step_with_embeddings_counts_by_their_posteriors(seed: u64) {
        let corpus = planted(120, 3);
        let value = |(row, column): (usize, usize)| (tersely_numerics::hash(seed, (4 * row + column) as u64) % 100) as f32 - 40.0;
        let vectors = ndarray::Array2::from_shape_fn((120, 4), value);
        let embeddings = dmm_cvb::Embeddings::new(vectors.view(), 30.0).unwrap();
        let dmm = Dmm::builder(3).seed(seed).build().unwrap();
        let model = dmm.trainer(&corpus).embeddings(&embeddings).fit().unwrap().into_model();

        let counted = model.expected_counts_embedded(&corpus, vectors.view(), None).unwrap();
        let gamma = model.posteriors_embedded(&corpus, vectors.view()).unwrap();
        assert_abs_diff_eq!(counted.word_counts(), gamma.t().dot(&dense(&corpus)), epsilon = 1e-3);
        assert_abs_diff_eq!(counted.centroids().unwrap().sums(), gamma.t().dot(&embeddings.view()), epsilon = 0.1);
    }

    #[test]
    fn an_update_adds_exactly_its_documents(seed: u64, themes in 2..5u32) {
        let (old, new) = (planted(200, 2), planted(150, themes));
        let model = Dmm::builder(2).seed(seed).build().unwrap().fit(&old).unwrap().into_model();
        let updated = model.updater(&new).fit().unwrap();
        let mut added = updated.model().word_counts().to_owned();
        added.slice_mut(ndarray::s![..2, ..old.vocabulary_size()]).scaled_add(-1.0, &model.word_counts());
        assert_abs_diff_eq!(added, updated.gamma().t().dot(&dense(&new)), epsilon = 1e-2);
    }
}

#[test]
fn each_new_theme_opens_one_topic() {
    let old = planted(2000, 2);
    let start: Vec<usize> = (0..2000).map(|id| id % 2).collect();
    let model =
        Dmm::builder(2).build().unwrap().trainer(&old).start(&start).fit().unwrap().into_model();
    let (new, smoothing) = (planted(400, 4), Smoothing::default());
    let updated = model.updater(&new).graph(&word_graph(&new, 9), smoothing).fit().unwrap();
    assert_eq!((updated.model().topic_count(), agreement(updated.model(), &new, 4)), (4, 1.0));

    let few = corpus(&vec![vec![60, 61]; 9]);
    assert_eq!(model.updater(&few).fit().unwrap().model().topic_count(), 2);
}

#[test]
fn several_starts_find_every_theme_on_any_threads_and_can_be_cancelled() {
    let corpus = planted(1200, 12);
    let (graph, dmm) = (
        word_graph(&corpus, 9),
        Dmm::builder(12).prior(TopicPrior::Uniform).beta(0.1).build().unwrap(),
    );
    let starts = || MultiStart::new(&corpus, &graph, Smoothing::default());
    let fit = with_threads(1, || starts().fit(&dmm).unwrap());
    assert!(
        agreement(fit.model(), &corpus, 12) == 1.0
            && fit == with_threads(3, || starts().fit(&dmm).unwrap())
    );

    let stop = |at: Progress| {
        if at.done < 3 {
            std::ops::ControlFlow::Continue(())
        } else {
            std::ops::ControlFlow::Break(())
        }
    };
    assert_eq!(starts().on_progress(stop).fit(&dmm), Err(Error::Cancelled));
}

//! The fit against the paper's equations, written plainly in `f64` and log space.

use approx::assert_abs_diff_eq;
use dmm_cvb::*;
use libm::lgamma;
use ndarray::{Array1, Array2, Axis};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::{corpus, word_graph};

const ALPHA: f64 = 0.3;
const BETA: f64 = 0.05;

#[derive(Debug)]
struct Case {
    corpus: Corpus,
    graph: Graph,
    topics: usize,
    prior: TopicPrior,
    start: Vec<usize>,
}

fn cases() -> impl Strategy<Value = Case> {
    let rows = vec((vec(0..15u32, 0..12), 0..100usize), 0..25);
    (rows, 1..20usize, any::<bool>()).prop_map(|(mut rows, topics, uniform)| {
        rows.push((vec![0, 14], 0));
        let (texts, start): (Vec<_>, Vec<_>) =
            rows.into_iter().map(|(text, k)| (text, k % topics)).unzip();
        let corpus = corpus(&texts);
        let prior = if uniform { TopicPrior::Uniform } else { TopicPrior::Learned(ALPHA) };
        Case { graph: word_graph(&corpus, 3), corpus, topics, prior, start }
    })
}

fn softmax(scores: Array1<f64>) -> Array1<f64> {
    let best = scores.fold(f64::MIN, |a, &b| a.max(b));
    let weights = scores.mapv(|score| (score - best).exp());
    &weights / weights.sum()
}

impl Case {
    fn trainer(&self, iterations: usize) -> Trainer<'_> {
        let dmm = Dmm::builder(self.topics).prior(self.prior).beta(BETA).tolerance(0.0);
        dmm.max_iterations(iterations).build().unwrap().trainer(&self.corpus).start(&self.start)
    }

    fn dense(&self) -> Array2<f64> {
        let mut dense = Array2::zeros((self.start.len(), 15));
        for (d, mut row) in dense.rows_mut().into_iter().enumerate() {
            self.corpus.document(d as u32).iter().for_each(|(v, n)| row[v as usize] = f64::from(n));
        }
        dense
    }

    fn one_hot(&self) -> Array2<f64> {
        Array2::from_shape_fn((self.start.len(), self.topics), |(d, k)| {
            f64::from(self.start[d] == k)
        })
    }

    fn equation_8(&self, gamma: &Array2<f64>) -> Array2<f64> {
        let (dense, mut next) = (self.dense(), gamma.clone());
        let rising =
            |base: f64, n: f64| (0..n as u32).map(|i| (base + f64::from(i)).ln()).sum::<f64>();
        for (d, own) in dense.rows().into_iter().enumerate() {
            let mut others = gamma.clone();
            others.row_mut(d).fill(0.0);
            let counts = others.t().dot(&dense);
            let score = |k| {
                let size = (others.column(k).sum() + ALPHA).ln();
                let words: f64 = (0..15).map(|v| rising(counts[[k, v]] + BETA, own[v])).sum();
                let prior = if self.prior == TopicPrior::Uniform { 0.0 } else { size };
                prior + words - rising(counts.row(k).sum() + 15.0 * BETA, own.sum())
            };
            next.row_mut(d).assign(&softmax((0..self.topics).map(score).collect()));
        }
        next
    }

    fn equation_9(&self, gamma: &Array2<f64>, rho: f64) -> Array2<f64> {
        let mut next = gamma.clone();
        for (d, mut row) in next.rows_mut().into_iter().enumerate() {
            let around: Vec<usize> =
                self.graph.neighbors(d as u32).iter().map(|&i| i as usize).collect();
            if let Some(mean) = gamma.select(Axis(0), &around).mean_axis(Axis(0)) {
                row.assign(&(&gamma.row(d) * (1.0 - rho) + mean * rho));
            }
        }
        next
    }

    /// Up to a constant.
    fn equation_6(&self, gamma: &Array2<f64>, lambda: f64) -> f64 {
        let counts = gamma.t().dot(&self.dense());
        let sizes = gamma.sum_axis(Axis(0)).mapv(|size| lgamma(size + ALPHA)).sum();
        let bound = if self.prior == TopicPrior::Uniform { 0.0 } else { sizes }
            + counts.mapv(|count| lgamma(count + BETA)).sum()
            - counts.sum_axis(Axis(1)).mapv(|total| lgamma(total + 15.0 * BETA)).sum()
            - gamma.mapv(|share| share * share.max(1e-300).ln()).sum();
        let gap =
            |d: usize, other: &u32| (&gamma.row(d) - &gamma.row(*other as usize)).pow2().sum();
        let around =
            |d: usize| self.graph.neighbors(d as u32).iter().map(|o| gap(d, o)).sum::<f64>();
        bound / gamma.nrows() as f64 - lambda * (0..gamma.nrows()).map(around).sum::<f64>() / 2.0
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn iterations_follow_equations_8_and_9(case in cases(), rho in 0.0..=1.0, steps in 0..4usize) {
        let smoothing = Smoothing::builder().rho(rho).steps(steps).build()?;
        let mut expected = case.one_hot();
        for iterations in 1..=2 {
            expected = (0..steps).fold(case.equation_8(&expected), |gamma, _| case.equation_9(&gamma, rho));
            let fit = case.trainer(iterations).graph(&case.graph, smoothing).fit()?;
            assert_abs_diff_eq!(fit.gamma().mapv(f64::from), expected, epsilon = 2e-4);
        }
    }

    #[test]
    fn lambda_ends_smoothing_where_equation_6_falls(case in cases(), lambda in 0.0..0.3) {
        let mut expected = case.equation_8(&case.one_hot());
        for _ in 0..5 {
            let next = case.equation_9(&expected, 0.3);
            let gain = case.equation_6(&next, lambda) - case.equation_6(&expected, lambda);
            prop_assume!(gain.abs() > 1e-4);
            if gain > 0.0 {
                expected = next;
            }
        }
        let smoothing = Smoothing::builder().rho(0.3).steps(5).lambda(Some(lambda)).build()?;
        let fit = case.trainer(1).graph(&case.graph, smoothing).fit()?;
        assert_abs_diff_eq!(fit.gamma().mapv(f64::from), expected, epsilon = 2e-4);
    }

    #[test]
    fn gamma_sums_to_one_and_gives_the_counts(case in cases(), iterations in 1..30usize) {
        let fit = case.trainer(iterations).graph(&case.graph, Smoothing::default()).fit()?;
        let (gamma, model) = (fit.gamma().mapv(f64::from), fit.model());
        prop_assert!(gamma.iter().all(|&share| share >= 0.0));
        assert_abs_diff_eq!(gamma.sum_axis(Axis(1)), Array1::ones(gamma.nrows()), epsilon = 1e-5);
        assert_abs_diff_eq!(model.word_counts().mapv(f64::from), gamma.t().dot(&case.dense()), epsilon = 1e-4);
        assert_abs_diff_eq!(model.document_counts().mapv(f64::from), gamma.sum_axis(Axis(0)), epsilon = 1e-4);
    }

    #[test]
    fn rho_zero_is_dmm(case in cases()) {
        let smoothing = Smoothing::builder().rho(0.0).build()?;
        prop_assert_eq!(case.trainer(9).graph(&case.graph, smoothing).fit()?, case.trainer(9).fit()?);
    }

    #[test]
    fn the_model_follows_equations_10_and_11(case in cases()) {
        let model = case.trainer(3).fit()?.into_model();
        let phi = model.word_counts().mapv(f64::from) + BETA;
        let phi = &phi / &phi.sum_axis(Axis(1)).insert_axis(Axis(1));
        let weight = |size| if case.prior == TopicPrior::Uniform { 1.0 } else { f64::from(size) + ALPHA };
        let theta = softmax(model.document_counts().mapv(weight).ln());
        assert_abs_diff_eq!(model.phi().mapv(f64::from), phi, epsilon = 1e-6);
        assert_abs_diff_eq!(model.theta().mapv(f64::from), theta, epsilon = 1e-6);

        let joint = &phi * &theta.clone().insert_axis(Axis(1));
        let given_word = &joint / &joint.sum_axis(Axis(0));
        let (posteriors, features) = (model.posteriors(&case.corpus)?, model.sw_features(&case.corpus)?);
        let predictions = model.predict(&case.corpus)?;
        for (d, bag) in case.dense().rows().into_iter().enumerate() {
            let expected = softmax(phi.ln().dot(&bag) + theta.ln());
            assert_abs_diff_eq!(posteriors.row(d).mapv(f64::from), expected, epsilon = 1e-5);
            let best = expected.fold(0.0, |a: f64, &b| a.max(b));
            assert_abs_diff_eq!(expected[predictions[d].topic], best, epsilon = 1e-5);
            assert_abs_diff_eq!(f64::from(predictions[d].probability), best, epsilon = 1e-5);
            let expected = if bag.sum() > 0.0 { given_word.dot(&bag) / bag.sum() } else { theta.clone() };
            assert_abs_diff_eq!(features.row(d).mapv(f64::from), expected, epsilon = 1e-5);
        }
    }
}

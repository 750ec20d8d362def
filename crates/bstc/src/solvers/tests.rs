//! Each solver's step beside its formulas on dense matrices.

use ndarray::{Array1, Array2, Axis};
use proptest::prelude::*;
use tersely_numerics::hash;

use super::normal::Normal;
use super::poisson::{Poisson, frozen};
use super::shrinkage::{shrunk, shrunk_and_cost};
use super::stc::{Coder, Stc};
use super::*;
use crate::Bstc;

const DOCUMENTS: usize = 7;
const WORDS: usize = 9;
const TOPICS: usize = 3;

/// Rows over the words, of counts from `least` to 4. The first word is never absent.
fn counts(height: usize, least: u64, seed: u64) -> Array2<f64> {
    Array2::from_shape_fn((height, WORDS), |(row, word)| {
        (hash(seed, (row * WORDS + word) as u64) % 5).max(least).max(u64::from(word == 0)) as f64
    })
}

fn stored(dense: &Array2<f64>) -> Matrix {
    Matrix::from_entries(dense.nrows(), dense.ncols(), |row| {
        dense.row(row).to_vec().into_iter().enumerate()
    })
}

/// Topics × words, with no zero, and rows of length 1 in the norm of this `power`.
fn dictionary(power: f64, seed: u64) -> Array2<f64> {
    let weights = counts(TOPICS, 1, !seed);
    &weights / &weights.powf(power).sum_axis(Axis(1)).powf(power.recip()).insert_axis(Axis(1))
}

fn gap(a: &Array2<f64>, b: &Array2<f64>) -> f64 {
    (a - b).abs().sum()
}

proptest! {
    #[test]
    fn a_poisson_step_splits_each_count_by_the_shrunk_tables(seed: u64) {
        let x = counts(DOCUMENTS, 0, seed);
        let data = Data::new(stored(&x), Variant::Poisson);
        let mut solver = Poisson::new(&stored(&dictionary(1.0, seed)), &data.by_document);
        solver.step(&data);
        let tables = |solver: &Poisson| {
            (solver.codes().to_dense(), solver.by_word().to_dense() * Array1::from(solver.scales()))
        };
        let (a, b) = tables(&solver);
        let (codes, words) = (a.mapv(shrunk), b.mapv(shrunk) / b.sum_axis(Axis(0)));
        prop_assert!(gap(&frozen(&solver.by_word(), &solver.scales()).to_dense(), &words) < 1e-9);

        let rates = codes.dot(&words.t()) + 1e-12;
        let costs: f64 = a.iter().chain(&b).map(|&count| shrunk_and_cost(count).1).sum();
        let objective = a.sum() + costs - (&x * rates.ln()).sum();
        prop_assert!((solver.step(&data) - objective).abs() < 1e-8);
        let ((new_a, new_b), ratios) = (tables(&solver), x / rates);
        prop_assert!(gap(&new_a, &(ratios.dot(&words) * &codes)) < 1e-5);
        prop_assert!(gap(&new_b, &(ratios.t().dot(&codes) * &words)) < 1e-5);
    }

    #[test]
    fn a_normal_step_reports_the_noise_and_objective_of_its_residual(seed: u64) {
        let (x, settings) = (counts(DOCUMENTS, 0, seed) / 4.0, Bstc::builder(Variant::Normal, TOPICS).build()?);
        let mut solver = Normal::new(&settings, stored(&dictionary(2.0, seed)), DOCUMENTS);
        let reported = solver.step(&Data::new(stored(&x), Variant::Normal));

        let (codes, words, size) = (solver.codes().to_dense(), solver.by_word().to_dense(), WORDS as f64);
        let noise = (&x - codes.dot(&words.t())).pow2().mean().unwrap();
        let penalty = |values: &Array2<f64>, scale: f64| (values * size.sqrt() / scale + 1.0).ln().sum();
        let objective = x.len() as f64 / 2.0 * (noise * size).ln()
            + penalty(&codes, settings.code_scale)
            + penalty(&words, settings.dictionary_scale);
        prop_assert!(codes.sum() > 0.0 && (solver.scales()[0] - noise).abs() < 1e-10);
        prop_assert!((reported - objective).abs() < 1e-8);
    }

    #[test]
    fn an_stc_step_finds_the_best_word_codes_and_then_the_best_topics(
        seed: u64, coupling in 0.2..5.0, word_penalty in 0.01..2.0, code_penalty in 0.01..2.0,
    ) {
        let builder = Bstc::builder(Variant::Stc, TOPICS).coupling(coupling);
        let settings = builder.word_penalty(word_penalty).code_penalty(code_penalty).build()?;
        let (x, beta) = (counts(DOCUMENTS, 0, seed), dictionary(1.0, seed));
        let mut solver = Stc::new(&settings, &stored(&beta), DOCUMENTS);
        let by_word = solver.by_word();
        let reported = solver.step(&Data::new(stored(&x), Variant::Stc));

        let codes = solver.codes().to_dense();
        let mut objective = code_penalty * codes.sum();
        let (mut tokens, mut used) = (Array2::zeros((WORDS, TOPICS)), Array2::zeros((WORDS, TOPICS)));
        for ((document, word), &count) in x.indexed_iter().filter(|entry| *entry.1 > 0.0) {
            let (theta, beta, mut s) = (codes.row(document), beta.column(word), vec![0.0; TOPICS]);
            Coder::new(&settings).word_code(by_word.row(word), count, &theta.to_vec(), &mut s);
            let s = Array1::from(s);
            let (rebuilt, away) = (s.dot(&beta), &s - &theta);
            let slopes = &beta * (1.0 - count / rebuilt) + 2.0 * coupling * &away + word_penalty;
            prop_assert!(slopes.iter().zip(&s).all(|(slope, s)| *slope > -1e-8 && (slope * s).abs() < 1e-8));
            objective += rebuilt - count * rebuilt.ln() + coupling * away.dot(&away) + word_penalty * s.sum();
            tokens.row_mut(word).scaled_add(count / rebuilt, &(&s * &beta));
            used.row_mut(word).scaled_add(1.0, &s);
        }
        prop_assert!((reported - objective).abs() < 1e-8);

        // β = tokens / (used + ν), with one ν ≥ 0 for each topic, which is 0 unless its sum is 1.
        let words = solver.by_word().to_dense();
        for topic in (0..TOPICS).filter(|&topic| tokens.column(topic).sum() > 0.0) {
            let (tokens, used, beta) = (tokens.column(topic), used.column(topic), words.column(topic));
            let multiplier = (tokens.sum() - used.dot(&beta)) / beta.sum();
            prop_assert!((&beta * (&used + multiplier) - tokens).abs().sum() < 1e-8);
            prop_assert!(multiplier > -1e-8 && (multiplier * (1.0 - beta.sum())).abs() < 1e-8);
        }
    }
}

//! What the tests of the baselines share.

use std::collections::HashMap;

use rand::SeedableRng;
use tersely::corpus::{Corpus, WordId};
use tersely_numerics::hash;

use super::{Fitted, Random, Sampler};

pub(super) fn corpus(texts: impl IntoIterator<Item = Vec<WordId>>) -> Corpus {
    let mut corpus = Corpus::new();
    texts.into_iter().for_each(|mut text| corpus.push(&mut text).unwrap());
    corpus
}

/// Texts that take turns between two themes: the words 0 to 9, and 10 to 19.
pub(super) fn planted(texts: u64, length: u64) -> Corpus {
    let word = |text: u64, place| (10 * (text % 2) + hash(text, place) % 10) as WordId;
    corpus((0..texts).map(|text| (0..length).map(|place| word(text, place)).collect()))
}

/// How well two topics tell the even texts from the odd ones.
pub(super) fn accuracy(fitted: &Fitted) -> f64 {
    let labels = fitted.labels();
    let alike = labels.iter().enumerate().filter(|&(text, &label)| text % 2 == label).count();
    alike.max(labels.len() - alike) as f64 / labels.len() as f64
}

/// The chance of a sequence of `items` of so many `kinds`, under a Dirichlet `prior`.
pub(super) fn sequence_chance(items: impl Iterator<Item = usize>, kinds: usize, prior: f64) -> f64 {
    let mut counts = vec![0.0; kinds];
    items.for_each(|item| counts[item] += 1.0);
    let rising = |from: f64, steps: f64| libm::tgamma(from + steps) / libm::tgamma(from);
    let each: f64 = counts.iter().map(|&count| rising(prior, count)).product();
    each / rising(kinds as f64 * prior, counts.iter().sum())
}

/// Asserts that `sampler` spends its time in each `state`, a list of zeros and ones, in proportion to the `joint` chance.
pub(super) fn assert_samples<S: Sampler>(
    mut sampler: S,
    state: impl Fn(&S) -> Vec<usize>,
    joint: impl Fn(&[usize]) -> f64,
) {
    const SWEEPS: usize = 60_000;
    let (texts, mut random) = (0..sampler.text_count(), Random::seed_from_u64(0));
    texts.clone().for_each(|text| sampler.add(text, &mut random));
    let length = state(&sampler).len();
    // Swapping the names of two topics is rare, so states count by their chance, which such a swap keeps.
    let class = |state: &[usize]| (joint(state).ln() * 1e6).round() as i64;
    let mut visits: HashMap<Vec<usize>, f64> = HashMap::new();
    for _ in 0..SWEEPS {
        texts.clone().for_each(|text| sampler.resample(text, &mut random));
        *visits.entry(state(&sampler)).or_default() += 1.0 / SWEEPS as f64;
    }

    let states: Vec<Vec<usize>> =
        (0..1 << length).map(|bits| (0..length).map(|bit| bits >> bit & 1).collect()).collect();
    let total: f64 = states.iter().map(|state| joint(state)).sum();
    let mut gaps: HashMap<i64, f64> = HashMap::new();
    for state in &states {
        *gaps.entry(class(state)).or_default() +=
            visits.get(state).unwrap_or(&0.0) - joint(state) / total;
    }
    let distance: f64 = gaps.values().map(|gap| gap.abs() / 2.0).sum();
    assert!(distance < 0.02, "the distributions are {distance} apart");
}

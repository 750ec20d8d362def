//! The dual-sparse topic model, by CVB0 (Lin, Tian, Mei and Cheng, 2014).
//!
//! It is LDA in which a text selects a few topics, and a topic a few words. Only what is selected gets a prior to speak of.

use libm::lgamma;
use ndarray::{Array1, Array2, ArrayView1, ArrayViewMut1, Axis};
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use tersely::corpus::{Bag, Documents};

use super::{ALPHA, BETA, Fitted, Random, bags, normalize, stack};

/// The prior of what is not selected.
const WEAK_PRIOR: f64 = 1e-12;
/// The selectors cost far more than the tokens, and are updated once a round.
const ROUNDS: usize = 20;
const PASSES_PER_ROUND: usize = 5;
const ROUNDS_OF_NEW_TEXTS: usize = 4;

struct Topics {
    /// Words × topics: the expected counts, and the chances of being selected.
    counts: Array2<f64>,
    selected: Array2<f64>,
    totals: Array1<f64>,
    /// The sum of each topic's priors.
    prior_totals: Array1<f64>,
}

struct Text<'a> {
    bag: Bag<'a>,
    /// For each distinct word, its distribution over topics.
    shares: Array2<f64>,
    counts: Array1<f64>,
    selected: Array1<f64>,
}

/// Fits `topics` topics to `training`, and gives their shares in `all` the texts.
pub fn dual_sparse(
    training: &dyn Documents,
    all: &dyn Documents,
    topics: usize,
    seed: u64,
) -> Fitted {
    let model = Topics::fit(training, topics, seed);
    let infer = |bag| {
        let mut text = Text::new(bag, topics, || 1.0);
        for _ in 0..ROUNDS_OF_NEW_TEXTS {
            (0..PASSES_PER_ROUND).for_each(|_| text.read(&model));
            select(text.selected.view_mut(), text.counts.view(), ALPHA);
        }
        let mut shares = (text.counts + &text.selected * ALPHA).to_vec();
        normalize(&mut shares);
        (shares, text.selected.sum())
    };
    let (shares, selected): (Vec<_>, Vec<f64>) = bags(all).into_par_iter().map(infer).unzip();
    let shares = stack(shares.into_iter(), topics);
    Fitted {
        code_zeros: Some(1.0 - selected.iter().sum::<f64>() / shares.len() as f64),
        topic_zeros: model.selected.mean().map(|share| 1.0 - share),
        ..Fitted::dense(model.counts.reversed_axes(), shares)
    }
}

impl Topics {
    fn fit(training: &dyn Documents, topics: usize, seed: u64) -> Self {
        let mut random = Random::seed_from_u64(seed);
        let start = |bag| Text::new(bag, topics, || random.random());
        let mut texts: Vec<Text<'_>> = bags(training).into_iter().map(start).collect();
        let shape = (training.vocabulary_size(), topics);
        let mut model = Self {
            counts: Array2::zeros(shape),
            selected: Array2::ones(shape),
            totals: Array1::zeros(topics),
            prior_totals: Array1::from_elem(topics, BETA * shape.0 as f64),
        };
        for text in &texts {
            for ((word, count), shares) in text.bag.iter().zip(text.shares.rows()) {
                model.add(word as usize, count.into(), shares);
            }
        }

        for _ in 0..ROUNDS {
            for _ in 0..PASSES_PER_ROUND {
                texts.iter_mut().for_each(|text| text.learn(&mut model));
            }
            texts
                .par_iter_mut()
                .for_each(|text| select(text.selected.view_mut(), text.counts.view(), ALPHA));
            model.select_words();
        }
        model
    }

    fn add(&mut self, word: usize, times: f64, shares: ArrayView1<'_, f64>) {
        self.counts.row_mut(word).scaled_add(times, &shares);
        self.totals.scaled_add(times, &shares);
    }

    fn select_words(&mut self) {
        let topics: Vec<_> =
            self.selected.columns_mut().into_iter().zip(self.counts.columns()).collect();
        topics.into_par_iter().for_each(|(selected, counts)| select(selected, counts, BETA));
        self.prior_totals =
            self.selected.sum_axis(Axis(0)) * BETA + WEAK_PRIOR * self.counts.nrows() as f64;
    }

    /// The chance of `word` in each topic, less the `own` shares of one token.
    fn chances(&self, word: usize, own: ArrayView1<'_, f64>) -> Array1<f64> {
        let chance = |&count: &f64, &selected: &f64, &total: &f64, &prior: &f64, &own: &f64| {
            ((count - own).max(0.0) + BETA * selected + WEAK_PRIOR)
                / ((total - own).max(0.0) + prior)
        };
        let of_word = ndarray::Zip::from(self.counts.row(word)).and(self.selected.row(word));
        of_word.and(&self.totals).and(&self.prior_totals).and(own).map_collect(chance)
    }
}

impl<'a> Text<'a> {
    fn new(bag: Bag<'a>, topics: usize, weight: impl FnMut() -> f64) -> Self {
        let mut shares = Array2::from_shape_simple_fn((bag.words.len(), topics), weight);
        let mut counts = Array1::zeros(topics);
        for (mut shares, &count) in shares.rows_mut().into_iter().zip(bag.counts) {
            shares /= shares.sum();
            counts.scaled_add(count.into(), &shares);
        }
        Self { bag, shares, counts, selected: Array1::ones(topics) }
    }

    /// One pass over a text that `topics` count.
    fn learn(&mut self, topics: &mut Topics) {
        for (place, (word, count)) in self.bag.iter().enumerate() {
            let chances = topics.chances(word as usize, self.shares.row(place));
            let change = self.update(place, chances);
            topics.add(word as usize, count.into(), change.view());
        }
    }

    /// One pass over a text that they do not.
    fn read(&mut self, topics: &Topics) {
        let nothing = Array1::zeros(self.counts.len());
        for (place, &word) in self.bag.words.iter().enumerate() {
            self.update(place, topics.chances(word as usize, nothing.view()));
        }
    }

    /// Gives the word at `place` new shares, from its `chances` in the topics. Returns their change.
    fn update(&mut self, place: usize, mut chances: Array1<f64>) -> Array1<f64> {
        let mut shares = self.shares.row_mut(place);
        let of_text =
            ndarray::Zip::from(&mut chances).and(&self.counts).and(&shares).and(&self.selected);
        of_text.for_each(|chance, count, own, selected| {
            *chance *= (count - own).max(0.0) + ALPHA * selected + WEAK_PRIOR;
        });
        let total = chances.sum();
        let change = chances / total - &shares;
        shares += &change;
        self.counts.scaled_add(self.bag.counts[place].into(), &change);
        change
    }
}

/// Updates the chance that each item is `selected`, given the `counts` of all. A selected one has the `prior`.
///
/// The share of selected items has a uniform prior.
fn select(mut selected: ArrayViewMut1<'_, f64>, counts: ArrayView1<'_, f64>, prior: f64) {
    let (items, total) = (counts.len() as f64, counts.sum().max(0.0));
    let mut sum = selected.sum();
    for (chance, count) in selected.iter_mut().zip(counts) {
        let others = (sum - *chance).clamp(0.0, items - 1.0);
        let of_others = prior * others + items * WEAK_PRIOR;
        let by_habit = ((1.0 + others) / (items - others)).ln();
        let by_count = lgamma(count.max(0.0) + prior + WEAK_PRIOR) - lgamma(prior + WEAK_PRIOR);
        let by_dilution = lgamma(of_others + prior) - lgamma(of_others) + lgamma(total + of_others)
            - lgamma(total + of_others + prior);
        *chance = 1.0 / (1.0 + (-by_habit - by_count - by_dilution).exp());
        sum = others + *chance;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::baselines::testing::{accuracy, planted};

    #[test]
    fn a_selector_follows_its_odds() {
        let mut selected = ndarray::array![0.3, 1.0, 0.0];
        select(selected.view_mut(), ndarray::aview1(&[3.0, 1.0, 0.0]), 1.0);
        // The odds are 2 / 2 by habit, Γ(4) / Γ(1) by count, and 1 / 5 by dilution.
        assert!((selected[0] - 1.2 / 2.2).abs() < 1e-9);
    }

    #[test]
    fn what_is_used_often_stays_selected_and_little_else() {
        let mut counts = Array1::zeros(40);
        counts[0] = 20.0;
        counts[1] = 10.0;
        let mut selected = Array1::ones(40);
        (0..50).for_each(|_| select(selected.view_mut(), counts.view(), ALPHA));
        assert!(selected[1] > 0.99 && selected[2] < 0.2, "{selected}");
    }

    #[test]
    fn it_labels_unseen_texts_of_planted_topics() {
        assert_eq!(accuracy(&dual_sparse(&planted(100, 30), &planted(140, 30), 2, 0)), 1.0);
    }
}

//! Sparse topical coding with sparse groups (Peng, Xie, Huang and others, 2016).
//!
//! Each word `n` of a text has a code `s_n ≥ 0`, which rebuilds its count as `μ_n = s_n · β_n`. Each topic of β sums to 1.
//! A text costs `Σ_n (μ_n − x_n ln μ_n) + λ₁ Σ_nk s_nk + λ₂ Σ_k ‖s_·k‖`, whose last term switches whole topics off.
//! Each step minimises a bound that touches that cost, and so cannot raise it.

use anyhow::Result;
use ndarray::{Array1, Array2, ArrayView1, ArrayViewMut1, Axis};
use rayon::prelude::*;
use tersely::bstc::{Bstc, Variant};
use tersely::corpus::{Bag, Documents};
use tersely::metrics::sparse_ratio;

use super::{Fitted, bags, normalize, stack};

const ITERATIONS: usize = 40;
const PENALTIES: Penalties = Penalties { word: 0.01, group: 0.1 };
/// A code that accounts for less than this share of its word becomes zero.
const LEAST_SHARE: f64 = 1e-6;
/// A step cannot leave zero, so each topic starts with this much weight spread over all words.
const SPREAD: f64 = 0.1;
const BISECTIONS: usize = 50;

/// λ₁ and λ₂.
#[derive(Clone, Copy)]
struct Penalties {
    word: f64,
    group: f64,
}

struct Text<'a> {
    bag: Bag<'a>,
    /// Distinct words × topics.
    codes: Array2<f64>,
}

/// Fits `topics` topics to `training`, and gives their shares in `all` the texts. It starts where our STC does.
///
/// # Errors
/// If that start cannot be made.
pub fn sparse_groups(
    training: &dyn Documents,
    all: &dyn Documents,
    topics: usize,
    seed: u64,
) -> Result<Fitted> {
    let start =
        Bstc::builder(Variant::Stc, topics).seed(seed).max_iterations(1).build()?.fit(training)?;
    // Words × topics, like the codes.
    let mut dictionary = start.model().dictionary().t().as_standard_layout().into_owned();
    dictionary += SPREAD / dictionary.nrows() as f64;
    dictionary /= &dictionary.sum_axis(Axis(0));

    let mut texts: Vec<Text<'_>> =
        bags(training).into_iter().map(|bag| Text::new(bag, topics)).collect();
    for _ in 0..ITERATIONS {
        texts.par_iter_mut().for_each(|text| text.step(&dictionary, PENALTIES));
        step_dictionary(&mut dictionary, &texts);
    }
    drop(texts);

    let encode = |bag| {
        let mut text = Text::new(bag, topics);
        (0..ITERATIONS).for_each(|_| text.step(&dictionary, PENALTIES));
        (text.shares(&dictionary), zeros(&text.codes))
    };
    let bags = bags(all);
    let word_codes = topics * bags.iter().map(|bag| bag.words.len()).sum::<usize>();
    let (shares, word_zeros): (Vec<_>, Vec<f64>) = bags.into_par_iter().map(encode).unzip();
    let shares = stack(shares.into_iter(), topics);
    Ok(Fitted {
        word_zeros: Some(word_zeros.iter().sum::<f64>() / word_codes as f64),
        code_zeros: Some(sparse_ratio(shares.iter().copied())?),
        topic_zeros: Some(sparse_ratio(dictionary.iter().copied())?),
        words: dictionary.reversed_axes(),
        shares,
    })
}

fn zeros(matrix: &Array2<f64>) -> f64 {
    matrix.iter().filter(|&&value| value == 0.0).count() as f64
}

/// The share of a word that each topic accounts for, given its `code` and its `weights` in the topics.
fn shares_of(code: ArrayView1<'_, f64>, weights: ArrayView1<'_, f64>) -> Array1<f64> {
    let rebuilt = code.dot(&weights).max(f64::MIN_POSITIVE);
    (&code * &weights / rebuilt).mapv_into(|share| if share < LEAST_SHARE { 0.0 } else { share })
}

impl<'a> Text<'a> {
    fn new(bag: Bag<'a>, topics: usize) -> Self {
        Self { bag, codes: Array2::ones((bag.words.len(), topics)) }
    }

    fn step(&mut self, dictionary: &Array2<f64>, penalties: Penalties) {
        let lengths = self.codes.pow2().sum_axis(Axis(0)).sqrt();
        for ((word, count), mut code) in self.bag.iter().zip(self.codes.rows_mut()) {
            let weights = dictionary.row(word as usize);
            let tokens = shares_of(code.view(), weights) * f64::from(count);
            code.fill(0.0);
            for (topic, &tokens) in tokens.iter().enumerate().filter(|(_, tokens)| **tokens > 0.0) {
                // The positive root of `curve · s² + slope · s = tokens`.
                let curve = penalties.group / lengths[topic];
                let slope = weights[topic] + penalties.word;
                code[topic] =
                    2.0 * tokens / (slope + (slope * slope + 4.0 * curve * tokens).sqrt());
            }
        }
    }

    /// The share of its tokens that each topic accounts for.
    fn shares(&self, dictionary: &Array2<f64>) -> Vec<f64> {
        let mut tokens = Array1::zeros(self.codes.ncols());
        for ((word, count), code) in self.bag.iter().zip(self.codes.rows()) {
            tokens.scaled_add(count.into(), &shares_of(code, dictionary.row(word as usize)));
        }
        let mut shares = tokens.to_vec();
        normalize(&mut shares);
        shares
    }
}

fn step_dictionary(dictionary: &mut Array2<f64>, texts: &[Text<'_>]) {
    let mut tokens = Array2::zeros(dictionary.dim());
    let mut codes = Array2::zeros(dictionary.dim());
    for text in texts {
        for ((word, count), code) in text.bag.iter().zip(text.codes.rows()) {
            let word = word as usize;
            tokens.row_mut(word).scaled_add(count.into(), &shares_of(code, dictionary.row(word)));
            codes.row_mut(word).scaled_add(1.0, &code);
        }
    }
    for (topic, weights) in dictionary.columns_mut().into_iter().enumerate() {
        set_best_topic(weights, tokens.column(topic), codes.column(topic));
    }
}

/// `β = tokens / (codes + ν)`, with the ν that makes the sum 1.
fn set_best_topic(
    mut weights: ArrayViewMut1<'_, f64>,
    tokens: ArrayView1<'_, f64>,
    codes: ArrayView1<'_, f64>,
) {
    let used: Vec<(usize, f64, f64)> = (0..tokens.len())
        .map(|word| (word, tokens[word], codes[word]))
        .filter(|entry| entry.1 > 0.0)
        .collect();
    let mut low = used.iter().map(|(_, tokens, codes)| tokens - codes).fold(f64::MIN, f64::max);
    let mut high = tokens.sum();
    for _ in 0..BISECTIONS {
        let middle = low.midpoint(high);
        let sum: f64 = used.iter().map(|(_, tokens, codes)| tokens / (codes + middle)).sum();
        if sum > 1.0 { low = middle } else { high = middle }
    }
    weights.fill(0.0);
    used.into_iter().for_each(|(word, tokens, codes)| weights[word] = tokens / (codes + high));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::baselines::testing::{accuracy, corpus, planted};

    fn cost(text: &Text<'_>, dictionary: &Array2<f64>) -> f64 {
        let loss = |((word, count), code): ((u32, u32), ArrayView1<'_, f64>)| {
            let rebuilt = code.dot(&dictionary.row(word as usize));
            rebuilt - f64::from(count) * rebuilt.ln()
        };
        let groups = text.codes.pow2().sum_axis(Axis(0)).sqrt().sum();
        let losses: f64 = text.bag.iter().zip(text.codes.rows()).map(loss).sum();
        losses + PENALTIES.word * text.codes.sum() + PENALTIES.group * groups
    }

    #[test]
    fn no_step_raises_the_cost_and_topics_sum_to_one() {
        let corpus = planted(30, 8);
        let mut texts: Vec<Text<'_>> =
            bags(&corpus).into_iter().map(|bag| Text::new(bag, 3)).collect();
        let mut dictionary =
            Array2::from_shape_fn((20, 3), |(word, topic)| 1.0 + (word * (topic + 1) % 7) as f64);
        dictionary /= &dictionary.sum_axis(Axis(0));
        let mut costs = Vec::new();
        for _ in 0..20 {
            texts.iter_mut().for_each(|text| text.step(&dictionary, PENALTIES));
            costs.push(texts.iter().map(|text| cost(text, &dictionary)).sum::<f64>());
            step_dictionary(&mut dictionary, &texts);
            costs.push(texts.iter().map(|text| cost(text, &dictionary)).sum::<f64>());
        }
        assert!(costs.is_sorted_by(|earlier, later| later - earlier < 1e-4), "{costs:?}");
        assert!(dictionary.sum_axis(Axis(0)).iter().all(|sum| (sum - 1.0).abs() < 1e-9));
    }

    #[test]
    fn the_group_penalty_switches_off_a_topic_that_one_word_prefers() {
        let corpus = corpus([vec![0, 1, 2]]);
        let dictionary = ndarray::array![[0.03, 0.0], [0.03, 0.0], [0.03, 0.04]];
        let second_share = |group| {
            let mut text = Text::new(corpus.document(0), 2);
            (0..200).for_each(|_| text.step(&dictionary, Penalties { group, ..PENALTIES }));
            text.shares(&dictionary)[1]
        };
        assert!(second_share(0.0) > 0.33);
        assert_eq!(second_share(1.0), 0.0);
    }

    #[test]
    fn it_labels_unseen_texts_of_planted_topics() {
        assert_eq!(accuracy(&sparse_groups(&planted(60, 8), &planted(100, 8), 2, 0).unwrap()), 1.0);
    }
}

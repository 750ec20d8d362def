//! The mixture of unigrams, by EM (Nigam, McCallum, Thrun and Mitchell, 2000).

use ndarray::{Array1, Array2, Axis};
use rand::{RngExt, SeedableRng};
use tersely::corpus::{Bag, Documents};

use super::{ALPHA, BETA, Fitted, Random, bags, normalize, stack};

const ITERATIONS: usize = 30;

struct Mixture {
    log_priors: Array1<f64>,
    /// Words × topics.
    log_words: Array2<f64>,
}

/// Fits one topic to each text of `training`, and gives the posteriors of `all` the texts.
pub fn mixture_of_unigrams(
    training: &dyn Documents,
    all: &dyn Documents,
    topics: usize,
    seed: u64,
) -> Fitted {
    let (texts, words) = (bags(training), training.vocabulary_size());
    let mut random = Random::seed_from_u64(seed);
    let mut shares = Array2::zeros((texts.len(), topics));
    shares.rows_mut().into_iter().for_each(|mut row| row[random.random_range(0..topics)] = 1.0);

    let mut mixture = Mixture::of_shares(&texts, &shares, words);
    for _ in 0..ITERATIONS {
        mixture = Mixture::of_shares(&texts, &mixture.posteriors(&texts), words);
    }
    Fitted::dense(mixture.log_words.t().exp(), mixture.posteriors(&bags(all)))
}

impl Mixture {
    /// The M step.
    fn of_shares(texts: &[Bag<'_>], shares: &Array2<f64>, words: usize) -> Self {
        let mut counts = Array2::from_elem((words, shares.ncols()), BETA);
        for (bag, shares) in texts.iter().zip(shares.rows()) {
            for (word, count) in bag.iter() {
                counts.row_mut(word as usize).scaled_add(count.into(), &shares);
            }
        }
        let sizes = shares.sum_axis(Axis(0)) + ALPHA;
        let log_words = (&counts / &counts.sum_axis(Axis(0))).ln();
        Self { log_priors: (&sizes / sizes.sum()).ln(), log_words }
    }

    /// The E step.
    fn posteriors(&self, texts: &[Bag<'_>]) -> Array2<f64> {
        let posterior = |bag: &Bag<'_>| {
            let mut logs = self.log_priors.clone();
            for (word, count) in bag.iter() {
                logs.scaled_add(count.into(), &self.log_words.row(word as usize));
            }
            let largest = logs.iter().copied().fold(f64::MIN, f64::max);
            let mut weights = (logs - largest).exp().to_vec();
            normalize(&mut weights);
            weights
        };
        stack(texts.iter().map(posterior), self.log_priors.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::baselines::testing::{accuracy, corpus, planted};

    #[test]
    fn a_posterior_follows_bayes_rule() {
        let corpus = corpus([vec![0, 0, 1], vec![1]]);
        let mixture =
            Mixture::of_shares(&bags(&corpus), &ndarray::array![[1.0, 0.0], [0.5, 0.5]], 2);
        let first = 1.6 * (2.01_f64 / 3.52).powi(2) * (1.51 / 3.52);
        let second = 0.6 * (0.01_f64 / 0.52).powi(2) * (0.51 / 0.52);
        let found = mixture.posteriors(&bags(&corpus))[[0, 1]];
        assert!((found - second / (first + second)).abs() < 1e-12);
    }

    #[test]
    fn it_labels_unseen_texts_of_planted_topics() {
        assert_eq!(accuracy(&mixture_of_unigrams(&planted(60, 6), &planted(200, 6), 2, 0)), 1.0);
    }
}

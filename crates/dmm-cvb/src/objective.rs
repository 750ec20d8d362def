//! The variational objective (Eq 4), taken at the expected counts.

use libm::lgamma;
use rayon::prelude::*;
use tersely_numerics::Rows;

use crate::TopicPrior;
use crate::counts::Counts;
use crate::params::Priors;

/// `L`: the collapsed log likelihood plus the entropy of γ.
pub(crate) fn lower_bound(counts: &Counts, priors: Priors, gamma: &Rows) -> f64 {
    log_likelihood(counts, priors) + sum_non_zero(gamma, |share| f64::from(-share * share.ln()))
}

/// `ln p(words, topics)` with φ and θ integrated out.
pub(crate) fn log_likelihood(counts: &Counts, Priors { topic, beta }: Priors) -> f64 {
    let topics = counts.topic_count();
    let rising = |base: f64, count: f32| lgamma(base + f64::from(count)) - lgamma(base);
    let total_beta = beta * counts.vocabulary_size as f64;
    let unseen = lgamma(beta);
    let words = sum_non_zero(&counts.words, |count| lgamma(beta + f64::from(count)) - unseen)
        - counts.tokens[..topics].iter().map(|&tokens| rising(total_beta, tokens)).sum::<f64>();
    let documents: f64 = counts.sizes.iter().copied().map(f64::from).sum();
    words
        + match topic {
            TopicPrior::Uniform => -documents * (topics as f64).ln(),
            TopicPrior::Learned(alpha) => {
                counts.sizes[..topics].iter().map(|&size| rising(alpha, size)).sum::<f64>()
                    - rising(alpha * topics as f64, documents as f32)
            }
        }
}

fn sum_non_zero(rows: &Rows, term: impl Fn(f32) -> f64 + Sync) -> f64 {
    let sum_row = |id| rows.row(id).iter().filter(|&&x| x > 0.0).map(|&x| term(x)).sum::<f64>();
    let sums: Vec<f64> = (0..rows.count()).into_par_iter().map(sum_row).collect();
    sums.into_iter().sum()
}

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
    let of_words = sum_non_zero(&counts.words, |count| lgamma(beta + f64::from(count)) - unseen);
    let of_tokens: f64 =
        counts.tokens[..topics].iter().map(|&tokens| rising(total_beta, tokens)).sum();

    let documents: f64 = counts.sizes.iter().copied().map(f64::from).sum();
    let of_topics = match topic {
        TopicPrior::Uniform => -documents * (topics as f64).ln(),
        TopicPrior::Learned(alpha) => {
            let of_sizes: f64 =
                counts.sizes[..topics].iter().map(|&size| rising(alpha, size)).sum();
            of_sizes - rising(alpha * topics as f64, documents as f32)
        }
    };
    of_words - of_tokens + of_topics
}

fn sum_non_zero(rows: &Rows, term: impl Fn(f32) -> f64 + Sync) -> f64 {
    let sum_row = |id| rows.row(id).iter().filter(|&&x| x > 0.0).map(|&x| term(x)).sum::<f64>();
    let sums: Vec<f64> = (0..rows.count()).into_par_iter().map(sum_row).collect();
    sums.into_iter().sum()
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::{Corpus, Documents};

    proptest! {
        #[test]
        fn the_likelihood_is_that_of_drawing_token_by_token(
            rows in vec((vec(0..8u32, 1..6), 0..3usize), 1..20),
            beta in 0.01..2.0,
            alpha in proptest::option::of(0.01..2.0),
        ) {
            let mut corpus = Corpus::new();
            rows.iter().for_each(|row| corpus.push(&mut row.0.clone()).unwrap());
            let size = corpus.vocabulary_size();
            let (mut words, mut documents, mut expected) = ([[0.0; 8]; 3], [0.0; 3], 0.0);
            for (before, (text, topic)) in rows.iter().enumerate() {
                let share = |alpha: f64| (documents[*topic] + alpha) / (before as f64 + 3.0 * alpha);
                expected += alpha.map_or(1.0 / 3.0, share).ln();
                documents[*topic] += 1.0;
                for &word in text {
                    let seen = &mut words[*topic];
                    expected += f64::ln((seen[word as usize] + beta) / (seen.iter().sum::<f64>() + beta * size as f64));
                    seen[word as usize] += 1.0;
                }
            }

            let (mut counts, gamma) = (Counts::zeros(size, 3), crate::solver::one_hot(rows.len(), 3, |id| rows[id].1));
            counts.recount(&Corpus::transpose(&corpus).unwrap(), &gamma, None);
            let priors = Priors { topic: alpha.map_or(TopicPrior::Uniform, TopicPrior::Learned), beta };
            prop_assert!((log_likelihood(&counts, priors) - expected).abs() < 1e-9);

            // An even γ adds the entropy ln 3 for each document.
            let even = Rows::from_view(ndarray::Array2::from_elem((rows.len(), 3), 1.0 / 3.0).view());
            prop_assert!((lower_bound(&counts, priors, &even) - expected - rows.len() as f64 * 3f64.ln()).abs() < 1e-4);
        }
    }
}

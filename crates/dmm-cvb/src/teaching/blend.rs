//! How the scores of a mixture and of a classifier add up.

use rayon::prelude::*;
use tersely_numerics::argmax;

use super::linear::{LEAST_EXPONENT, softmax};
use crate::Bag;

/// The weights of the classifier against the mixture that are tried.
const RATIOS: [f32; 10] = [0.0, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0];
/// The scale of the scores is sought within these, by so many steps.
const SCALES: (f32, f32) = (0.02, 4.0);
const SEARCH_STEPS: usize = 14;
/// Calibration changes it by at most this factor, either way.
const MOST_TEMPERING: f32 = 4.0;

/// The weights in a [`Correction`](crate::Correction). The feature `serde` stores and restores them.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Blend {
    /// That of the mixture's scores, between a free topic and any other.
    pub alone: f32,
    /// That of the mixture's scores, between taught topics.
    pub mixture: f32,
    /// That of the classifier's scores, between taught topics.
    pub classifier: f32,
}

/// What a mixture and a classifier made of a known document that they had not been told about.
#[derive(Clone)]
pub(super) struct Trial {
    /// Those of [`tame`], padded.
    pub(super) logarithms: Vec<f32>,
    pub(super) scores: Vec<f32>,
    pub(super) topic: usize,
    /// How many of all documents it stands for, against the other trials.
    pub(super) weight: f32,
}

/// Turns the first `topics` posteriors into logarithms. Words are not independent, so those of a long text are shrunk.
pub(super) fn tame(row: &mut [f32], topics: usize, bag: Bag<'_>) {
    let shrinking = (bag.token_count().max(1) as f32).sqrt();
    for value in &mut row[..topics] {
        *value = value.ln().max(LEAST_EXPONENT) / shrinking;
    }
}

impl Blend {
    /// The blend of these weights. [`Correction::new`](crate::Correction::new) checks them.
    pub fn new(alone: f32, mixture: f32, classifier: f32) -> Self {
        Self { alone, mixture, classifier }
    }

    /// Turns a padded row of logarithms into probabilities. `classes` has the class of each taught topic.
    ///
    /// The classifier knows nothing of the free topics, so the best taught topic keeps the mixture's score against those.
    pub(super) fn apply(self, row: &mut [f32], scores: &[f32], classes: &[Option<usize>]) {
        let (mut best_alone, mut best_blended) = (f32::MIN, f32::MIN);
        for (value, class) in row.iter_mut().zip(classes) {
            let alone = self.alone * *value;
            *value = match *class {
                None => alone,
                Some(class) => {
                    let blended = self.mixture * *value + self.classifier * scores[class];
                    best_alone = best_alone.max(alone);
                    best_blended = best_blended.max(blended);
                    blended
                }
            };
        }
        for (value, _) in row.iter_mut().zip(classes).filter(|(_, class)| class.is_some()) {
            *value += best_alone - best_blended;
        }
        softmax(row, classes.len());
    }

    /// The weights under which the `trials` are likeliest.
    pub(super) fn fit(trials: &[Trial], classes: &[Option<usize>]) -> Self {
        let loss = |blend: Self| -> f32 {
            trials.iter().map(|trial| -blend.probabilities(trial, classes)[trial.topic].ln()).sum()
        };
        let plain = Self { alone: 1.0, mixture: 1.0, classifier: 0.0 };
        let alone = least(SCALES, |scale| loss(plain.scaled(scale)));
        let with_ratio = |ratio: f32| {
            let blend = |scale: f32| {
                let mixture = scale / (1.0 + ratio);
                Self { alone, mixture, classifier: mixture * ratio }
            };
            let best = blend(least(SCALES, |scale| loss(blend(scale))));
            (best, loss(best))
        };
        let candidates: Vec<(Self, f32)> = RATIOS.into_par_iter().map(with_ratio).collect();
        let gains: Vec<f32> = candidates.iter().map(|(_, loss)| -loss).collect();
        candidates[argmax(&gains)].0
    }

    /// Scales it, so that the `trials` are on average as confident as they are right. That share is taken one standard error
    /// lower: it is worse to be too sure, and hard topics tend to be larger than they look.
    pub(super) fn calibrated(self, trials: &[Trial], classes: &[Option<usize>]) -> Self {
        let total_weight: f32 = trials.iter().map(|trial| trial.weight).sum();
        let mean = |of_trial: &dyn Fn(&Trial) -> f32| {
            trials.iter().map(|trial| trial.weight * of_trial(trial)).sum::<f32>() / total_weight
        };
        let right =
            mean(&|trial| (argmax(&self.probabilities(trial, classes)) == trial.topic).into());
        // Uneven weights leave fewer trials that count. One more of each outcome keeps a flawless few from being certain.
        let count = total_weight / mean(&|trial| trial.weight);
        let accuracy = (right * count + 1.0) / (count + 2.0);
        let target = accuracy - (accuracy * (1.0 - accuracy) / count).sqrt();

        let confidence = |scale: f32| {
            mean(&|trial| {
                self.scaled(scale).probabilities(trial, classes).into_iter().fold(0.0, f32::max)
            })
        };
        let range = (1.0 / MOST_TEMPERING, MOST_TEMPERING);
        self.scaled(least(range, |scale| (confidence(scale) - target).abs()))
    }

    pub(super) fn probabilities(self, trial: &Trial, classes: &[Option<usize>]) -> Vec<f32> {
        let mut row = trial.logarithms.clone();
        self.apply(&mut row, &trial.scores, classes);
        row
    }

    fn scaled(self, scale: f32) -> Self {
        Self {
            alone: scale * self.alone,
            mixture: scale * self.mixture,
            classifier: scale * self.classifier,
        }
    }
}

/// Where `loss`, which has one valley within `range`, is least. It is a ternary search over ratios.
fn least(range: (f32, f32), loss: impl Fn(f32) -> f32) -> f32 {
    let (mut low, mut high) = range;
    for _ in 0..SEARCH_STEPS {
        let third = (high / low).cbrt();
        if loss(low * third) <= loss(high / third) {
            high /= third;
        } else {
            low *= third;
        }
    }
    (low * high).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_taught_topic_keeps_its_own_score_against_a_free_one() {
        let mut row = [-1.0, -2.0, -3.0, 0.0, 0.0, 0.0, 0.0, 0.0];
        let blend = Blend { alone: 0.5, mixture: 2.0, classifier: 3.0 };
        blend.apply(&mut row, &[0.5, 1.5], &[None, Some(0), Some(1)]);
        // The taught topics blend to −2.5 and −1.5, and the better moves to the −1 that the best of them has alone.
        let weights = [-0.5_f32, -2.0, -1.0].map(f32::exp);
        for (found, weight) in row.into_iter().zip(weights) {
            assert!((found - weight / weights.iter().sum::<f32>()).abs() < 1e-5);
        }
    }

    proptest::proptest! {
        #[test]
        fn the_search_finds_the_valley(valley in 0.03..3.9_f32) {
            let found = least(SCALES, |scale| (scale / valley).ln().abs());
            proptest::prop_assert!((found / valley - 1.0).abs() < 0.02);
        }
    }
}

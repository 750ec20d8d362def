//! The values that a recipe gives to the settings that are left open.

use super::params::{Mode, Recipe};
use crate::params::Priors;
use crate::search::{LEAST_DOCUMENTS, MOST_TOPICS, are_topics_small};
use crate::sparse::is_too_large_for_dense;
use crate::{Dmm, Documents, Error, Online, Schedule, Smoothing, TopicPrior};

/// The values in which the tuned fit and the paper's differ.
struct Preset {
    prior: TopicPrior,
    /// The tuned fit takes this only where it has no counts to tune β by.
    beta: f64,
    max_iterations: usize,
    tolerance: f64,
    schedule: Schedule,
    online_smoothing_steps: usize,
    /// An online fit makes passes until it has visited about this many texts.
    visits: usize,
}

const TUNED: Preset = Preset {
    prior: TopicPrior::Uniform,
    beta: 0.1,
    max_iterations: 30,
    tolerance: 2e-3,
    schedule: Schedule::Replace,
    online_smoothing_steps: 1,
    visits: 200_000,
};

const PAPER: Preset = Preset {
    prior: Priors::PAPER.topic,
    beta: Priors::PAPER.beta,
    max_iterations: 100,
    tolerance: 1e-4,
    schedule: Schedule::PAPER,
    online_smoothing_steps: 10,
    visits: 1_000_000,
};

/// A fit by words from the coarsened graph starts near its end, and the last moves make its topics no better.
const COARSE_TOLERANCE: f64 = 0.01;
/// With hundreds of topics γ drifts for long. Such a fit ends after so many visits of texts, but takes at least so many iterations.
const MANY_TOPICS_VISITS: usize = 300_000;
const LEAST_ITERATIONS: usize = 3;
/// An iteration of a very large fit takes long, and later ones add little.
const LARGE_FIT_ITERATIONS: usize = 8;

const NEIGHBORS: usize = 9;
const KAPPA: f64 = 15.0;
/// A small topic has few words to show for itself, so its embeddings count for more.
const KAPPA_OF_SMALL_TOPICS: f64 = 20.0;
const BATCH_SIZE: usize = 1024;
const MOST_PASSES: usize = 30;
const ONLINE_BETA: f64 = 0.01;
const LEAST_BETA: f64 = 0.01;
const MOST_BETA: f64 = 0.1;
/// β is at least this, divided by the number of texts.
const SMALL_CORPUS_BETA: f64 = 1000.0;

impl Recipe {
    /// The β of `topics` topics that share `tokens` tokens of `words` words, out of a corpus of
    /// `texts` texts. It is from 0.01 to 0.1.
    ///
    /// Where β adds more to a topic than its own tokens do, one topic swallows the rare words and
    /// others die. A small corpus needs the smoothing more than it needs those topics.
    pub fn tuned_beta(topics: usize, tokens: f64, words: usize, texts: usize) -> f64 {
        let mean_count = tokens / (topics as f64 * words as f64);
        let for_small_corpus = SMALL_CORPUS_BETA / texts as f64;
        mean_count.max(for_small_corpus).clamp(LEAST_BETA, MOST_BETA)
    }

    /// The neighbours that it asks its graph for.
    pub fn neighbor_count(&self) -> usize {
        self.chosen.neighbors.unwrap_or(NEIGHBORS)
    }

    /// How a fit in this `mode` smooths. An [update](crate::Updater::graph) should do the same.
    ///
    /// # Errors
    /// If a setting is out of range, which [`RecipeBuilder::build`](crate::RecipeBuilder::build) rules out.
    pub fn smoothing(&self, mode: Mode) -> Result<Smoothing, Error> {
        let usual = if self.is_paper() { Smoothing::paper() } else { Smoothing::default() };
        let (steps, lambda) = match mode {
            Mode::Batch => (usual.steps, usual.lambda),
            Mode::Online => (self.preset().online_smoothing_steps, None),
        };
        Smoothing::builder()
            .rho(self.chosen.rho.unwrap_or(usual.rho))
            .steps(self.chosen.smoothing_steps.unwrap_or(steps))
            .lambda(self.chosen.lambda.or(lambda))
            .build()
    }

    pub(super) fn is_paper(&self) -> bool {
        self.chosen.paper == Some(true)
    }

    /// The mode that was chosen, or that other settings imply.
    pub(super) fn settled_mode(&self) -> Option<Mode> {
        match self.chosen.mode {
            None if self.chosen.has_online_settings() => Some(Mode::Online),
            None if self.chosen.has_batch_settings() => Some(Mode::Batch),
            mode => mode,
        }
    }

    pub(super) fn seed(&self) -> u64 {
        self.chosen.seed.unwrap_or(0)
    }

    pub(super) fn kappa(&self) -> f64 {
        self.chosen.kappa.unwrap_or(KAPPA)
    }

    pub(super) fn kappa_for(&self, documents: &dyn Documents, topics: usize) -> f64 {
        let is_raised = !self.is_paper() && are_topics_small(documents, topics);
        self.chosen.kappa.unwrap_or(if is_raised { KAPPA_OF_SMALL_TOPICS } else { KAPPA })
    }

    pub(super) fn batch_size(&self) -> usize {
        self.chosen.batch_size.unwrap_or(BATCH_SIZE)
    }

    pub(super) fn passes(&self, texts: usize) -> usize {
        let enough = (self.preset().visits / texts).clamp(1, MOST_PASSES);
        self.chosen.passes.unwrap_or(enough)
    }

    /// The settings for a batch fit of `sample`, which is all or part of a corpus of `texts` texts.
    pub(super) fn dmm_for(
        &self,
        topics: usize,
        sample: &dyn Documents,
        texts: usize,
    ) -> Result<Dmm, Error> {
        if self.is_paper() {
            return self.dmm(topics, None);
        }
        let ids = (0..).take(sample.document_count());
        let tokens: u64 = ids.map(|id| sample.document(id).token_count()).sum();
        let beta = Self::tuned_beta(topics, tokens as f64, sample.vocabulary_size(), texts);
        self.dmm(topics, Some(beta))
    }

    /// `dmm` for a fit that starts from the word graph of so many `texts`.
    pub(super) fn after_coarse_start(&self, mut dmm: Dmm, texts: usize) -> Dmm {
        if texts < LEAST_DOCUMENTS {
            return dmm;
        }
        dmm.tolerance = self.chosen.tolerance.unwrap_or(COARSE_TOLERANCE);
        if dmm.topics > MOST_TOPICS {
            let enough = (MANY_TOPICS_VISITS / texts).clamp(LEAST_ITERATIONS, TUNED.max_iterations);
            dmm.max_iterations = self.chosen.max_iterations.unwrap_or(enough);
        }
        dmm
    }

    /// `dmm` for a fit of so many `texts` that starts from the model of a sample.
    pub(super) fn after_sample(&self, mut dmm: Dmm, texts: usize) -> Dmm {
        if is_too_large_for_dense(texts, dmm.topics) {
            dmm.max_iterations = self.chosen.max_iterations.unwrap_or(LARGE_FIT_ITERATIONS);
        }
        dmm
    }

    pub(super) fn dmm(&self, topics: usize, tuned_beta: Option<f64>) -> Result<Dmm, Error> {
        let (chosen, preset) = (&self.chosen, self.preset());
        Dmm::builder(topics)
            .prior(chosen.prior.unwrap_or(preset.prior))
            .beta(chosen.beta.or(tuned_beta).unwrap_or(preset.beta))
            .max_iterations(chosen.max_iterations.unwrap_or(preset.max_iterations))
            .tolerance(chosen.tolerance.unwrap_or(preset.tolerance))
            .seed(self.seed())
            .build()
    }

    pub(super) fn online(&self, topics: usize, passes: usize) -> Result<Online, Error> {
        let (chosen, preset) = (&self.chosen, self.preset());
        Online::builder(topics)
            .prior(chosen.prior.unwrap_or(preset.prior))
            .beta(chosen.beta.unwrap_or(ONLINE_BETA))
            .batch_size(self.batch_size())
            .passes(passes)
            .schedule(chosen.schedule.unwrap_or(preset.schedule))
            .update_neighbors(self.is_paper())
            .seed(self.seed())
            .build()
    }

    fn preset(&self) -> &'static Preset {
        if self.is_paper() { &PAPER } else { &TUNED }
    }
}

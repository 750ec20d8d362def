//! GPU-DMM (Li, Wang, Zhang, Sun and Ma, 2016).

use ndarray::Array2;
use rand::RngExt;

use super::gibbs::{Sampler, Texts, draw, repeats};
use super::promotion::{Ball, PromotingUrn, Synonyms};
use super::urn::Earlier;
use super::{ALPHA, Random};

/// DMM by Gibbs sampling, in which words promote their synonyms.
#[derive(Debug)]
pub struct GpuDmm<'a> {
    texts: &'a Texts,
    words: PromotingUrn<'a>,
    /// The texts of each topic, plus α.
    priors: Vec<f64>,
    topics: Vec<usize>,
    balls: Vec<Vec<Ball>>,
}

impl<'a> GpuDmm<'a> {
    /// A model that has counted nothing yet.
    pub fn new(texts: &'a Texts, topics: usize, synonyms: &'a Synonyms) -> Self {
        Self {
            texts,
            words: PromotingUrn::new(topics, synonyms),
            priors: vec![ALPHA; topics],
            topics: vec![0; texts.tokens.len()],
            balls: vec![Vec::new(); texts.tokens.len()],
        }
    }

    fn put(&mut self, text: usize, topic: usize, random: &mut Random) {
        self.topics[text] = topic;
        self.priors[topic] += 1.0;
        for &word in &self.texts.tokens[text] {
            self.balls[text].push(self.words.put(word, topic, &self.priors, random));
        }
    }

    fn take(&mut self, text: usize) {
        self.priors[self.topics[text]] -= 1.0;
        self.balls[text].drain(..).for_each(|ball| self.words.take(ball));
    }
}

impl Sampler for GpuDmm<'_> {
    fn text_count(&self) -> usize {
        self.texts.tokens.len()
    }

    fn add(&mut self, text: usize, random: &mut Random) {
        let topic = random.random_range(0..self.priors.len());
        self.put(text, topic, random);
    }

    fn resample(&mut self, text: usize, random: &mut Random) {
        self.take(text);
        let topic = draw(&self.weights(text), random);
        self.put(text, topic, random);
    }

    fn words(&self) -> Array2<f64> {
        self.words.urn.to_array()
    }

    fn weights(&self, text: usize) -> Vec<f64> {
        let tokens = &self.texts.tokens[text];
        let mut weights = self.priors.clone();
        for (place, word) in tokens.iter().enumerate() {
            let earlier = Earlier { copies: repeats(&tokens[..place], word), tokens: place as f64 };
            for (topic, weight) in weights.iter_mut().enumerate() {
                *weight *= self.words.urn.odds(*word, topic, earlier);
            }
        }
        weights
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::baselines::testing::{accuracy, assert_samples, corpus, sequence_chance};
    use crate::baselines::{BETA, Sweeps};

    #[test]
    fn with_no_promotion_it_samples_the_posterior_of_dmm() {
        let texts = Texts::new(&corpus([vec![0, 0, 1], vec![0, 1], vec![1], vec![0]])).unwrap();
        let joint = |topics: &[usize]| {
            let words_in = |topic| {
                let own = texts.tokens.iter().zip(topics).filter(move |pair| *pair.1 == topic);
                own.flat_map(|pair| pair.0).map(|&word| word as usize)
            };
            let words: f64 =
                (0..2).map(|topic| sequence_chance(words_in(topic), 2, BETA)).product();
            words * sequence_chance(topics.iter().copied(), 2, ALPHA)
        };
        let synonyms = Synonyms::none(2);
        assert_samples(GpuDmm::new(&texts, 2, &synonyms), |model| model.topics.clone(), joint);
    }

    #[test]
    fn it_beats_dmm_on_planted_synonyms() {
        // Each of two themes has five dialects that share no word. Only the vectors tell that they belong together.
        let text_of =
            |text: u32| (0..3).map(|place| 4 * (text % 10) + (text / 10 + place) % 4).collect();
        let texts = Texts::new(&corpus((0..200).map(text_of))).unwrap();
        let vectors =
            Array2::from_shape_fn((40, 2), |(word, axis)| f32::from(word / 4 % 2 == axis));
        let mean_accuracy = |synonyms: Synonyms| {
            let sweeps = Sweeps { count: 30, ..Sweeps::BATCH };
            let run = |seed| sweeps.run(&mut GpuDmm::new(&texts, 2, &synonyms), seed);
            (0..5).map(|seed| accuracy(&run(seed))).sum::<f64>() / 5.0
        };
        let promoted = mean_accuracy(Synonyms::of_vectors(vectors.view()).unwrap());
        let plain = mean_accuracy(Synonyms::none(40));
        assert!(promoted > 0.95 && plain < 0.8, "{promoted} against {plain}");
    }
}

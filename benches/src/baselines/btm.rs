//! The biterm topic model (Yan, Guo, Lan and Cheng, 2013).

use ndarray::Array2;
use rand::RngExt;
use tersely::corpus::WordId;

use super::gibbs::{Sampler, Texts, draw};
use super::urn::{Earlier, Urn};
use super::{ALPHA, Random, normalize};

/// Two tokens of one text.
type Biterm = [WordId; 2];

/// Gives each pair of tokens in a text one topic, from one distribution for the whole corpus.
#[derive(Debug)]
pub struct Btm<'a> {
    texts: &'a Texts,
    urn: Urn,
    /// The biterms of each topic, plus α.
    priors: Vec<f64>,
    /// The topics of each text's biterms.
    topics: Vec<Vec<usize>>,
}

impl<'a> Btm<'a> {
    /// A model that has counted nothing yet.
    pub fn new(texts: &'a Texts, topics: usize) -> Self {
        Self {
            texts,
            urn: Urn::new(texts.vocabulary_size, topics),
            priors: vec![ALPHA; topics],
            topics: vec![Vec::new(); texts.tokens.len()],
        }
    }

    fn biterms(&self, text: usize) -> Vec<Biterm> {
        let tokens = &self.texts.tokens[text];
        let with_earlier =
            |place: usize| tokens[..place].iter().map(move |&word| [word, tokens[place]]);
        (0..tokens.len()).flat_map(with_earlier).collect()
    }

    fn count(&mut self, biterm: Biterm, topic: usize, times: f64) {
        self.priors[topic] += times;
        biterm.into_iter().for_each(|word| self.urn.add(word, topic, times));
    }

    fn weights_of(&self, [first, second]: Biterm) -> Vec<f64> {
        let after_first = Earlier { copies: f64::from(first == second), tokens: 1.0 };
        let weight = |(topic, prior)| {
            let of_first = self.urn.odds(first, topic, Earlier::default());
            prior * of_first * self.urn.odds(second, topic, after_first)
        };
        self.priors.iter().enumerate().map(weight).collect()
    }
}

impl Sampler for Btm<'_> {
    fn text_count(&self) -> usize {
        self.texts.tokens.len()
    }

    fn add(&mut self, text: usize, random: &mut Random) {
        for biterm in self.biterms(text) {
            let topic = random.random_range(0..self.priors.len());
            self.count(biterm, topic, 1.0);
            self.topics[text].push(topic);
        }
    }

    fn resample(&mut self, text: usize, random: &mut Random) {
        for (place, biterm) in self.biterms(text).into_iter().enumerate() {
            self.count(biterm, self.topics[text][place], -1.0);
            let topic = draw(&self.weights_of(biterm), random);
            self.count(biterm, topic, 1.0);
            self.topics[text][place] = topic;
        }
    }

    fn words(&self) -> Array2<f64> {
        self.urn.to_array()
    }

    fn weights(&self, text: usize) -> Vec<f64> {
        let biterms = self.biterms(text);
        if biterms.is_empty() {
            return self.urn.summed_topics_of(&self.texts.tokens[text], &self.priors);
        }
        let mut sums = vec![0.0; self.priors.len()];
        for biterm in biterms {
            let mut shares = self.weights_of(biterm);
            normalize(&mut shares);
            sums.iter_mut().zip(shares).for_each(|(sum, share)| *sum += share);
        }
        sums
    }
}

#[cfg(test)]
#[test]
fn it_samples_the_posterior_of_the_biterms() {
    use super::testing::{assert_samples, corpus, sequence_chance};

    let texts = Texts::new(&corpus([vec![0, 0, 1], vec![1], vec![1, 1]])).unwrap();
    let biterms = [[0, 0], [0, 1], [0, 1], [1, 1]];
    let joint = |topics: &[usize]| {
        let words_in =
            |topic| (0..4).filter(move |&at| topics[at] == topic).flat_map(|at| biterms[at]);
        let words: f64 =
            (0..2).map(|topic| sequence_chance(words_in(topic), 2, super::BETA)).product();
        words * sequence_chance(topics.iter().copied(), 2, ALPHA)
    };
    assert_samples(Btm::new(&texts, 2), |model| model.topics.concat(), joint);
}

//! The latent topic model (Li, Li, Chi and Ouyang, 2018).

use ndarray::Array2;
use rand::RngExt;

use super::gibbs::{Sampler, Texts, draw, repeats};
use super::urn::Urn;
use super::{ALPHA, Random};

/// LDA on unseen long documents, of which each text is a snippet.
#[derive(Debug)]
pub struct Ltm<'a> {
    texts: &'a Texts,
    urn: Urn,
    /// For each topic, its tokens in each long document.
    counts: Vec<Vec<f64>>,
    lengths: Vec<f64>,
    /// The long document of each text, and the topics of its tokens.
    originals: Vec<usize>,
    topics: Vec<Vec<usize>>,
}

impl<'a> Ltm<'a> {
    /// A model of so many long documents, the `originals`, that has counted nothing yet.
    pub fn new(texts: &'a Texts, topics: usize, originals: usize) -> Self {
        Self {
            texts,
            urn: Urn::new(texts.vocabulary_size, topics),
            counts: vec![vec![0.0; originals]; topics],
            lengths: vec![0.0; originals],
            originals: vec![0; texts.tokens.len()],
            topics: vec![Vec::new(); texts.tokens.len()],
        }
    }

    fn count_token(&mut self, text: usize, place: usize, times: f64) {
        let (original, topic) = (self.originals[text], self.topics[text][place]);
        self.urn.add(self.texts.tokens[text][place], topic, times);
        self.counts[topic][original] += times;
        self.lengths[original] += times;
    }

    fn count_text(&mut self, text: usize, times: f64) {
        (0..self.topics[text].len()).for_each(|place| self.count_token(text, place, times));
    }

    fn priors(&self, text: usize) -> Vec<f64> {
        self.counts.iter().map(|counts| counts[self.originals[text]] + ALPHA).collect()
    }

    /// For each long document, a weight in proportion to its chance of going on with the `topics` of a text.
    fn weights_of_originals(&self, topics: &[usize]) -> Vec<f64> {
        let topic_count = self.counts.len() as f64;
        let mut weights = vec![1.0; self.lengths.len()];
        for (place, topic) in topics.iter().enumerate() {
            let added_count = repeats(&topics[..place], topic) + ALPHA;
            let added_length = place as f64 + topic_count * ALPHA;
            for ((weight, count), length) in
                weights.iter_mut().zip(&self.counts[*topic]).zip(&self.lengths)
            {
                *weight *= topic_count * (count + added_count) / (length + added_length);
            }
        }
        weights
    }
}

impl Sampler for Ltm<'_> {
    fn text_count(&self) -> usize {
        self.texts.tokens.len()
    }

    fn add(&mut self, text: usize, random: &mut Random) {
        self.originals[text] = random.random_range(0..self.lengths.len());
        let tokens = self.texts.tokens[text].iter();
        self.topics[text] = tokens.map(|_| random.random_range(0..self.counts.len())).collect();
        self.count_text(text, 1.0);
    }

    fn resample(&mut self, text: usize, random: &mut Random) {
        self.count_text(text, -1.0);
        self.originals[text] = draw(&self.weights_of_originals(&self.topics[text]), random);
        self.count_text(text, 1.0);

        for (place, &word) in self.texts.tokens[text].iter().enumerate() {
            self.count_token(text, place, -1.0);
            self.topics[text][place] = draw(&self.urn.topics_of(word, &self.priors(text)), random);
            self.count_token(text, place, 1.0);
        }
    }

    fn words(&self) -> Array2<f64> {
        self.urn.to_array()
    }

    fn weights(&self, text: usize) -> Vec<f64> {
        self.urn.summed_topics_of(&self.texts.tokens[text], &self.priors(text))
    }
}

#[cfg(test)]
#[test]
fn it_samples_the_posterior_of_lda_on_the_joined_texts() {
    use super::testing::{assert_samples, corpus, sequence_chance};

    let texts = Texts::new(&corpus([vec![0, 1], vec![0], vec![1]])).unwrap();
    let (owners, words) = ([0, 0, 1, 2], [0, 1, 0, 1]);
    let joint = |state: &[usize]| {
        let (originals, topics) = state.split_at(3);
        let of_each = |each| {
            let in_original = (0..4).filter(|&token| originals[owners[token]] == each);
            let in_topic = (0..4).filter(|&token| topics[token] == each);
            sequence_chance(in_original.map(|token| topics[token]), 2, ALPHA)
                * sequence_chance(in_topic.map(|token| words[token]), 2, super::BETA)
        };
        of_each(0) * of_each(1)
    };
    let state = |model: &Ltm<'_>| [model.originals.clone(), model.topics.concat()].concat();
    assert_samples(Ltm::new(&texts, 2, 2), state, joint);
}

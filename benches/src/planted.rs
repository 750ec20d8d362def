//! Seeded texts with known topics.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::{Distribution, Poisson, Zipf};
use tersely::corpus::{Corpus, WordId};

/// The share of tokens that come from the words common to all topics.
const BACKGROUND: f64 = 0.4;
/// The share of tokens that stray in from another topic.
const STRAY: f64 = 0.1;

/// An endless stream of `(topic, word ids)`, with five words in the mean text.
///
/// Half the vocabulary is background and the rest is divided among the topics. Within each part,
/// word frequencies follow Zipf's law.
#[derive(Debug)]
pub struct Planted {
    random: Xoshiro256PlusPlus,
    topics: u32,
    words_per_topic: u32,
    extra_words: Poisson<f64>,
    background: Zipf<f64>,
    topical: Zipf<f64>,
}

impl Planted {
    /// A generator over `vocabulary` words.
    ///
    /// # Errors
    /// Unless there is a topic, and at least two words for each.
    pub fn new(topics: u32, vocabulary: u32, seed: u64) -> anyhow::Result<Self> {
        anyhow::ensure!(
            topics > 0 && vocabulary / 2 >= topics,
            "each topic needs at least two words"
        );
        let words_per_topic = vocabulary / 2 / topics;
        Ok(Self {
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            topics,
            words_per_topic,
            extra_words: Poisson::new(3.0)?,
            background: Zipf::new(f64::from(vocabulary - topics * words_per_topic), 1.0)?,
            topical: Zipf::new(f64::from(words_per_topic), 1.0)?,
        })
    }

    /// The next `count` texts as bags of words.
    ///
    /// # Errors
    /// If they are too many for a corpus.
    pub fn corpus(self, count: usize) -> anyhow::Result<Corpus> {
        let mut corpus = Corpus::new();
        self.take(count).try_for_each(|(_, mut words)| corpus.push(&mut words))?;
        Ok(corpus)
    }

    fn word(&mut self, topic: u32) -> WordId {
        let kind: f64 = self.random.random();
        if kind < BACKGROUND {
            return self.topics * self.words_per_topic
                + self.background.sample(&mut self.random) as u32
                - 1;
        }
        let topic = if kind < BACKGROUND + STRAY {
            self.random.random_range(0..self.topics)
        } else {
            topic
        };
        topic * self.words_per_topic + self.topical.sample(&mut self.random) as u32 - 1
    }
}

impl Iterator for Planted {
    type Item = (u32, Vec<WordId>);

    fn next(&mut self) -> Option<Self::Item> {
        let topic = self.random.random_range(0..self.topics);
        let length = 2 + self.extra_words.sample(&mut self.random) as usize;
        Some((topic, (0..length).map(|_| self.word(topic)).collect()))
    }
}

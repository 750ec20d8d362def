//! The words that set a topic apart.

use foldhash::HashMap;
use ndarray::{Array1, ArrayView1, ArrayView2, Axis};
use tersely_corpus::{Vocabulary, WordId};
use tersely_numerics::{largest, map_nonzeros};

use super::topic::{KEYWORDS, Topic};
use crate::base::TopicId;

const WORDS: usize = 15;
/// The telling words that decide how typical a text is.
const TELLING_WORDS: usize = 50;
/// Below this share of a topic's first word, a weight is a trace left by other topics' texts.
const TRACE: f32 = 1e-3;
/// A lower score is rounding error.
const LEAST_SCORE: f32 = 1e-7;
/// Added to a text's length, so that one of a single keyword is not the most typical.
const LENGTH_OFFSET: f32 = 2.0;

/// What sets one topic apart.
#[derive(Debug)]
pub(crate) struct Profile {
    /// With their probabilities, largest first.
    probable: Vec<(WordId, f32)>,
    /// Scored by `p(word | topic) · ln(p(word | topic) / p(word))`, best first.
    telling: Vec<(WordId, f32)>,
    /// The root of each of those scores.
    roots: HashMap<WordId, f32>,
}

impl Profile {
    /// The profile of each row of a topics × words matrix.
    pub(crate) fn all(weights: ArrayView2<'_, f32>) -> Vec<Self> {
        let overall = shares(weights.sum_axis(Axis(0)).view());
        map_nonzeros(weights, |own| Self::new(own, &overall))
    }

    fn new(weights: &[(WordId, f32)], overall: &[f32]) -> Self {
        let own = shares(Array1::from_iter(weights.iter().map(|&(_, weight)| weight)).view());
        let with_words = |places: Vec<(u32, f32)>| -> Vec<(WordId, f32)> {
            places.into_iter().map(|(place, value)| (weights[place as usize].0, value)).collect()
        };
        let mut probable = with_words(largest(own.iter().copied(), WORDS));
        let trace = probable.first().map_or(0.0, |&(_, share)| share * TRACE);
        probable.retain(|&(_, share)| share > trace);

        let score = |(&own, &(word, _)): (&f32, &(WordId, f32))| {
            if own > trace { own * (own / overall[word as usize]).ln() } else { 0.0 }
        };
        let mut telling = with_words(largest(own.iter().zip(weights).map(score), TELLING_WORDS));
        telling.retain(|&(_, score)| score > LEAST_SCORE);
        // A lone topic differs from nothing.
        if telling.is_empty() {
            telling.clone_from(&probable);
        }
        let roots = telling.iter().map(|&(word, score)| (word, score.sqrt())).collect();
        Self { probable, telling, roots }
    }

    pub(super) fn probable_words(&self) -> Vec<WordId> {
        self.probable.iter().map(|&(word, _)| word).collect()
    }

    /// The topic with these words, and with no rows or name yet.
    pub(super) fn topic(&self, id: TopicId, vocabulary: &Vocabulary) -> Topic {
        let spell = |words: &[(WordId, f32)], count| -> Vec<String> {
            let spelt = words.iter().take(count).filter_map(|&(word, _)| vocabulary.word(word));
            spelt.map(str::to_owned).collect()
        };
        Topic {
            id,
            name: String::new(),
            is_named: false,
            size: 0,
            distinct: Some(0),
            copies: None,
            coherence: None,
            words: spell(&self.probable, WORDS),
            keywords: spell(&self.telling, KEYWORDS),
            group: None,
            is_dropped: false,
            seeds: Vec::new(),
        }
    }

    /// How alike two topics are, from 0 to 1: the cosine of the roots of their telling words' scores.
    #[cfg(feature = "report")]
    pub(crate) fn likeness(&self, other: &Self) -> f32 {
        const LEAST_NORM: f32 = 1e-9;
        let shared = |(word, score): &(WordId, f32)| Some(score.sqrt() * other.roots.get(word)?);
        let product = self.telling.iter().filter_map(shared).fold(0.0, |sum, term| sum + term);
        let total = |profile: &Self| profile.telling.iter().map(|(_, score)| score).sum::<f32>();
        product / (total(self) * total(other)).sqrt().max(LEAST_NORM)
    }

    /// How typical a text of these distinct `words` is: much like its cosine with the telling words.
    pub(crate) fn typicality(&self, words: &[WordId]) -> f32 {
        let product: f32 =
            words.iter().filter_map(|word| self.roots.get(word)).fold(0.0, |sum, root| sum + root);
        product / (words.len() as f32 + LENGTH_OFFSET).sqrt()
    }
}

/// The weights, scaled to add up to 1.
fn shares(weights: ArrayView1<'_, f32>) -> Vec<f32> {
    const LEAST_TOTAL: f64 = 1e-30;
    let total: f64 = weights.iter().copied().map(f64::from).sum();
    let total = total.max(LEAST_TOTAL) as f32;
    weights.iter().map(|weight| weight / total).collect()
}

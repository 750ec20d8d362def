//! How alike the topics of any model are.

use ndarray::{ArrayView1, ArrayView2, Axis};
use tersely_numerics::{Rows, dot, largest, map_nonzeros};

use crate::embeddings::directions;
use crate::error::{require, require_topic};
use crate::{Error, WordId};

/// The words that stand for a topic.
const TELLING_WORDS: usize = 300;

/// How alike topics are, from 0 to 1, by their words or by vectors. It takes the topics of any model, and
/// [`TopicTree::of_likeness`](crate::TopicTree::of_likeness) groups them by it.
///
/// ```
/// use dmm_cvb::Likeness;
///
/// let words = ndarray::array![[5.0, 5.0, 0.0, 0.0], [5.0, 0.0, 5.0, 0.0], [0.0, 0.0, 0.0, 10.0]];
/// let likeness = Likeness::of_words(words.view())?.of(0, &[1, 2])?;
/// assert!(likeness[0] > 0.0 && likeness[1] == 0.0);
/// # Ok::<(), dmm_cvb::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Likeness(Directions);

/// A unit vector for each topic.
#[derive(Debug, Clone, PartialEq)]
enum Directions {
    /// The words of each topic, and the topics of each word.
    Words {
        topics: Vec<Vec<(WordId, f32)>>,
        holders: Vec<Vec<(usize, f32)>>,
    },
    Vectors(Rows),
}

impl Likeness {
    /// From topics × words, in proportion to how much each topic uses each word. It is the cosine of the roots
    /// of `p(word | topic) · ln(p(word | topic) / p(word))`, over each topic's 300 words for which that is highest.
    ///
    /// # Errors
    /// If a weight is negative or not finite.
    pub fn of_words(weights: ArrayView2<'_, f32>) -> Result<Self, Error> {
        let is_allowed = |weight: &f32| (*weight >= 0.0) & (*weight <= f32::MAX);
        // Unlike a search, a fold goes in the order of memory, and in SIMD.
        if !weights.fold(true, |all, weight| all & is_allowed(weight))
            && let Some(&wrong) = weights.iter().find(|weight| !is_allowed(weight))
        {
            require(false, "a word's weight", wrong.into(), "finite and not negative")?;
        }
        let overall = shares(weights.sum_axis(Axis(0)).view());
        let topics = map_nonzeros(weights, |own| telling_words(own, &overall));
        let mut holders = vec![Vec::new(); weights.ncols()];
        for (topic, words) in topics.iter().enumerate() {
            words.iter().for_each(|&(word, value)| holders[word as usize].push((topic, value)));
        }
        Ok(Self(Directions::Words { topics, holders }))
    }

    /// From a vector for each topic, such as its [centroid](crate::Centroids::sums): their cosine, or 0 if that is negative.
    ///
    /// # Errors
    /// If a value is not finite.
    pub fn of_vectors(vectors: ArrayView2<'_, f32>) -> Result<Self, Error> {
        Ok(Self(Directions::Vectors(directions(vectors)?)))
    }

    /// The likeness of `topic` with each of the `others`.
    ///
    /// # Errors
    /// If a topic does not exist.
    pub fn of(&self, topic: usize, others: &[usize]) -> Result<Vec<f32>, Error> {
        let mut all = others.iter().chain([&topic]);
        all.try_for_each(|&each| require_topic(each, self.topic_count()))?;
        Ok(self.row(topic, others))
    }

    pub(super) fn topic_count(&self) -> usize {
        match &self.0 {
            Directions::Words { topics, .. } => topics.len(),
            Directions::Vectors(vectors) => vectors.count(),
        }
    }

    pub(super) fn row(&self, topic: usize, others: &[usize]) -> Vec<f32> {
        let cosines: Vec<f32> = match &self.0 {
            Directions::Words { topics, holders } => {
                let mut products = vec![0.0; topics.len()];
                for &(word, own) in &topics[topic] {
                    for &(other, value) in &holders[word as usize] {
                        products[other] += own * value;
                    }
                }
                others.iter().map(|&other| products[other]).collect()
            }
            Directions::Vectors(vectors) => {
                others.iter().map(|&other| dot(vectors.row(topic), vectors.row(other))).collect()
            }
        };
        cosines.into_iter().map(|cosine| cosine.clamp(0.0, 1.0)).collect()
    }
}

fn shares(weights: ArrayView1<'_, f32>) -> Vec<f32> {
    let total: f64 = weights.iter().copied().map(f64::from).sum();
    let share = |&weight: &f32| (f64::from(weight) / total.max(f64::MIN_POSITIVE)) as f32;
    weights.iter().map(share).collect()
}

fn telling_words(weights: &[(WordId, f32)], overall: &[f32]) -> Vec<(WordId, f32)> {
    let total: f64 = weights.iter().map(|&(_, weight)| f64::from(weight)).sum();
    let score = |&(word, weight): &(WordId, f32)| {
        let (own, overall) = ((f64::from(weight) / total) as f32, overall[word as usize]);
        if own > overall && overall.is_normal() { own * (own / overall).ln() } else { 0.0 }
    };
    let mut words = largest(weights.iter().map(score), TELLING_WORDS);
    words.retain(|&(_, score)| score > 0.0);
    words.iter_mut().for_each(|(place, _)| *place = weights[*place as usize].0);
    let total: f32 = words.iter().map(|&(_, score)| score).sum();
    words.iter_mut().for_each(|(_, score)| *score = (*score / total).sqrt());
    words
}

#[cfg(test)]
#[test]
fn telling_words_have_unit_length() {
    let words = telling_words(&[(0, 5.0), (1, 3.0), (2, 2.0)], &[0.4, 0.2, 0.4]);
    assert_eq!(words.len(), 2);
    assert!((words.iter().map(|(_, value)| value * value).sum::<f32>() - 1.0).abs() < 1e-6);
}

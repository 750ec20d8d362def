//! The generalised Pólya urn: a word that joins a topic brings a little of its synonyms along.

use anyhow::Result;
use ndarray::{ArrayView2, Axis};
use rand::RngExt;
use tersely::corpus::WordId;
use tersely::docgraph::{DenseCosine, Knn, Neighbors};

use super::Random;
use super::urn::Urn;

/// μ, what a token adds to the count of each synonym.
const PROMOTION: f64 = 0.1;
/// ε, the cosine above which two words are synonyms.
const LEAST_COSINE: f32 = 0.7;
/// A word with more synonyms is too vague to promote any.
const MOST_SYNONYMS: usize = 20;

/// The words that each word promotes.
#[derive(Debug)]
pub struct Synonyms(Vec<Vec<WordId>>);

impl Synonyms {
    /// No promotion among so many words.
    pub fn none(vocabulary_size: usize) -> Self {
        Self(vec![Vec::new(); vocabulary_size])
    }

    /// From a vector for each word. A word with no vector has zeros.
    ///
    /// # Errors
    /// If a value is not finite.
    pub fn of_vectors(vectors: ArrayView2<'_, f32>) -> Result<Self> {
        let has_vector = |&word: &usize| vectors.row(word).iter().any(|&value| value != 0.0);
        let known: Vec<usize> = (0..vectors.nrows()).filter(has_vector).collect();
        let cosine = DenseCosine::new(vectors.select(Axis(0), &known).view())?;
        let graph = Knn::new(MOST_SYNONYMS + 1).dense_cosine(&cosine)?;

        let mut synonyms = Self::none(vectors.nrows());
        for (node, &word) in (0..).zip(&known) {
            let near = graph.distances(node).partition_point(|&gap| gap < 1.0 - LEAST_COSINE);
            if near <= MOST_SYNONYMS {
                let others = graph.neighbors(node)[..near].iter();
                synonyms.0[word] = others.map(|&other| known[other as usize] as WordId).collect();
            }
        }
        Ok(synonyms)
    }
}

/// A token in its topic.
#[derive(Debug, Clone, Copy)]
pub(super) struct Ball {
    word: WordId,
    topic: usize,
    promotes: bool,
}

#[derive(Debug)]
pub(super) struct PromotingUrn<'a> {
    pub(super) urn: Urn,
    synonyms: &'a Synonyms,
}

impl<'a> PromotingUrn<'a> {
    pub(super) fn new(topics: usize, synonyms: &'a Synonyms) -> Self {
        Self { urn: Urn::new(synonyms.0.len(), topics), synonyms }
    }

    /// Counts a token. It promotes with the chance `p(topic | word) / max p(· | word)`, so a stray word seldom does.
    pub(super) fn put(
        &mut self,
        word: WordId,
        topic: usize,
        priors: &[f64],
        random: &mut Random,
    ) -> Ball {
        let mut ball = Ball { word, topic, promotes: false };
        if !self.synonyms.0[word as usize].is_empty() {
            let shares = self.urn.topics_of(word, priors);
            let largest = shares.iter().copied().fold(0.0, f64::max);
            ball.promotes = random.random::<f64>() * largest < shares[topic];
        }
        self.count(ball, 1.0);
        ball
    }

    pub(super) fn take(&mut self, ball: Ball) {
        self.count(ball, -1.0);
    }

    fn count(&mut self, Ball { word, topic, promotes }: Ball, times: f64) {
        self.urn.add(word, topic, times);
        if promotes {
            for &synonym in &self.synonyms.0[word as usize] {
                self.urn.add(synonym, topic, times * PROMOTION);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::{Array2, array};
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn synonyms_are_near_and_few() {
        let vectors = array![[1.0, 0.0], [0.0, 0.0], [1.0, 0.9], [-0.2, 1.0]];
        assert_eq!(
            Synonyms::of_vectors(vectors.view()).unwrap().0,
            [vec![2], vec![], vec![0], vec![]]
        );
        let count_among =
            |words| Synonyms::of_vectors(Array2::ones((words, 2)).view()).unwrap().0[0].len();
        assert_eq!([21, 22].map(count_among), [20, 0]);
    }

    #[test]
    fn a_token_promotes_in_its_words_own_topic_and_takes_that_back() {
        let synonyms = Synonyms(vec![vec![1], vec![], vec![]]);
        let (mut urn, mut random) = (PromotingUrn::new(2, &synonyms), Random::seed_from_u64(0));
        urn.urn.add(0, 0, 1000.0);
        urn.urn.add(2, 1, 1000.0);
        let balls = [0, 1].map(|topic| urn.put(0, topic, &[1.0, 1.0], &mut random));
        assert_eq!(urn.urn.to_array(), array![[1001.0, 0.1, 0.0], [1.0, 0.0, 1000.0]]);
        balls.into_iter().for_each(|ball| urn.take(ball));
        assert_eq!(urn.urn.to_array(), array![[1000.0, 0.0, 0.0], [0.0, 0.0, 1000.0]]);
    }
}

//! Gibbs sampling, of all texts at once or of one batch after another.

use anyhow::{Result, ensure};
use ndarray::Array2;
use rand::{RngExt, SeedableRng};
use tersely::corpus::{Bag, Documents, WordId};

use super::{Fitted, Random, bags, normalize, stack};

/// The samplers multiply a factor for each token. So many stay within a float, unless nearly all are one word.
const MOST_TOKENS: u64 = 100;

/// Short texts as lists of tokens, in which the copies of a word stand together.
#[derive(Debug)]
pub struct Texts {
    pub(super) tokens: Vec<Vec<WordId>>,
    pub(super) vocabulary_size: usize,
}

impl Texts {
    /// Spells out the bags of `documents`.
    ///
    /// # Errors
    /// If one has more than 100 tokens.
    pub fn new(documents: &dyn Documents) -> Result<Self> {
        let bags = bags(documents);
        let are_short = bags.iter().all(|bag| bag.token_count() <= MOST_TOKENS);
        ensure!(are_short, "the samplers take texts of up to {MOST_TOKENS} tokens");
        let tokens_of = |bag: Bag<'_>| {
            bag.iter().flat_map(|(word, count)| std::iter::repeat_n(word, count as usize)).collect()
        };
        let tokens = bags.into_iter().map(tokens_of).collect();
        Ok(Self { tokens, vocabulary_size: documents.vocabulary_size() })
    }
}

/// A model whose hidden variables are drawn one text at a time.
pub trait Sampler {
    /// The texts that it is to learn from.
    fn text_count(&self) -> usize;
    /// Counts a new text, with hidden variables that are drawn blindly.
    fn add(&mut self, text: usize, random: &mut Random);
    /// Draws the hidden variables of a counted text again, given all the others.
    fn resample(&mut self, text: usize, random: &mut Random);
    /// Topics × words: the counts.
    fn words(&self) -> Array2<f64>;
    /// For each topic, a weight in proportion to its probability in a counted text.
    fn weights(&self, text: usize) -> Vec<f64>;
}

/// The order of the draws. With several batches it is the streaming sampler of Yao, Mimno and McCallum (2009):
/// the texts of a batch are drawn together, and then stay as they are.
#[derive(Debug, Clone, Copy)]
pub struct Sweeps {
    /// The texts in a batch.
    pub batch_size: usize,
    /// How often each is drawn.
    pub count: usize,
}

impl Sweeps {
    /// All texts in one batch.
    pub const BATCH: Self = Self { batch_size: usize::MAX, count: 200 };
    /// The batches of the LapDMM paper.
    pub const ONLINE: Self = Self { batch_size: 1024, count: 10 };

    /// Runs `sampler`, and gives its last state.
    pub fn run(self, sampler: &mut dyn Sampler, seed: u64) -> Fitted {
        let mut random = Random::seed_from_u64(seed);
        let texts: Vec<usize> = (0..sampler.text_count()).collect();
        for batch in texts.chunks(self.batch_size) {
            batch.iter().for_each(|&text| sampler.add(text, &mut random));
            for _ in 0..self.count {
                batch.iter().for_each(|&text| sampler.resample(text, &mut random));
            }
        }

        let words = sampler.words();
        let shares_of = |text| {
            let mut weights = sampler.weights(text);
            normalize(&mut weights);
            weights
        };
        let shares = stack(texts.into_iter().map(shares_of), words.nrows());
        Fitted::dense(words, shares)
    }
}

/// An index, with a chance in proportion to its weight.
pub(super) fn draw(weights: &[f64], random: &mut Random) -> usize {
    let total: f64 = weights.iter().sum();
    assert!(total.is_finite(), "a text repeats a word too often for the samplers");
    let mut rest = random.random::<f64>() * total;
    let is_reached = |weight: &f64| {
        rest -= weight;
        rest < 0.0
    };
    weights.iter().position(is_reached).unwrap_or(weights.len() - 1)
}

/// How many of the `earlier` items equal `item`.
pub(super) fn repeats<T: PartialEq>(earlier: &[T], item: &T) -> f64 {
    earlier.iter().filter(|&other| other == item).count() as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::baselines::testing::{accuracy, planted};
    use crate::baselines::{Btm, GpuDmm, GpuPdmm, Ltm, Synonyms};

    struct Diary(String);

    impl Sampler for Diary {
        fn text_count(&self) -> usize {
            3
        }
        fn add(&mut self, text: usize, _: &mut Random) {
            self.0 += &format!("+{text} ");
        }
        fn resample(&mut self, text: usize, _: &mut Random) {
            self.0 += &format!("{text} ");
        }
        fn words(&self) -> Array2<f64> {
            Array2::zeros((2, 1))
        }
        fn weights(&self, _: usize) -> Vec<f64> {
            vec![1.0, 3.0]
        }
    }

    #[test]
    fn a_later_batch_leaves_the_earlier_texts_alone() {
        let mut diary = Diary(String::new());
        let fitted = Sweeps { batch_size: 2, count: 2 }.run(&mut diary, 0);
        assert_eq!(diary.0, "+0 +1 0 1 0 1 +2 2 2 ");
        assert_eq!(fitted.shares.row(2).to_vec(), [0.25, 0.75]);
    }

    #[test]
    fn each_online_sampler_finds_planted_topics() {
        let texts = Texts::new(&planted(600, 6)).unwrap();
        let synonyms = Synonyms::none(texts.vocabulary_size);
        let samplers: [&mut dyn Sampler; 4] = [
            &mut GpuDmm::new(&texts, 2, &synonyms),
            &mut GpuPdmm::new(&texts, 2, &synonyms),
            &mut Btm::new(&texts, 2),
            &mut Ltm::new(&texts, 2, 30),
        ];
        for (index, sampler) in samplers.into_iter().enumerate() {
            let fitted = Sweeps { batch_size: 100, count: 20 }.run(sampler, 1);
            assert!(accuracy(&fitted) > 0.95, "sampler {index}");
        }
    }
}

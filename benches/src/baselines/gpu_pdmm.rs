//! GPU-PDMM (Li, Duan, Wang, Zhang, Sun and Ma, 2017).

use ndarray::Array2;
use rand::RngExt;
use tersely::corpus::WordId;
use tersely_numerics::largest;

use super::gibbs::{Sampler, Texts, draw};
use super::promotion::{Ball, PromotingUrn, Synonyms};
use super::urn::Earlier;
use super::{ALPHA, Random};

/// λ of the Poisson prior on the number of topics in a text, which is one or two.
const LAMBDA: f64 = 1.5;
/// M: a text chooses among so many topics, those that its words suggest most.
const SHORTLIST: usize = 10;

/// [GPU-DMM](super::GpuDmm) in which a text has a set of topics, and each token one of those.
#[derive(Debug)]
pub struct GpuPdmm<'a> {
    texts: &'a Texts,
    words: PromotingUrn<'a>,
    /// The texts whose set holds each topic, plus α.
    priors: Vec<f64>,
    sets: Vec<Vec<usize>>,
    balls: Vec<Vec<Ball>>,
}

/// A set for a text, with a topic for each of its tokens.
struct Proposal {
    set: Vec<usize>,
    topics: Vec<usize>,
}

impl<'a> GpuPdmm<'a> {
    /// A model that has counted nothing yet.
    pub fn new(texts: &'a Texts, topics: usize, synonyms: &'a Synonyms) -> Self {
        Self {
            texts,
            words: PromotingUrn::new(topics, synonyms),
            priors: vec![ALPHA; topics],
            sets: vec![Vec::new(); texts.tokens.len()],
            balls: vec![Vec::new(); texts.tokens.len()],
        }
    }

    fn put(&mut self, text: usize, Proposal { set, topics }: Proposal, random: &mut Random) {
        set.iter().for_each(|&topic| self.priors[topic] += 1.0);
        self.sets[text] = set;
        for (&word, topic) in self.texts.tokens[text].iter().zip(topics) {
            self.balls[text].push(self.words.put(word, topic, &self.priors, random));
        }
    }

    fn take(&mut self, text: usize) {
        self.sets[text].iter().for_each(|&topic| self.priors[topic] -= 1.0);
        self.balls[text].drain(..).for_each(|ball| self.words.take(ball));
    }

    /// Each topic of the shortlist, and each pair of them.
    fn candidate_sets(&self, text: usize) -> Vec<Vec<usize>> {
        let weights = self.weights(text).into_iter().map(|weight| weight as f32);
        let shortlist = largest(weights, SHORTLIST);
        let mut sets = Vec::new();
        for (place, &(topic, _)) in shortlist.iter().enumerate() {
            sets.push(vec![topic as usize]);
            let pairs = shortlist[..place].iter();
            sets.extend(pairs.map(|&(other, _)| vec![topic as usize, other as usize]));
        }
        sets
    }

    /// Draws a topic of `set` for each token. Gives those, and the weight of the set with them.
    fn propose(
        &self,
        tokens: &[WordId],
        set: Vec<usize>,
        total: f64,
        random: &mut Random,
    ) -> (Proposal, f64) {
        let mut weight = 1.0;
        for (place, &topic) in set.iter().enumerate() {
            weight *= LAMBDA * self.priors[topic] / (total + place as f64);
        }

        let mut topics = Vec::with_capacity(tokens.len());
        let mut earlier = [Earlier::default(); 2];
        let mut odds = [0.0; 2];
        for (place, &word) in tokens.iter().enumerate() {
            let is_new_word = place > 0 && tokens[place - 1] != word;
            for (member, &topic) in set.iter().enumerate() {
                if is_new_word {
                    earlier[member].copies = 0.0;
                }
                odds[member] = self.words.urn.odds(word, topic, earlier[member]);
            }
            let member = draw(&odds[..set.len()], random);
            weight *= odds[member] / set.len() as f64;
            earlier[member].copies += 1.0;
            earlier[member].tokens += 1.0;
            topics.push(set[member]);
        }
        (Proposal { set, topics }, weight)
    }
}

impl Sampler for GpuPdmm<'_> {
    fn text_count(&self) -> usize {
        self.texts.tokens.len()
    }

    fn add(&mut self, text: usize, random: &mut Random) {
        let topic = random.random_range(0..self.priors.len());
        let topics = vec![topic; self.texts.tokens[text].len()];
        self.put(text, Proposal { set: vec![topic], topics }, random);
    }

    fn resample(&mut self, text: usize, random: &mut Random) {
        self.take(text);
        let total = self.priors.iter().sum();
        let propose = |set| self.propose(&self.texts.tokens[text], set, total, random);
        let (mut proposals, weights): (Vec<Proposal>, Vec<f64>) =
            self.candidate_sets(text).into_iter().map(propose).unzip();
        let chosen = proposals.swap_remove(draw(&weights, random));
        self.put(text, chosen, random);
    }

    fn words(&self) -> Array2<f64> {
        self.words.urn.to_array()
    }

    fn weights(&self, text: usize) -> Vec<f64> {
        self.words.urn.summed_topics_of(&self.texts.tokens[text], &self.priors)
    }
}

#[cfg(test)]
#[test]
fn a_text_of_two_themes_gets_two_topics_and_the_others_one() {
    let mut corpus = super::testing::planted(200, 8);
    (0..10).for_each(|_| corpus.push(&mut [0, 1, 2, 3, 10, 11, 12, 13]).unwrap());
    let (texts, synonyms) = (Texts::new(&corpus).unwrap(), Synonyms::none(20));
    let mut model = GpuPdmm::new(&texts, 2, &synonyms);
    super::Sweeps { count: 30, ..super::Sweeps::BATCH }.run(&mut model, 0);
    let pairs = |sets: &[Vec<usize>]| sets.iter().filter(|set| set.len() == 2).count();
    assert!(pairs(&model.sets[..200]) < 10);
    assert_eq!(pairs(&model.sets[200..]), 10);
}

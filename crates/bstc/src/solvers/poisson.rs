//! BSTC-P by variational Bayes. Its whole state is two tables of expected counts.

use super::shrinkage::{shrunk, shrunk_and_cost};
use super::{Data, Solver};
use crate::columns::Columns;
use crate::lookup::{Lookup, Reader};
use crate::matrix::Matrix;

/// Added to every Poisson rate, so that no count is impossible.
const LEAST_RATE: f64 = 1e-12;
/// An expected count below this becomes zero, for good.
const LEAST_COUNT: f64 = 1e-6;
const ENCODING_STEPS: usize = 20;

pub(crate) struct Poisson {
    /// `A`, documents × topics.
    codes: Matrix,
    /// `B`, words × topics.
    words: Matrix,
}

impl Poisson {
    /// Starts from a topics × words dictionary whose rows sum to 1.
    pub(crate) fn new(dictionary: &Matrix, x: &Matrix) -> Self {
        let topics = dictionary.height();
        let codes = Matrix::from_fn(x.height(), topics, |document, code| {
            code.fill(x.row(document).sum() / topics as f64)
        });
        let per_topic = x.sum_by(|count| count) / topics as f64;
        Self { codes, words: dictionary.map(|_, _, share| share * per_topic).transpose() }
    }
}

impl Solver for Poisson {
    fn step(&mut self, data: &Data) -> f64 {
        let totals = self.scales();
        let (codes, code_cost) = self.codes.map_and_sum(|_, _, count| {
            let (shrunk, cost) = shrunk_and_cost(count);
            (shrunk, count + cost)
        });
        let (words, word_cost) = self.words.map_and_sum(|_, topic, count| {
            let (shrunk, cost) = shrunk_and_cost(count);
            (shrunk / totals[topic], cost)
        });

        let Split { counts, ratios, likelihood } =
            split_by_document(&data.by_document, &codes, &words);
        self.codes = counts;
        self.words = split_by_word(&data.holders, &ratios, &codes, &words);
        code_cost + word_cost - likelihood
    }

    fn codes(&self) -> &Matrix {
        &self.codes
    }

    fn by_word(&self) -> Matrix {
        let totals = self.scales();
        self.words.map(|_, topic, count| count / totals[topic])
    }

    /// `B_k`, the expected words of each topic.
    fn scales(&self) -> Vec<f64> {
        self.words.column_sums()
    }
}

/// What dividing each document's counts among the topics gives.
struct Split {
    /// Documents × topics.
    counts: Matrix,
    /// Each count over its Poisson rate.
    ratios: Vec<f64>,
    likelihood: f64,
}

fn split_by_document(x: &Matrix, codes: &Matrix, words: &Matrix) -> Split {
    /// What one run of documents adds to the [`Split`].
    #[derive(Default)]
    struct Tally {
        likelihood: f64,
        ratios: Vec<f64>,
    }

    let topics = codes.width();
    let words = Lookup::new(words, x.stored());
    let new_scratch = || (vec![0.0; topics], words.reader());
    let (counts, tallies) = Matrix::build(
        x.height(),
        topics,
        new_scratch,
        |(code, words), tally: &mut Tally, document, counts| {
            codes.row(document).copy_to(code);
            split(x.row(document).iter(), code, words, counts, |count, rate| {
                tally.likelihood += count * rate.ln();
                tally.ratios.push(count / rate);
            });
        },
    );
    let likelihood = tallies.iter().map(|tally| tally.likelihood).sum();
    let ratios: Vec<Vec<f64>> = tallies.into_iter().map(|tally| tally.ratios).collect();
    Split { counts, ratios: ratios.concat(), likelihood }
}

/// Words × topics: the same counts, divided by the same rates.
fn split_by_word(
    holders: &Columns<usize>,
    ratios: &[f64],
    codes: &Matrix,
    words: &Matrix,
) -> Matrix {
    let topics = words.width();
    let codes = Lookup::new(codes, ratios.len());
    let new_scratch = || (vec![0.0; topics], Vec::new(), codes.reader());
    let (counts, _) = Matrix::build(
        words.height(),
        topics,
        new_scratch,
        |(own, weights, codes), (), word, counts| {
            // In a loop of their own, many of these scattered reads wait at once.
            weights.clear();
            weights
                .extend(holders.entries(word).map(|(document, place)| (document, ratios[place])));
            codes.combine(weights.iter().copied(), counts);
            words.row(word).copy_to(own);
            weigh(counts, own);
        },
    );
    counts
}

/// `g(B) / B_k`, by which a fitted dictionary codes new documents.
pub(crate) fn frozen(by_word: &Matrix, totals: &[f64]) -> Matrix {
    by_word.map(|_, topic, share| shrunk(share * totals[topic]) / totals[topic])
}

/// One round of updates of a new document's code, which starts even if it is all zero.
pub(crate) fn encode(x: &[(usize, f64)], frozen: &Matrix, code: &mut [f64]) {
    if code.iter().all(|&count| count == 0.0) {
        code.fill(x.iter().map(|(_, count)| count).sum::<f64>() / code.len() as f64);
    }
    let frozen = Lookup::exact(frozen);
    let mut words = frozen.reader();
    let mut own = code.to_vec();
    for _ in 0..ENCODING_STEPS {
        // Taking the counts leaves the zeros that `split` needs.
        for (own, count) in own.iter_mut().zip(code.iter_mut()) {
            *own = if *count > 0.0 { shrunk(std::mem::take(count)) } else { 0.0 };
        }
        split(x.iter().copied(), &own, &mut words, code, |_, _| ());
    }
}

/// Divides each count among the topics in proportion to `own · words`, into `counts`, which must be
/// zero. Tells `on_rate` each count and its Poisson rate.
#[inline]
fn split(
    x: impl Iterator<Item = (usize, f64)>,
    own: &[f64],
    words: &mut Reader<'_>,
    counts: &mut [f64],
    mut on_rate: impl FnMut(f64, f64),
) {
    let ratio = |count, product| {
        let rate = LEAST_RATE + product;
        on_rate(count, rate);
        count / rate
    };
    words.combine_by_products(x, own, ratio, counts);
    weigh(counts, own);
}

/// Multiplies each count by its factor in `own`, and drops those that come out tiny.
#[inline]
fn weigh(counts: &mut [f64], own: &[f64]) {
    for (count, own) in counts.iter_mut().zip(own) {
        *count = if *count * own < LEAST_COUNT { 0.0 } else { *count * own };
    }
}

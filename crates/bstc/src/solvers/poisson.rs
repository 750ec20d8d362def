//! BSTC-P by variational Bayes. Its whole state is two tables of expected counts.

use super::shrinkage::{cost, shrunk};
use super::{Data, Solver};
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
        let penalty = self.codes.sum_by(|count| count + cost(count)) + self.words.sum_by(cost);
        let totals = self.scales();
        let codes = self.codes.map(|_, _, count| shrunk(count));
        let words = self.words.map(|_, topic, count| shrunk(count) / totals[topic]);
        let likelihood;
        (self.codes, likelihood) = split_all::<true>(&data.by_document, &codes, &words);
        (self.words, _) = split_all::<false>(&data.by_word, &words, &codes);
        penalty - likelihood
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

/// `g(B) / B_k`, by which a fitted dictionary codes new documents.
pub(crate) fn frozen(by_word: &Matrix, totals: &[f64]) -> Matrix {
    by_word.map(|_, topic, share| shrunk(share * totals[topic]) / totals[topic])
}

/// One round of updates of a new document's code, which starts even if it is all zero.
pub(crate) fn encode(x: &[(usize, f64)], frozen: &Matrix, code: &mut [f64]) {
    if code.iter().all(|&count| count == 0.0) {
        code.fill(x.iter().map(|(_, count)| count).sum::<f64>() / code.len() as f64);
    }
    let mut own = code.to_vec();
    for _ in 0..ENCODING_STEPS {
        for (own, count) in own.iter_mut().zip(code.iter_mut()) {
            *own = if *count > 0.0 { shrunk(std::mem::take(count)) } else { 0.0 };
        }
        split::<false>(x.iter().copied(), &own, frozen, code);
    }
}

/// The update is the same for documents and for words, with the two tables swapped.
fn split_all<const LIKELIHOOD: bool>(x: &Matrix, own: &Matrix, other: &Matrix) -> (Matrix, f64) {
    let init = || (0.0, vec![0.0; own.width()]);
    let (counts, states) =
        Matrix::build(x.height(), own.width(), init, |(likelihood, dense), row, counts| {
            own.row(row).copy_to(dense);
            *likelihood += split::<LIKELIHOOD>(x.row(row).iter(), dense, other, counts);
        });
    (counts, states.iter().map(|state| state.0).sum())
}

/// Divides each count among the topics in proportion to `own · other`, into `counts`, which must be
/// zero. Gives `Σ x ln z` if asked to.
#[inline]
fn split<const LIKELIHOOD: bool>(
    x: impl Iterator<Item = (usize, f64)>,
    own: &[f64],
    other: &Matrix,
    counts: &mut [f64],
) -> f64 {
    let mut likelihood = 0.0;
    other.for_each_row(x, |row, count| {
        let rate = LEAST_RATE + row.dot(own);
        row.add_to(counts, count / rate);
        if LIKELIHOOD {
            likelihood += count * rate.ln();
        }
    });
    for (count, own) in counts.iter_mut().zip(own) {
        *count = if *count * own < LEAST_COUNT { 0.0 } else { *count * own };
    }
    likelihood
}

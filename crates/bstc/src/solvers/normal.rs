//! BSTC-N by majorisation. The documents × words residual is never formed.

use ndarray::Array2;
use tersely_numerics::{Real, solve_positive_definite, vectorized};

use super::{Data, Solver};
use crate::Bstc;
use crate::lookup::Lookup;
use crate::matrix::Matrix;

const ENCODING_STEPS: usize = 10;

pub(crate) struct Normal {
    codes: Matrix,
    by_topic: Matrix,
    by_word: Matrix,
    coder: Coder,
    /// `δ_β`.
    dictionary_delta: f64,
}

/// All that the update of one code needs, besides the document's correlation with each topic.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Coder {
    /// `G = β βᵀ`, row by row.
    gram: Vec<f64>,
    /// `v`.
    noise: f64,
    /// `δ_s`.
    delta: f64,
}

impl Normal {
    /// Starts from a topics × words dictionary with rows of unit length, and codes of zero.
    pub(crate) fn new(settings: &Bstc, by_topic: Matrix, documents: usize) -> Self {
        let (by_word, words) = (by_topic.transpose(), by_topic.width() as f64);
        Self {
            codes: Matrix::zeros(documents, by_topic.height()),
            coder: Coder::new(settings, &by_word, 1.0 / words),
            dictionary_delta: settings.dictionary_scale / words.sqrt(),
            by_topic,
            by_word,
        }
    }

    /// One iteration of plain non-negative factorisation, for the start.
    pub(crate) fn factor(&mut self, data: &Data) {
        self.update_codes(data, |coder, correlations, code| {
            coder.sweep(correlations, code, 0.0, 3)
        });
        self.update_dictionary(data, 0.0);
    }

    fn update_codes(&mut self, data: &Data, update: impl Fn(&Coder, &[f64], &mut [f64]) + Sync) {
        let (x, topics) = (&data.by_document, self.codes.width());
        let by_word = Lookup::new(&self.by_word, x.stored());
        let codes = Matrix::build(
            x.height(),
            topics,
            || (vec![0.0; topics], by_word.reader()),
            |(correlations, by_word), document, code| {
                correlations.fill(0.0);
                by_word.combine(x.row(document).iter(), correlations);
                self.codes.row(document).add_to(code, 1.0);
                update(&self.coder, correlations, code);
            },
        );
        self.codes = codes.0;
    }

    /// Updates each topic in turn, given the others. Gives the squared residual.
    fn update_dictionary(&mut self, data: &Data, noise: f64) -> f64 {
        let transposed = self.codes.transpose();
        let (targets, overlaps) =
            (transposed.product(&data.by_document), transposed.product(&self.codes));
        let mut topics: Vec<Matrix> = self
            .by_topic
            .rows()
            .map(|row| Matrix::from_entries(1, self.by_topic.width(), |_| row.iter()))
            .collect();
        let (mut pull, mut old) = (vec![0.0; targets.width()], vec![0.0; targets.width()]);
        for topic in 0..topics.len() {
            targets.row(topic).copy_to(&mut pull);
            for (other, overlap) in overlaps.row(topic).iter().filter(|&(other, _)| other != topic)
            {
                topics[other].row(0).add_to(&mut pull, -overlap);
            }
            topics[topic].row(0).copy_to(&mut old);
            vectorized(
                #[inline(always)]
                || {
                    for (pull, old) in pull.iter_mut().zip(&old) {
                        let shrunk = *pull - noise / (old + self.dictionary_delta);
                        *pull = if shrunk > 0.0 { shrunk } else { 0.0 };
                    }
                },
            );
            let length = f64::dot(&pull, &pull).sqrt();
            if length > 0.0 {
                topics[topic] = Matrix::from_fn(1, pull.len(), |_, row| {
                    row.iter_mut().zip(&pull).for_each(|(value, pull)| *value = pull / length)
                });
            }
        }
        self.by_topic =
            Matrix::from_entries(topics.len(), pull.len(), |topic| topics[topic].row(0).iter());
        self.by_word = self.by_topic.transpose();
        self.coder.gram = gram(&self.by_topic, &self.by_word);

        let mut residual = data.by_document.sum_by(|x| x * x);
        for (topic, gram) in self.coder.gram.chunks_exact(topics.len()).enumerate() {
            targets.row(topic).copy_to(&mut pull);
            residual += overlaps.row(topic).dot(gram) - 2.0 * self.by_topic.row(topic).dot(&pull);
        }
        residual
    }
}

impl Solver for Normal {
    fn step(&mut self, data: &Data) -> f64 {
        self.update_codes(data, Coder::update);
        let residual = self.update_dictionary(data, self.coder.noise);
        let (documents, words) = (self.codes.height() as f64, self.by_word.height() as f64);
        let noise = (residual / (documents * words)).max(0.001 / words);
        self.coder.noise = noise;
        documents * words / 2.0 * ((noise * words).ln() - 1.0)
            + residual / (2.0 * noise)
            + self.codes.sum_by(|value| (value / self.coder.delta).ln_1p())
            + self.by_topic.sum_by(|value| (value / self.dictionary_delta).ln_1p())
    }

    fn codes(&self) -> &Matrix {
        &self.codes
    }

    fn by_word(&self) -> Matrix {
        self.by_word.clone()
    }

    /// Just `v`.
    fn scales(&self) -> Vec<f64> {
        vec![self.coder.noise]
    }
}

fn gram(by_topic: &Matrix, by_word: &Matrix) -> Vec<f64> {
    Array2::into_raw_vec_and_offset(by_topic.product(by_word).to_dense()).0
}

impl Coder {
    pub(crate) fn new(settings: &Bstc, by_word: &Matrix, noise: f64) -> Self {
        Self {
            gram: gram(&by_word.transpose(), by_word),
            noise,
            delta: settings.code_scale / (by_word.height() as f64).sqrt(),
        }
    }

    /// One round of updates of a new document's code.
    pub(crate) fn encode(&self, x: &[(usize, f64)], by_word: &Matrix, code: &mut [f64]) {
        let mut correlations = vec![0.0; code.len()];
        by_word.combine(x.iter().copied(), &mut correlations);
        if code.iter().all(|&value| value == 0.0) {
            self.sweep(&correlations, code, 0.0, ENCODING_STEPS);
        }
        (0..ENCODING_STEPS).for_each(|_| self.update(&correlations, code));
        // The penalty can outweigh every topic. The nearest one is still worth knowing.
        if code.iter().all(|&value| value == 0.0) {
            let nearest =
                (0..code.len()).rev().max_by(|&a, &b| correlations[a].total_cmp(&correlations[b]));
            nearest.into_iter().for_each(|topic| code[topic] = correlations[topic]);
        }
    }

    fn update(&self, correlations: &[f64], code: &mut [f64]) {
        self.sweep(correlations, code, self.noise, 1);
        self.solve_support(correlations, code);
    }

    /// Minimises exactly over each entry in turn, which is where zeros come and go.
    fn sweep(&self, correlations: &[f64], code: &mut [f64], noise: f64, sweeps: usize) {
        let rows = || self.gram.chunks_exact(correlations.len());
        let mut unexplained = correlations.to_vec();
        for (row, &value) in rows().zip(&*code).filter(|&(_, &value)| value > 0.0) {
            f64::add_scaled(&mut unexplained, -value, row);
        }
        for _ in 0..sweeps {
            for (topic, (row, value)) in rows().zip(code.iter_mut()).enumerate() {
                let best = self.best_value(unexplained[topic] + row[topic] * *value, noise);
                if best != *value {
                    f64::add_scaled(&mut unexplained, *value - best, row);
                    *value = best;
                }
            }
        }
    }

    /// The `t ≥ 0` that minimises `t² / 2 − z t + v ln(1 + t / δ)`.
    #[inline]
    fn best_value(&self, z: f64, noise: f64) -> f64 {
        let discriminant = (z + self.delta).powi(2) - 4.0 * noise;
        // Nearly always true, while its first half alone is a toss of a coin.
        if z.min(discriminant) <= 0.0 {
            return 0.0;
        } else if noise == 0.0 {
            return z;
        }
        let t = (z - self.delta + discriminant.sqrt()) / 2.0;
        if t > 0.0 && t * (t / 2.0 - z) + noise * (t / self.delta).ln_1p() < 0.0 { t } else { 0.0 }
    }

    /// The EM step: moves all non-zero entries together, as far as they stay non-negative.
    fn solve_support(&self, correlations: &[f64], code: &mut [f64]) {
        let support: Vec<usize> = (0..code.len()).filter(|&topic| code[topic] > 0.0).collect();
        if support.len() < 2 {
            return;
        }
        let mut system = Vec::with_capacity(support.len().pow(2));
        for (position, &topic) in support.iter().enumerate() {
            system.extend(support.iter().map(|&other| self.gram[topic * code.len() + other]));
            system[position * (support.len() + 1)] +=
                self.noise / (code[topic] * (code[topic] + self.delta));
        }
        let mut target: Vec<f64> = support.iter().map(|&topic| correlations[topic]).collect();
        if solve_positive_definite(&system, &mut target) {
            let moves = || support.iter().zip(&target);
            let limits = moves()
                .filter(|&(_, &target)| target < 0.0)
                .map(|(&topic, target)| code[topic] / (code[topic] - target));
            let step = limits.fold(1.0, f64::min);
            for (&topic, target) in moves() {
                let value = code[topic] + step * (target - code[topic]);
                code[topic] = if value > 1e-12 { value } else { 0.0 };
            }
        }
    }
}

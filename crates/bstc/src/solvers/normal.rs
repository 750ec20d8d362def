//! BSTC-N by majorisation. The documents × words residual is never formed.

use tersely_numerics::{Real, solve_positive_definite, vectorized};

use super::{Data, Solver};
use crate::Bstc;
use crate::lookup::Lookup;
use crate::matrix::Matrix;

const ENCODING_STEPS: usize = 10;
/// The sweeps over each code in an iteration of plain factorisation.
const FACTORING_SWEEPS: usize = 3;
/// The least squared residual of a mean document. A perfect fit would leave a variance of zero.
const LEAST_RESIDUAL: f64 = 0.001;
/// An entry of a code up to this is what rounding leaves of zero.
const LEAST_ENTRY: f64 = 1e-12;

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
        let by_word = by_topic.transpose();
        let words = by_topic.width() as f64;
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
            coder.sweep(correlations, code, 0.0, FACTORING_SWEEPS)
        });
        self.update_dictionary(data, 0.0);
    }

    fn update_codes(&mut self, data: &Data, update: impl Fn(&Coder, &[f64], &mut [f64]) + Sync) {
        let x = &data.by_document;
        let topics = self.codes.width();
        let by_word = Lookup::new(&self.by_word, x.stored());
        let (codes, _) = Matrix::build(
            x.height(),
            topics,
            || (vec![0.0; topics], by_word.reader()),
            |(correlations, by_word), (), document, code| {
                correlations.fill(0.0);
                by_word.combine(x.row(document).iter(), correlations);
                self.codes.row(document).add_to(code, 1.0);
                update(&self.coder, correlations, code);
            },
        );
        self.codes = codes;
    }

    /// Updates the topics, given the codes. Gives the squared residual.
    fn update_dictionary(&mut self, data: &Data, noise: f64) -> f64 {
        let codes_by_topic = self.codes.transpose();
        let targets = codes_by_topic.product(&data.by_document);
        let overlaps = codes_by_topic.product(&self.codes);

        self.by_topic = self.best_topics(&targets, &overlaps, noise);
        self.by_word = self.by_topic.transpose();
        self.coder.gram = gram(&self.by_topic, &self.by_word);
        self.squared_residual(data, &targets, &overlaps)
    }

    /// Finds each topic in turn, given the others. `targets` is `sᵀ x`, and `overlaps` is `sᵀ s`.
    fn best_topics(&self, targets: &Matrix, overlaps: &Matrix, noise: f64) -> Matrix {
        let words = self.by_topic.width();
        // A matrix cannot change one of its rows, so each topic gets a matrix of its own.
        let rows = self.by_topic.rows();
        let mut topics: Vec<Matrix> =
            rows.map(|row| Matrix::from_entries(1, words, |_| row.iter())).collect();

        let mut pull = vec![0.0; words];
        let mut old = vec![0.0; words];
        for topic in 0..topics.len() {
            // A topic is pulled towards what the others leave unexplained.
            targets.row(topic).copy_to(&mut pull);
            for (other, overlap) in overlaps.row(topic).iter() {
                if other != topic {
                    topics[other].row(0).add_to(&mut pull, -overlap);
                }
            }
            topics[topic].row(0).copy_to(&mut old);
            self.shrink(&mut pull, &old, noise);

            let length = f64::dot(&pull, &pull).sqrt();
            if length > 0.0 {
                topics[topic] = Matrix::from_fn(1, words, |_, row| {
                    for (value, pull) in row.iter_mut().zip(&pull) {
                        *value = pull / length;
                    }
                });
            }
        }
        Matrix::from_entries(topics.len(), words, |topic| topics[topic].row(0).iter())
    }

    /// Lowers each entry of `pull` by the slope of the penalty at its `old` value, but not below zero.
    fn shrink(&self, pull: &mut [f64], old: &[f64], noise: f64) {
        vectorized(
            #[inline(always)]
            || {
                for (pull, old) in pull.iter_mut().zip(old) {
                    let shrunk = *pull - noise / (old + self.dictionary_delta);
                    *pull = if shrunk > 0.0 { shrunk } else { 0.0 };
                }
            },
        );
    }

    /// `|x − s β|²`, multiplied out so that `s β` is never formed.
    fn squared_residual(&self, data: &Data, targets: &Matrix, overlaps: &Matrix) -> f64 {
        let mut residual = data.by_document.sum_by(|x| x * x);
        let mut target = vec![0.0; targets.width()];
        for (topic, gram) in self.coder.gram.chunks_exact(self.by_topic.height()).enumerate() {
            targets.row(topic).copy_to(&mut target);
            let rebuilt_square = overlaps.row(topic).dot(gram);
            let agreement = self.by_topic.row(topic).dot(&target);
            residual += rebuilt_square - 2.0 * agreement;
        }
        residual
    }
}

impl Solver for Normal {
    fn step(&mut self, data: &Data) -> f64 {
        self.update_codes(data, Coder::update);
        let residual = self.update_dictionary(data, self.coder.noise);

        let words = self.by_word.height() as f64;
        let cells = self.codes.height() as f64 * words;
        let noise = (residual / cells).max(LEAST_RESIDUAL / words);
        self.coder.noise = noise;

        let noise_cost = cells / 2.0 * ((noise * words).ln() - 1.0);
        let residual_cost = residual / (2.0 * noise);
        let code_cost = self.codes.sum_by(|value| (value / self.coder.delta).ln_1p());
        let dictionary_cost = self.by_topic.sum_by(|value| (value / self.dictionary_delta).ln_1p());
        noise_cost + residual_cost + code_cost + dictionary_cost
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

/// `β βᵀ`, row by row.
fn gram(by_topic: &Matrix, by_word: &Matrix) -> Vec<f64> {
    let (values, _) = by_topic.product(by_word).to_dense().into_raw_vec_and_offset();
    values
}

fn is_zero(code: &[f64]) -> bool {
    code.iter().all(|&value| value == 0.0)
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
        if is_zero(code) {
            self.sweep(&correlations, code, 0.0, ENCODING_STEPS);
        }
        for _ in 0..ENCODING_STEPS {
            self.update(&correlations, code);
        }
        // The penalty can outweigh every topic. The nearest one is still worth knowing.
        if is_zero(code) {
            // `max_by` gives the last of equals, and the first is wanted.
            let backwards = (0..code.len()).rev();
            let nearest = backwards.max_by(|&a, &b| correlations[a].total_cmp(&correlations[b]));
            if let Some(topic) = nearest {
                code[topic] = correlations[topic];
            }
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
        // One test for both: it is nearly always true, while `z <= 0` alone would be mispredicted half the time.
        if z.min(discriminant) <= 0.0 {
            return 0.0;
        }
        if noise == 0.0 {
            return z;
        }
        // The larger root of the derivative is a local minimum. It must still beat zero, which costs nothing.
        let t = (z - self.delta + discriminant.sqrt()) / 2.0;
        let cost = |t: f64| t * (t / 2.0 - z) + noise * (t / self.delta).ln_1p();
        if t > 0.0 && cost(t) < 0.0 { t } else { 0.0 }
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
            let diagonal = position * (support.len() + 1);
            system[diagonal] += self.noise / (code[topic] * (code[topic] + self.delta));
        }
        let mut targets: Vec<f64> = support.iter().map(|&topic| correlations[topic]).collect();
        let is_solved = solve_positive_definite(&system, &mut targets);
        if !is_solved {
            return;
        }

        // The step ends where the first entry reaches zero.
        let mut step = 1.0_f64;
        for (&topic, &target) in support.iter().zip(&targets) {
            if target < 0.0 {
                step = step.min(code[topic] / (code[topic] - target));
            }
        }
        for (&topic, &target) in support.iter().zip(&targets) {
            let value = code[topic] + step * (target - code[topic]);
            code[topic] = if value > LEAST_ENTRY { value } else { 0.0 };
        }
    }
}

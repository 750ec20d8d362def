//! Sparse topical coding by exact coordinate descent. Word codes are recomputed, never stored.

use rayon::prelude::*;

use super::{Data, Solver};
use crate::Bstc;
use crate::matrix::{Matrix, Row};

/// Updates of a code at its first sight of a dictionary, at later ones, and for a new document.
const FIRST_STEPS: usize = 10;
const LATER_STEPS: usize = 2;
pub(crate) const ENCODING_STEPS: usize = 15;

pub(crate) struct Stc {
    settings: Bstc,
    codes: Matrix,
    by_word: Matrix,
    steps: usize,
}

/// One word's code, over the topics that hold the word. In the others it is [`Coder::resting`].
pub(crate) struct Coder<'a> {
    settings: &'a Bstc,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy)]
struct Entry {
    topic: usize,
    beta: f64,
    /// Where the code would lie without the pull of the word's count.
    base: f64,
    code: f64,
}

impl<'a> Coder<'a> {
    pub(crate) fn new(settings: &'a Bstc) -> Self {
        Self { settings, entries: Vec::new() }
    }

    fn step(&self) -> f64 {
        0.5 / self.settings.coupling
    }

    /// A word's code in a topic that lacks the word.
    fn resting(&self, document_code: f64) -> f64 {
        (document_code - self.step() * self.settings.word_penalty).max(0.0)
    }

    fn penalty(&self, word_code: f64, document_code: f64) -> f64 {
        self.settings.coupling * (word_code - document_code).powi(2)
            + self.settings.word_penalty * word_code
    }

    /// Finds the best code of a word, and gives the count that it rebuilds.
    fn solve(&mut self, word: Row<'_>, count: f64, code: &[f64]) -> f64 {
        let (step, penalty) = (self.step(), self.settings.word_penalty);
        self.entries.clear();
        self.entries.extend(word.iter().map(|(topic, beta)| Entry {
            topic,
            beta,
            base: code[topic] - step * (beta + penalty),
            code: 1.0,
        }));
        loop {
            let (mut p, mut q) = (0.0, 0.0);
            for entry in &self.entries {
                let beta = if entry.code > 0.0 { entry.beta } else { 0.0 };
                (p, q) = (p + step * beta * beta, q + beta * entry.base);
            }
            // The positive root of p u² + q u = count, in the form that does not cancel.
            let root = (q * q + 4.0 * p * count).sqrt();
            let pull = if p == 0.0 {
                0.0
            } else if q > 0.0 {
                2.0 * count / (q + root)
            } else {
                (root - q) / (2.0 * p)
            };
            let (mut dropped, mut rebuilt) = (false, 0.0);
            for entry in &mut self.entries {
                let value = if entry.code > 0.0 {
                    (entry.base + step * pull * entry.beta).max(0.0)
                } else {
                    0.0
                };
                dropped |= (entry.code > 0.0) & (value == 0.0);
                entry.code = value;
                rebuilt += value * entry.beta;
            }
            if !dropped {
                return rebuilt.max(1e-300);
            }
        }
    }

    /// Sets `word_code` to the whole code of one word.
    pub(crate) fn word_code(
        &mut self,
        word: Row<'_>,
        count: f64,
        code: &[f64],
        word_code: &mut [f64],
    ) {
        self.solve(word, count, code);
        word_code.iter_mut().zip(code).for_each(|(value, &code)| *value = self.resting(code));
        self.entries.iter().for_each(|entry| word_code[entry.topic] = entry.code);
    }

    /// Alternates between a document's word codes and its own code.
    pub(crate) fn encode(
        &mut self,
        x: impl Iterator<Item = (usize, f64)> + Clone,
        by_word: &Matrix,
        code: &mut [f64],
        steps: usize,
    ) {
        let words = x.clone().count().max(1) as f64;
        let mut excess = vec![0.0; code.len()];
        for _ in 0..steps {
            for (word, count) in x.clone() {
                self.solve(by_word.row(word), count, code);
                self.entries.iter().for_each(|entry| {
                    excess[entry.topic] += entry.code - self.resting(code[entry.topic])
                });
            }
            for (code, excess) in code.iter_mut().zip(&mut excess) {
                *code = (self.resting(*code)
                    + (std::mem::take(excess) - self.settings.code_penalty * self.step()) / words)
                    .max(0.0);
            }
        }
    }
}

/// What the documents say about one word in one topic.
#[derive(Clone, Copy)]
struct Evidence {
    word: usize,
    /// The word's tokens that the topic accounts for.
    tokens: f64,
    /// The sum of its codes in the topic.
    codes: f64,
}

impl Stc {
    /// Starts from a topics × words dictionary whose rows sum to 1.
    pub(crate) fn new(settings: &Bstc, dictionary: &Matrix, documents: usize) -> Self {
        Self {
            settings: *settings,
            codes: Matrix::zeros(documents, dictionary.height()),
            by_word: dictionary.transpose(),
            steps: FIRST_STEPS,
        }
    }

    /// One word's evidence for each topic, and its part of the objective beyond resting codes.
    fn weigh(&self, word: usize, holders: Row<'_>) -> (Vec<(usize, Evidence)>, f64) {
        let (row, mut coder, mut code) =
            (self.by_word.row(word), Coder::new(&self.settings), vec![0.0; self.codes.width()]);
        let mut evidence: Vec<_> = row
            .iter()
            .map(|(topic, _)| (topic, Evidence { word, tokens: 0.0, codes: 0.0 }))
            .collect();
        let mut objective = 0.0;
        for (document, count) in holders.iter() {
            self.codes.row(document).copy_to(&mut code);
            let rebuilt = coder.solve(row, count, &code);
            objective += rebuilt - count * rebuilt.ln();
            for (entry, (_, evidence)) in coder.entries.iter().zip(&mut evidence) {
                let own = code[entry.topic];
                objective +=
                    coder.penalty(entry.code, own) - coder.penalty(coder.resting(own), own);
                evidence.tokens += count * entry.code * entry.beta / rebuilt;
                evidence.codes += entry.code;
            }
        }
        evidence.retain(|(_, evidence)| evidence.tokens > 0.0);
        (evidence, objective)
    }
}

impl Solver for Stc {
    fn step(&mut self, data: &Data) -> f64 {
        let (x, topics, steps) = (
            &data.by_document,
            self.codes.width(),
            std::mem::replace(&mut self.steps, LATER_STEPS),
        );
        let (codes, resting) = Matrix::build(
            x.height(),
            topics,
            || 0.0,
            |objective, document, code| {
                let (mut coder, words) = (Coder::new(&self.settings), x.row(document).iter());
                self.codes.row(document).add_to(code, 1.0);
                coder.encode(words.clone(), &self.by_word, code, steps);
                let count = words.count() as f64;
                let cost = |&value: &f64| {
                    self.settings.code_penalty * value
                        + count * coder.penalty(coder.resting(value), value)
                };
                *objective += code.iter().map(cost).sum::<f64>();
            },
        );
        self.codes = codes;

        let words: Vec<_> = (0..x.width())
            .into_par_iter()
            .with_max_len(64)
            .map(|word| self.weigh(word, data.by_word.row(word)))
            .collect();
        let objective = resting.iter().sum::<f64>() + words.iter().map(|word| word.1).sum::<f64>();
        let mut evidence = vec![Vec::new(); topics];
        words
            .into_iter()
            .flat_map(|word| word.0)
            .for_each(|(topic, entry)| evidence[topic].push(entry));
        let old = self.by_word.transpose();
        let topic = |topic: usize| match &evidence[topic][..] {
            [] => old.row(topic).iter().collect(),
            evidence => best_topic(evidence),
        };
        self.by_word =
            Matrix::from_entries(topics, x.width(), |index| topic(index).into_iter()).transpose();
        objective
    }

    fn codes(&self) -> &Matrix {
        &self.codes
    }

    fn by_word(&self) -> Matrix {
        self.by_word.clone()
    }

    fn scales(&self) -> Vec<f64> {
        Vec::new()
    }
}

/// `β = tokens / (codes + ν)`, with the least multiplier ν that keeps the sum within 1.
fn best_topic(evidence: &[Evidence]) -> Vec<(usize, f64)> {
    let mut multiplier = evidence.iter().map(|word| word.tokens - word.codes).fold(0.0, f64::max);
    // Newton's method on the sum's inverse approaches from one side, in a handful of steps.
    for _ in 0..100 {
        let sum: f64 = evidence.iter().map(|word| word.tokens / (word.codes + multiplier)).sum();
        if sum <= 1.0 + 1e-12 {
            break;
        }
        multiplier += sum * (sum - 1.0)
            / evidence
                .iter()
                .map(|word| word.tokens / (word.codes + multiplier).powi(2))
                .sum::<f64>();
    }
    let entries = evidence.iter().map(|word| (word.word, word.tokens / (word.codes + multiplier)));
    entries.filter(|&(_, beta)| beta >= 1e-12).collect()
}

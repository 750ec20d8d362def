//! Sparse topical coding by exact coordinate descent. Word codes are recomputed, never stored.

use rayon::prelude::*;

use super::{Data, Solver};
use crate::Bstc;
use crate::matrix::{Matrix, Row};

/// Updates of a code at its first sight of a dictionary, at later ones, and for a new document.
const FIRST_STEPS: usize = 10;
const LATER_STEPS: usize = 2;
pub(crate) const ENCODING_STEPS: usize = 15;
/// A rebuilt count is at least this, so that its logarithm is finite.
const LEAST_REBUILT: f64 = 1e-300;
/// A weight of the dictionary below this becomes zero.
const LEAST_WEIGHT: f64 = 1e-12;
/// The search for a topic's multiplier ends after so many steps, or once its sum is this close to 1.
const MOST_NEWTON_STEPS: usize = 100;
const SUM_TOLERANCE: f64 = 1e-12;
/// The most words that one thread takes at a time, as common ones cost far more than the rest.
const WORDS_PER_TASK: usize = 64;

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

    /// `1 / 2γ`: how far a slope of 1 moves a word's code from its document's.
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
        let step = self.step();
        let penalty = self.settings.word_penalty;
        self.entries.clear();
        self.entries.extend(word.iter().map(|(topic, beta)| Entry {
            topic,
            beta,
            base: code[topic] - step * (beta + penalty),
            // Any positive value will do: it puts the topic in play.
            code: 1.0,
        }));
        // A topic whose code reaches zero is out for good, and the pull is found again without it.
        loop {
            let pull = self.pull(step, count);
            let mut has_dropped = false;
            let mut rebuilt = 0.0;
            for entry in &mut self.entries {
                let is_in_play = entry.code > 0.0;
                entry.code =
                    if is_in_play { (entry.base + step * pull * entry.beta).max(0.0) } else { 0.0 };
                has_dropped |= is_in_play & (entry.code == 0.0);
                rebuilt += entry.code * entry.beta;
            }
            if !has_dropped {
                return rebuilt.max(LEAST_REBUILT);
            }
        }
    }

    /// The ratio `u` of `count` to what the topics in play rebuild. They rebuild `p u + q`, so it is the positive
    /// root of `p u² + q u = count`.
    #[inline(always)]
    fn pull(&self, step: f64, count: f64) -> f64 {
        let mut p = 0.0;
        let mut q = 0.0;
        for entry in &self.entries {
            let beta = if entry.code > 0.0 { entry.beta } else { 0.0 };
            p += step * beta * beta;
            q += beta * entry.base;
        }
        // Of the root's two forms, take the one that does not cancel.
        let root = (q * q + 4.0 * p * count).sqrt();
        if p == 0.0 {
            0.0
        } else if q > 0.0 {
            2.0 * count / (q + root)
        } else {
            (root - q) / (2.0 * p)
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
        for (value, &document_code) in word_code.iter_mut().zip(code) {
            *value = self.resting(document_code);
        }
        for entry in &self.entries {
            word_code[entry.topic] = entry.code;
        }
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
        let shrinkage = self.settings.code_penalty * self.step();
        // For each topic, how far the word codes lie above the resting one, in all.
        let mut excess = vec![0.0; code.len()];
        for _ in 0..steps {
            for (word, count) in x.clone() {
                self.solve(by_word.row(word), count, code);
                for entry in &self.entries {
                    excess[entry.topic] += entry.code - self.resting(code[entry.topic]);
                }
            }
            // The best code is the mean of the word codes, less its own penalty.
            for (code, excess) in code.iter_mut().zip(&mut excess) {
                let rise = (*excess - shrinkage) / words;
                *code = (self.resting(*code) + rise).max(0.0);
                *excess = 0.0;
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

impl Evidence {
    /// The word's best β in a topic with this multiplier ν.
    fn weight(&self, multiplier: f64) -> f64 {
        self.tokens / (self.codes + multiplier)
    }

    /// How fast that falls as ν grows.
    fn slope(&self, multiplier: f64) -> f64 {
        self.tokens / (self.codes + multiplier).powi(2)
    }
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

    /// Updates each document's code. Gives the objective as it would be if every word code were resting.
    fn update_codes(&mut self, x: &Matrix) -> f64 {
        let update = |(): &mut (), objective: &mut f64, document: usize, code: &mut [f64]| {
            let mut coder = Coder::new(&self.settings);
            let words = x.row(document).iter();
            self.codes.row(document).add_to(code, 1.0);
            coder.encode(words.clone(), &self.by_word, code, self.steps);

            let word_count = words.count() as f64;
            let cost = |&value: &f64| {
                let of_each_word = coder.penalty(coder.resting(value), value);
                self.settings.code_penalty * value + word_count * of_each_word
            };
            *objective += code.iter().map(cost).sum::<f64>();
        };
        let (codes, objectives) = Matrix::build(x.height(), self.codes.width(), || (), update);
        self.codes = codes;
        self.steps = LATER_STEPS;
        objectives.iter().sum()
    }

    /// The evidence for each topic, and the rest of the objective. `holders` is words × documents.
    fn gather_evidence(&self, holders: &Matrix) -> (Vec<Vec<Evidence>>, f64) {
        let words = (0..holders.height()).into_par_iter().with_max_len(WORDS_PER_TASK);
        let weighed: Vec<_> = words.map(|word| self.weigh(word, holders.row(word))).collect();
        let objective = weighed.iter().map(|(_, objective)| objective).sum();

        let mut by_topic = vec![Vec::new(); self.codes.width()];
        for (of_word, _) in weighed {
            for (topic, evidence) in of_word {
                by_topic[topic].push(evidence);
            }
        }
        (by_topic, objective)
    }

    /// Fits each topic to its `evidence`. A topic with none stays as it is.
    fn update_dictionary(&mut self, evidence: &[Vec<Evidence>]) {
        let old = self.by_word.transpose();
        let by_topic = Matrix::from_entries(old.height(), old.width(), |topic| {
            let entries = match &evidence[topic][..] {
                [] => old.row(topic).iter().collect(),
                evidence => best_topic(evidence),
            };
            entries.into_iter()
        });
        self.by_word = by_topic.transpose();
    }

    /// One word's evidence for each topic, and its part of the objective beyond resting codes.
    fn weigh(&self, word: usize, holders: Row<'_>) -> (Vec<(usize, Evidence)>, f64) {
        let row = self.by_word.row(word);
        let mut coder = Coder::new(&self.settings);
        let mut code = vec![0.0; self.codes.width()];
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
        let resting_cost = self.update_codes(&data.by_document);
        let (evidence, word_cost) = self.gather_evidence(&data.by_word);
        self.update_dictionary(&evidence);
        resting_cost + word_cost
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
    for _ in 0..MOST_NEWTON_STEPS {
        let sum: f64 = evidence.iter().map(|word| word.weight(multiplier)).sum();
        if sum <= 1.0 + SUM_TOLERANCE {
            break;
        }
        let slope: f64 = evidence.iter().map(|word| word.slope(multiplier)).sum();
        multiplier += sum * (sum - 1.0) / slope;
    }
    let entries = evidence.iter().map(|word| (word.word, word.weight(multiplier)));
    entries.filter(|&(_, beta)| beta >= LEAST_WEIGHT).collect()
}

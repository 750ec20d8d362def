//! Several steps as one.

use std::borrow::Cow;

use rayon::prelude::*;

use super::handles::strip_handles;
use super::html::strip_html;
use super::quotes::strip_quotes;
use super::{Boilerplate, Cleaned, NonAnswers, Sample, Step};

// The kinds of sign without which a step finds nothing.
const OF_MARKUP: u8 = 1;
const OF_QUOTES: u8 = 2;
const OF_HANDLES: u8 = 4;
/// The kinds of each byte.
const SIGNS: [u8; 256] = {
    let mut signs = [0; 256];
    signs[b'<' as usize] = OF_MARKUP;
    signs[b'&' as usize] = OF_MARKUP;
    signs[b':' as usize] = OF_QUOTES;
    signs[b'>' as usize] = OF_QUOTES;
    signs[b'-' as usize] = OF_QUOTES;
    signs["：".as_bytes()[0] as usize] = OF_QUOTES;
    signs[b'@' as usize] = OF_HANDLES;
    signs
};

/// Some steps, with what they need to know. The default has none.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[must_use]
pub struct Cleaner {
    /// In their order, each once.
    steps: Vec<Step>,
    boilerplate: Boilerplate,
    non_answers: NonAnswers,
    kept_handles: Vec<String>,
}

impl Cleaner {
    /// One that runs `steps`, with the built-in non-answers, greetings and sign-offs.
    pub fn new(steps: &[Step]) -> Self {
        let steps: Vec<Step> =
            Step::ALL.iter().copied().filter(|step| steps.contains(step)).collect();
        let finds_non_answers = steps.contains(&Step::NonAnswers);
        let non_answers = finds_non_answers.then(NonAnswers::built_in).unwrap_or_default();
        Self { steps, non_answers, ..Self::default() }
    }

    /// Takes these for the non-answers.
    pub fn with_non_answers(self, non_answers: NonAnswers) -> Self {
        Self { non_answers, ..self }
    }

    /// Takes this for the boilerplate.
    pub fn with_boilerplate(self, boilerplate: Boilerplate) -> Self {
        Self { boilerplate, ..self }
    }

    /// Leaves these handles in, such as `@media`. They must be [normalised](fn@crate::text::normalize).
    pub fn with_kept_handles(self, kept_handles: Vec<String>) -> Self {
        Self { kept_handles, ..self }
    }

    /// Learns the [`Boilerplate`] of `sample`, as the steps before that one leave it. Without
    /// [`Step::Boilerplate`], nothing changes.
    pub fn learn(self, sample: &Sample) -> Self {
        if !self.steps.contains(&Step::Boilerplate) {
            return self;
        }
        let earlier = &self.steps[..self.steps.partition_point(|&step| step < Step::Boilerplate)];
        let texts: Vec<(&str, u64)> = sample.texts().collect();
        let cleaned = texts.par_iter().map(|&(text, copies)| (self.run(earlier, text), copies));
        let boilerplate = Boilerplate::learn(&cleaned.collect::<Vec<_>>());
        Self { boilerplate, ..self }
    }

    /// Its steps, in the order in which they run.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// What it knows of boilerplate.
    pub fn boilerplate(&self) -> &Boilerplate {
        &self.boilerplate
    }

    /// The texts that it takes for non-answers.
    pub fn non_answers(&self) -> &NonAnswers {
        &self.non_answers
    }

    /// Runs its steps on `text`.
    pub fn clean<'a>(&self, text: &'a str) -> Cleaned<'a> {
        self.run(&self.steps, text)
    }

    fn run<'a>(&self, steps: &[Step], text: &'a str) -> Cleaned<'a> {
        let mut cleaned = Cleaned::unchanged(text);
        let signs = signs_in(text);
        for step in steps {
            // Most texts hold none of the signs that most steps look for, and one pass shows that.
            let is_as_given = matches!(cleaned.text, Cow::Borrowed(_));
            if is_as_given && needed_signs(*step).is_some_and(|needed| signs & needed == 0) {
                continue;
            }
            cleaned = cleaned.then(|text| match step {
                Step::Html => strip_html(text),
                Step::Quotes => strip_quotes(text),
                Step::Handles => strip_handles(text, &self.kept_handles),
                Step::Boilerplate => self.boilerplate.strip(text),
                Step::NonAnswers => self.non_answers.strip(text),
            });
        }
        cleaned
    }
}

fn signs_in(text: &str) -> u8 {
    text.bytes().fold(0, |signs, byte| signs | SIGNS[usize::from(byte)])
}

fn needed_signs(step: Step) -> Option<u8> {
    match step {
        Step::Html => Some(OF_MARKUP),
        Step::Quotes => Some(OF_QUOTES),
        Step::Handles => Some(OF_HANDLES),
        Step::Boilerplate | Step::NonAnswers => None,
    }
}

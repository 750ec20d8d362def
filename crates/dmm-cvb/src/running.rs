//! Counts that change a little at a time.

use tersely_numerics::{Posterior, Rows, add_scaled};

use crate::counts::Counts;
use crate::{Bag, WordId};

/// Below this, the scale is multiplied into the counts, lest they overflow.
const LEAST_SCALE: f64 = 1e-6;

/// [`Counts`] that can fade and grow at a cost that does not depend on the vocabulary.
#[derive(Debug, Clone)]
pub(crate) struct Running {
    /// The word counts divided by `scale`. There may be spare rows.
    words: Rows,
    scale: f64,
    vocabulary_size: usize,
    tokens: Vec<f64>,
    sizes: Vec<f64>,
}

impl Running {
    pub(crate) fn new(counts: Counts) -> Self {
        let widen = |totals: Vec<f32>| totals.into_iter().map(f64::from).collect();
        let Counts { words, tokens, sizes, vocabulary_size } = counts;
        Self { words, scale: 1.0, vocabulary_size, tokens: widen(tokens), sizes: widen(sizes) }
    }

    pub(crate) fn topic_count(&self) -> usize {
        self.words.width()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.tokens.iter().all(|&tokens| tokens == 0.0)
    }

    /// Multiplies every count by `factor`.
    pub(crate) fn fade(&mut self, factor: f64) {
        self.scale *= factor;
        self.tokens.iter_mut().chain(&mut self.sizes).for_each(|total| *total *= factor);
        if self.scale < LEAST_SCALE {
            let scale = std::mem::replace(&mut self.scale, 1.0);
            self.words.update(
                || (),
                |(), _, row| row.iter_mut().for_each(|count| *count = scaled(*count, scale)),
            );
        }
    }

    /// Makes room for `size` words.
    pub(crate) fn grow(&mut self, size: usize) {
        self.vocabulary_size = self.vocabulary_size.max(size);
        if size > self.words.count() {
            let mut words = Rows::zeros(size.max(self.words.count() * 3 / 2), self.topic_count());
            (0..self.words.count())
                .for_each(|word| words.row_mut(word).copy_from_slice(self.words.row(word)));
            self.words = words;
        }
    }

    /// Adds `bag` with the given share in each topic, `weight` times. A negative weight removes it.
    #[inline]
    pub(crate) fn add(
        &mut self,
        bag: Bag<'_>,
        shares: impl Iterator<Item = (usize, f32)>,
        weight: f64,
    ) {
        let length = bag.token_count() as f64;
        for (topic, share) in shares {
            let share = weight * f64::from(share);
            self.sizes[topic] += share;
            self.tokens[topic] += share * length;
            let share = (share / self.scale) as f32;
            for (word, count) in bag.iter() {
                let cell = &mut self.words.row_mut(word as usize)[topic];
                *cell = (*cell + share * count as f32).max(0.0);
            }
        }
    }

    /// Adds `bag` with all of a padded `gamma`, `weight` times.
    pub(crate) fn add_whole(&mut self, bag: Bag<'_>, gamma: &[f32], weight: f64) {
        let length = bag.token_count() as f64;
        for ((size, tokens), &share) in self.sizes.iter_mut().zip(&mut self.tokens).zip(gamma) {
            let share = weight * f64::from(share);
            *size += share;
            *tokens += share * length;
        }
        let weight = (weight / self.scale) as f32;
        for (word, count) in bag.iter() {
            add_scaled(self.words.row_mut(word as usize), weight * count as f32, gamma);
        }
    }

    /// The padded `N_k` and `M_k`.
    pub(crate) fn totals(&self) -> (Vec<f32>, Vec<f32>) {
        let narrow = |totals: &[f64]| totals.iter().map(|total| total.max(0.0) as f32).collect();
        (narrow(&self.tokens), narrow(&self.sizes))
    }

    pub(crate) fn posterior<'a>(&'a self, tokens: &'a [f32], beta: f64) -> Posterior<'a> {
        Posterior::new(&self.words, tokens, beta as f32, self.vocabulary_size)
            .scaled(self.scale as f32)
    }

    /// The counts of `words` alone, with the totals of all.
    pub(crate) fn select(&self, words: &[WordId]) -> Counts {
        let mut rows = Rows::zeros(words.len(), self.topic_count());
        rows.update(
            || (),
            |(), index, row| {
                let own = self.words.row(words[index] as usize);
                row.iter_mut().zip(own).for_each(|(count, &own)| *count = scaled(own, self.scale));
            },
        );
        let (tokens, sizes) = self.totals();
        Counts { words: rows, tokens, sizes, vocabulary_size: self.vocabulary_size }
    }

    pub(crate) fn to_counts(&self) -> Counts {
        let mut counts = self.select(&(0..self.vocabulary_size as WordId).collect::<Vec<_>>());
        counts.tokens = crate::counts::column_sums(&counts.words);
        counts
    }
}

/// Counts that have faded to nothing become zero, not denormal.
fn scaled(count: f32, scale: f64) -> f32 {
    let count = f64::from(count) * scale;
    if count < 1e-12 { 0.0 } else { count as f32 }
}

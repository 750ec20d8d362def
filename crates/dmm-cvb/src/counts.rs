//! Expected counts (Eq 13 to 15).

use rayon::prelude::*;
use tersely_numerics::{Posterior, Rows, add_scaled};

use crate::solver::ahead;
use crate::{Bag, Corpus, Documents, WordId};

/// All that the model knows about the corpus. Vectors over topics are padded like rows.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Counts {
    /// `N_kv`, with a row for each word, so that a word's topics fill SIMD lanes.
    pub(crate) words: Rows,
    /// `N_k`, the tokens in each topic.
    pub(crate) tokens: Vec<f32>,
    /// `M_k`, the documents in each topic.
    pub(crate) sizes: Vec<f32>,
    /// V. While a batch of a stream is fitted, `words` holds only the words of that batch.
    pub(crate) vocabulary_size: usize,
}

impl Counts {
    pub(crate) fn zeros(vocabulary_size: usize, topics: usize) -> Self {
        let words = Rows::zeros(vocabulary_size, topics);
        Self {
            tokens: vec![0.0; words.stride()],
            sizes: vec![0.0; words.stride()],
            words,
            vocabulary_size,
        }
    }

    /// The counts of the documents that have a label, which is below `topics`.
    pub(crate) fn of_labels(
        documents: &dyn Documents,
        labels: &[Option<usize>],
        topics: usize,
    ) -> Self {
        let mut counts = Self::zeros(documents.vocabulary_size(), topics);
        for (id, label) in (0..).zip(labels) {
            if let Some(topic) = *label {
                counts.add(documents.document(id), topic, 1.0);
            }
        }
        counts
    }

    /// Adds a document to a topic so many `times`. A negative number takes it out, as far as it is there.
    pub(crate) fn add(&mut self, bag: Bag<'_>, topic: usize, times: f32) {
        for (word, count) in bag.iter() {
            let held = &mut self.words.row_mut(word as usize)[topic];
            let change = (times * count as f32).max(-*held);
            *held += change;
            self.tokens[topic] += change;
        }
        self.sizes[topic] = (self.sizes[topic] + times).max(0.0);
    }

    pub(crate) fn topic_count(&self) -> usize {
        self.words.width()
    }

    /// Recomputes everything from `gamma`, on top of any `earlier` counts.
    ///
    /// Going word by word through the transposed corpus needs
    /// neither locks nor a copy per thread.
    pub(crate) fn recount(&mut self, postings: &Corpus, gamma: &Rows, earlier: Option<&Self>) {
        self.words.update(
            || (),
            |(), word, row| {
                gamma.prefetch(postings.document(ahead(word, postings.document_count())).words);
                let holders = postings.document(word as WordId);
                gamma.weighted_sum(holders.words, holders.counts, row);
            },
        );
        self.tokens = column_sums(&self.words);
        self.sizes = column_sums(gamma);
        if let Some(earlier) = earlier {
            self.words.update(|| (), |(), word, row| add_scaled(row, 1.0, earlier.words.row(word)));
            add_scaled(&mut self.tokens, 1.0, &earlier.tokens);
            add_scaled(&mut self.sizes, 1.0, &earlier.sizes);
            self.vocabulary_size = earlier.vocabulary_size;
        }
    }

    pub(crate) fn posterior(&self, beta: f64) -> Posterior<'_> {
        Posterior::new(&self.words, &self.tokens, beta as f32, self.vocabulary_size)
    }
}

/// Short runs are summed in `f32` and the runs in `f64`, in a fixed order.
pub(crate) fn column_sums(rows: &Rows) -> Vec<f32> {
    const RUN: usize = 256;
    let sum_run = |start: usize| {
        let mut sum = vec![0.0; rows.stride()];
        (start..rows.count().min(start + RUN))
            .for_each(|id| add_scaled(&mut sum, 1.0, rows.row(id)));
        sum
    };
    let runs: Vec<Vec<f32>> = (0..rows.count()).into_par_iter().step_by(RUN).map(sum_run).collect();
    let total = |column: usize| runs.iter().map(|run| f64::from(run[column])).sum::<f64>() as f32;
    (0..rows.stride()).map(total).collect()
}

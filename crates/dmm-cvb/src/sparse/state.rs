//! The live topics of every document, and the counts that they give.

use rayon::prelude::*;
use tersely_numerics::{add_scaled, vectorized};

use super::mixer::{Live, Mixer};
use super::passes::{RUN, update};
use super::shortlist::Chooser;
use crate::counts::{Counts, column_sums};
use crate::embeddings::Centroids;
use crate::params::Priors;
use crate::solver::Solver;
use crate::{Dmm, DocId, Documents, Fit, Model, Report, WordId};

pub(super) struct State<'a> {
    solver: &'a Solver<'a>,
    priors: Priors,
    earlier: Option<&'a Counts>,
    pub(super) gamma: Vec<Live>,
    counts: Counts,
    centroids: Option<Centroids>,
    /// The topics that hold most of each word.
    of_words: Vec<Live>,
}

impl<'a> State<'a> {
    /// Each document is all in its topic of `start`.
    pub(super) fn new(
        solver: &'a Solver<'a>,
        dmm: &Dmm,
        start: &[usize],
        earlier: Option<&'a Counts>,
    ) -> Self {
        let words = solver.documents.vocabulary_size();
        let mut state = Self {
            solver,
            priors: dmm.priors,
            earlier,
            gamma: start.iter().copied().map(Live::all_in).collect(),
            counts: earlier.cloned().unwrap_or_else(|| Counts::zeros(words, dmm.topics)),
            centroids: None,
            of_words: vec![Live::all_in(0); words],
        };
        state.recount();
        state
    }

    pub(super) fn into_fit(self, report: Report) -> Fit {
        let Self { gamma, mut counts, priors, centroids, .. } = self;
        // A model rebuilt from its entries must have the same bits.
        counts.tokens = column_sums(&counts.words);
        Fit::sparse(Model { counts, priors, centroids }, gamma, report)
    }

    /// Eq 8 for every document that is not resting, all from the same counts.
    pub(super) fn cvb0(&self, chosen: &mut [Live], is_resting: impl Fn(usize) -> bool + Sync) {
        let documents = self.solver.documents;
        let chooser = || Chooser {
            counts: &self.counts,
            priors: self.priors,
            of_words: &self.of_words,
            posterior: self.counts.posterior(self.priors.beta),
            pull: self
                .centroids
                .as_ref()
                .zip(self.solver.embeddings)
                .map(|(own, all)| own.pull(all)),
            mixer: Mixer::new(self.counts.topic_count()),
        };
        update(
            chosen,
            chooser,
            #[inline(always)]
            |chooser, id, live| {
                if !is_resting(id) {
                    *live = chooser.choose(id, documents.document(id as DocId), &self.gamma[id]);
                }
            },
        );
    }

    /// Eq 13 to 15, word by word.
    pub(super) fn recount(&mut self) {
        let Self { solver, earlier, gamma, counts, of_words, .. } = self;
        let topics = counts.topic_count();
        let runs = counts.words.update(
            || (Mixer::new(topics), Vec::new()),
            |(mixer, found), word, row| {
                let holders = solver.postings.document(word as WordId);
                if holders.is_empty() {
                    return;
                }
                match *earlier {
                    Some(earlier) => row.copy_from_slice(earlier.words.row(word)),
                    None => row.fill(0.0),
                }
                for (id, count) in holders.iter() {
                    mixer.add(&gamma[id as usize], count);
                }
                mixer.sums().for_each(|(topic, sum)| row[topic] += sum);
                found.push((
                    word,
                    vectorized(
                        #[inline(always)]
                        || mixer.take(),
                    ),
                ));
            },
        );
        for (word, live) in runs.into_iter().flat_map(|(_, found)| found) {
            of_words[word] = live;
        }

        (counts.tokens, counts.sizes) = totals(solver.documents, gamma, counts.words.stride());
        if let Some(earlier) = earlier {
            add_scaled(&mut counts.tokens, 1.0, &earlier.tokens);
            add_scaled(&mut counts.sizes, 1.0, &earlier.sizes);
        }
        self.centroids = solver
            .embeddings
            .map(|all| all.centroids_by(topics, gamma.len(), |id| gamma[id].iter(), None));
    }
}

/// The tokens and the documents in each topic. Sums of shares are exact in `f64`, so their order does not matter.
fn totals(documents: &dyn Documents, gamma: &[Live], stride: usize) -> (Vec<f32>, Vec<f32>) {
    let add = |mut sums: Vec<[f64; 2]>, (id, live): (usize, &Live)| {
        let tokens = documents.document(id as DocId).token_count() as f64;
        for (topic, share) in live.iter() {
            sums[topic][0] += f64::from(share) * tokens;
            sums[topic][1] += f64::from(share);
        }
        sums
    };
    let rows = gamma.par_iter().enumerate().with_min_len(RUN);
    let parts: Vec<Vec<[f64; 2]>> = rows.fold(|| vec![[0.0; 2]; stride], add).collect();
    let total =
        |topic: usize, kind: usize| parts.iter().map(|sums| sums[topic][kind]).sum::<f64>() as f32;
    (0..stride).map(|topic| (total(topic, 0), total(topic, 1))).unzip()
}

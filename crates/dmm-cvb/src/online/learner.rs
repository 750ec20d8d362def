//! The work of one batch.

use foldhash::HashMap;
use rayon::prelude::*;
use tersely_numerics::{Rows, add_scaled};

use super::{Online, Schedule};
use crate::counts::Counts;
use crate::running::Running;
use crate::{DocId, Documents, Error, GraphError, Model, Neighbors, Smoothing};

/// What is kept of each document's γ: 16 bytes.
pub(super) type Shares = crate::shares::Shares<4>;

pub(super) struct Learner<'a> {
    online: Online,
    documents: &'a dyn Documents,
    shares: Vec<Shares>,
    counts: Running,
    pub(super) batches: usize,
}

/// The documents that a batch updates, with their rows in its γ.
#[derive(Default)]
struct Active {
    ids: Vec<DocId>,
    rows: HashMap<DocId, usize>,
}

impl Active {
    fn insert(&mut self, id: DocId) {
        self.rows.entry(id).or_insert_with(|| {
            self.ids.push(id);
            self.ids.len() - 1
        });
    }
}

impl<'a> Learner<'a> {
    pub(super) fn new(online: Online, documents: &'a dyn Documents, shares: Vec<Shares>) -> Self {
        let mut counts = Running::new(Counts::zeros(documents.vocabulary_size(), online.topics));
        let weight = rate(online.schedule, 1).unwrap_or(1.0);
        (0..)
            .zip(&shares)
            .for_each(|(id, shares)| counts.add(documents.document(id), shares.iter(), weight));
        Self { online, documents, shares, counts, batches: 0 }
    }

    pub(super) fn into_model(self) -> Model {
        drop(self.shares);
        Model::new(self.counts.to_counts(), self.online.priors)
    }

    /// Lines 10 to 14 of Algorithm 4. Gives the mean share of a document that moved.
    pub(super) fn learn(
        &mut self,
        batch: &[DocId],
        graph: Option<(&dyn Neighbors, Smoothing)>,
    ) -> Result<f64, Error> {
        let mut active = Active::default();
        batch.iter().for_each(|&id| active.insert(id));
        if let Some((graph, _)) = graph {
            check_lists(graph, batch)?;
            if self.online.update_neighbors {
                batch.iter().flat_map(|&id| graph.neighbors(id)).for_each(|&id| active.insert(id));
                check_lists(graph, &active.ids[batch.len()..])?;
            }
        }
        let mut gamma = self.cvb0(&active.ids);
        if let Some((graph, smoothing)) = graph {
            for _ in 0..smoothing.steps {
                gamma = self.smooth(&active, &gamma, graph, smoothing.rho as f32);
            }
        }
        Ok(self.recount(&active.ids, &gamma))
    }

    /// Eq 8. An average holds no document's own share in any exact sense, so none is taken out.
    fn cvb0(&self, ids: &[DocId]) -> Rows {
        let Online { topics, priors, schedule, .. } = self.online;
        let (tokens, sizes) = self.counts.totals();
        let mut gamma = Rows::zeros(ids.len(), topics);
        let scratch = || (self.counts.posterior(&tokens, priors.beta), vec![0.0; tokens.len()]);
        gamma.update(scratch, |(posterior, own), row, gamma| {
            own.fill(0.0);
            if schedule == Schedule::Replace {
                self.shares[ids[row] as usize].add_to(own, 1.0);
            }
            let bag = self.documents.document(ids[row]);
            priors
                .weigh(sizes.iter().zip(&*own).map(|(size, own)| size - own), &mut gamma[..topics]);
            posterior.leave_one_out(bag.words, bag.counts, own, gamma);
        });
        gamma
    }

    /// Eq 9, in which neighbours outside the batch hold still.
    fn smooth(&self, active: &Active, gamma: &Rows, graph: &dyn Neighbors, rho: f32) -> Rows {
        let mut smoothed = Rows::zeros(gamma.count(), gamma.width());
        smoothed.update(Vec::new, |stored, row, smoothed| {
            let neighbors = graph.neighbors(active.ids[row]);
            add_scaled(
                smoothed,
                if neighbors.is_empty() { 1.0 } else { 1.0 - rho },
                gamma.row(row),
            );
            // Fetched together, so that their cache misses overlap.
            stored.clear();
            stored.extend(neighbors.iter().map(|&id| self.shares[id as usize]));
            let share = rho / neighbors.len() as f32;
            for (id, stored) in neighbors.iter().zip(&*stored) {
                match active.rows.get(id) {
                    Some(&other) => add_scaled(smoothed, share, gamma.row(other)),
                    None => stored.add_to(smoothed, share),
                }
            }
        });
        smoothed
    }

    /// Eq 16 to 18, or the swap of old shares for new. Gives the mean share of a document that moved.
    fn recount(&mut self, ids: &[DocId], gamma: &Rows) -> f64 {
        let shares: Vec<Shares> =
            (0..gamma.count()).into_par_iter().map(|row| Shares::of(gamma.row(row))).collect();
        self.batches += 1;
        let rate = rate(self.online.schedule, self.batches);
        self.counts.fade(1.0 - rate.unwrap_or(0.0));
        let batches_in_corpus = self.shares.len() as f64 / ids.len() as f64;

        let mut moved = 0.0;
        for (row, (&id, new)) in ids.iter().zip(shares).enumerate() {
            let bag = self.documents.document(id);
            let old = std::mem::replace(&mut self.shares[id as usize], new);
            moved += f64::from(new.moved_from(old));
            if let Some(rate) = rate {
                self.counts.add_whole(bag, gamma.row(row), rate * batches_in_corpus);
            } else if new != old {
                // Only what is kept can be taken out again.
                self.counts.add(bag, new.iter(), 1.0);
                self.counts.add(bag, old.iter(), -1.0);
            }
        }
        moved / ids.len() as f64
    }
}

fn rate(schedule: Schedule, batch: usize) -> Option<f64> {
    match schedule {
        Schedule::Replace => None,
        Schedule::Average { offset, exponent } => Some((offset + batch as f64).powf(-exponent)),
    }
}

/// A growing graph changes with every visit, so its lists are checked as they are used.
fn check_lists(graph: &dyn Neighbors, ids: &[DocId]) -> Result<(), GraphError> {
    ids.iter().try_for_each(|&id| docgraph::validate_node(graph, id))
}

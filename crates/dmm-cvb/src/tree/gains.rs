//! What the likelihood gains when two groups of documents join.

use libm::lgamma;
use rayon::prelude::*;

use crate::{DocId, Documents, WordId};

/// Counts below this have their logarithms worked out once.
const TABULATED: u32 = 4096;

/// The counts of each word in each group.
pub(super) struct GroupCounts {
    beta: f64,
    total_beta: f64,
    /// `ln Γ(β + n) − ln Γ(β)` for small `n`.
    rising: Vec<f64>,
    /// For each word, the groups that hold it, with its count.
    holders: Vec<Vec<(usize, u64)>>,
    words: Vec<Vec<WordId>>,
    tokens: Vec<f64>,
    /// `ln Γ(Vβ + tokens)` of each group.
    totals: Vec<f64>,
    /// For each pair of groups, what they gain by the words that they share.
    shared: Vec<Vec<f64>>,
}

impl GroupCounts {
    pub(super) fn new(
        documents: &dyn Documents,
        groups: &[usize],
        count: usize,
        beta: f64,
    ) -> Self {
        let mut holders = vec![Vec::<(usize, u64)>::new(); documents.vocabulary_size()];
        let (mut words, mut tokens) = (vec![Vec::new(); count], vec![0.0; count]);
        // Group by group, a word's entry is either its last or a new one.
        let mut ids: Vec<usize> = (0..groups.len()).collect();
        ids.sort_by_key(|&id| groups[id]);
        for (group, bag) in ids.into_iter().map(|id| (groups[id], documents.document(id as DocId)))
        {
            tokens[group] += bag.token_count() as f64;
            for (word, count) in bag.iter() {
                match holders[word as usize].last_mut().filter(|last| last.0 == group) {
                    Some(last) => last.1 += u64::from(count),
                    None => {
                        holders[word as usize].push((group, count.into()));
                        words[group].push(word);
                    }
                }
            }
        }
        let total_beta = beta * documents.vocabulary_size().max(1) as f64;
        let mut counts = Self {
            beta,
            total_beta,
            rising: (0..TABULATED).map(|n| lgamma(beta + f64::from(n)) - lgamma(beta)).collect(),
            holders,
            words,
            totals: tokens.iter().map(|tokens| lgamma(total_beta + tokens)).collect(),
            tokens,
            shared: Vec::new(),
        };
        counts.shared =
            (0..count).into_par_iter().map(|group| counts.shared_gains(group)).collect();
        for (earlier, later) in
            (0..count).flat_map(|later| (0..later).map(move |earlier| (earlier, later)))
        {
            counts.shared[earlier][later] = counts.shared[later][earlier];
        }
        counts
    }

    #[inline]
    fn rising(&self, count: u64) -> f64 {
        self.rising
            .get(count as usize)
            .copied()
            .unwrap_or_else(|| lgamma(self.beta + count as f64) - lgamma(self.beta))
    }

    /// What `group` gains with each earlier one by the words that they share. The holders must still be in order.
    fn shared_gains(&self, group: usize) -> Vec<f64> {
        let mut gains = vec![0.0; self.tokens.len()];
        for holders in self.words[group].iter().map(|&word| &self.holders[word as usize]) {
            let own = count_in(holders, group);
            let alone = self.rising(own);
            for &(other, count) in holders.iter().take_while(|holder| holder.0 < group) {
                gains[other] += self.rising(own + count) - alone - self.rising(count);
            }
        }
        gains
    }

    /// The change in likelihood from joining `group` with each of the `others`.
    pub(super) fn gains(&self, group: usize, others: &[usize]) -> impl Iterator<Item = f64> {
        let total = |tokens: f64| lgamma(self.total_beta + tokens);
        let (own, alone) = (self.tokens[group], self.totals[group] - total(0.0));
        others.iter().map(move |&other| {
            let tokens = self.tokens[other];
            alone + self.totals[other] - total(own + tokens) + self.shared[group][other]
        })
    }

    pub(super) fn join(&mut self, kept: usize, gone: usize) {
        self.join_shared_gains(kept, gone);
        self.tokens[kept] += std::mem::take(&mut self.tokens[gone]);
        self.totals[kept] = lgamma(self.total_beta + self.tokens[kept]);
        for word in std::mem::take(&mut self.words[gone]) {
            let holders = &mut self.holders[word as usize];
            let count: u64 =
                holders.extract_if(.., |holder| holder.0 == gone).map(|holder| holder.1).sum();
            match holders.iter_mut().find(|holder| holder.0 == kept) {
                Some(holder) => holder.1 += count,
                None => {
                    holders.push((kept, count));
                    self.words[kept].push(word);
                }
            }
        }
    }

    /// The shared gains of two groups together are those of the larger, but for the words of the smaller.
    fn join_shared_gains(&mut self, kept: usize, gone: usize) {
        let is_kept_larger = self.words[kept].len() >= self.words[gone].len();
        let (larger, smaller) = if is_kept_larger { (kept, gone) } else { (gone, kept) };
        let mut gains = self.shared[larger].clone();
        for holders in self.words[smaller].iter().map(|&word| &self.holders[word as usize]) {
            let before = count_in(holders, larger);
            let after = before + count_in(holders, smaller);
            let alone = self.rising(after) - self.rising(before);
            for &(other, count) in holders {
                gains[other] += self.rising(after + count) - self.rising(before + count) - alone;
            }
        }
        for (row, &gain) in self.shared.iter_mut().zip(&gains) {
            row[kept] = gain;
        }
        self.shared[kept] = gains;
    }
}

fn count_in(holders: &[(usize, u64)], group: usize) -> u64 {
    holders.iter().find(|holder| holder.0 == group).map_or(0, |holder| holder.1)
}

#[cfg(test)]
#[test]
fn a_gain_is_the_change_in_likelihood() {
    let corpus = crate::Corpus::from_dense(ndarray::array![[1, 0], [1, 0]].view()).unwrap();
    let gain = GroupCounts::new(&corpus, &[0, 1], 2, 0.1).gains(1, &[0]).sum::<f64>();
    // Beside the first token, the second has the chance 1.1 / 1.2. Alone it had a half.
    assert!((gain - (1.1_f64 / 1.2 / 0.5).ln()).abs() < 1e-12);
}

//! Joining groups of documents, cheapest pair first.

use libm::lgamma;

use crate::{DocId, Documents, WordId};

/// The order in which groups join, each step losing the least collapsed likelihood.
#[derive(Debug, Clone)]
pub(super) struct Merges {
    /// Each step puts the second group into the first, which is the lower.
    steps: Vec<(usize, usize)>,
    /// Whether each group has documents, or is to be kept anyway.
    present: Vec<bool>,
}

struct Table {
    beta: f64,
    total_beta: f64,
    /// `ln Γ(β + n) − ln Γ(β)` for small `n`.
    rising: Vec<f64>,
    /// For each word, the groups that hold it, with its count.
    holders: Vec<Vec<(usize, u64)>>,
    words: Vec<Vec<WordId>>,
    tokens: Vec<f64>,
}

impl Merges {
    /// Joins the `count` groups of `groups` until `fewest` are left. Two of the first `apart` never join.
    pub(super) fn new(
        documents: &dyn Documents,
        groups: &[usize],
        count: usize,
        fewest: usize,
        apart: usize,
        beta: f64,
    ) -> Self {
        let mut present: Vec<bool> = (0..count).map(|group| group < apart).collect();
        groups.iter().for_each(|&group| present[group] = true);
        let mut live: Vec<usize> = (0..count).filter(|&group| present[group]).collect();
        let mut steps = Vec::new();
        if live.len() <= fewest {
            return Self { steps, present };
        }
        let mut table = Table::new(documents, groups, count, beta);
        let mut gains: Vec<Vec<f64>> = (0..count).map(|group| table.gains(group)).collect();
        while live.len() > fewest {
            let pairs = live
                .iter()
                .enumerate()
                .filter(|&(_, &b)| b >= apart)
                .flat_map(|(at, &b)| live[..at].iter().map(move |&a| (a, b)));
            let Some((a, b)) = pairs.max_by(|x, y| gains[x.1][x.0].total_cmp(&gains[y.1][y.0]))
            else {
                break;
            };
            table.join(a, b);
            live.retain(|&group| group != b);
            gains[a] = table.gains(a);
            live.iter().for_each(|&other| gains[other][a] = gains[a][other]);
            steps.push((a, b));
        }
        Self { steps, present }
    }

    /// The groups before any step.
    pub(super) fn group_count(&self) -> usize {
        self.present.iter().filter(|&&present| present).count()
    }

    /// For each group, its number once only `count` are left. Numbers keep their order.
    pub(super) fn numbers(&self, count: usize) -> Vec<usize> {
        let mut parents: Vec<usize> = (0..self.present.len()).collect();
        self.steps
            .iter()
            .take(self.group_count().saturating_sub(count))
            .for_each(|&(a, b)| parents[b] = a);
        let (mut numbers, mut next) = (vec![0; parents.len()], 0);
        for group in (0..parents.len()).filter(|&group| self.present[group]) {
            numbers[group] = if parents[group] == group { next } else { numbers[parents[group]] };
            next += usize::from(parents[group] == group);
        }
        numbers
    }

    /// `groups` once only `count` are left.
    pub(super) fn cut(&self, groups: &[usize], count: usize) -> Vec<usize> {
        let numbers = self.numbers(count);
        groups.iter().map(|&group| numbers[group]).collect()
    }
}

impl Table {
    fn new(documents: &dyn Documents, groups: &[usize], count: usize, beta: f64) -> Self {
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
        Self {
            beta,
            total_beta: beta * documents.vocabulary_size() as f64,
            rising: (0..4096).map(|n| lgamma(beta + f64::from(n)) - lgamma(beta)).collect(),
            holders,
            words,
            tokens,
        }
    }

    fn rising(&self, count: u64) -> f64 {
        self.rising
            .get(count as usize)
            .copied()
            .unwrap_or_else(|| lgamma(self.beta + count as f64) - lgamma(self.beta))
    }

    /// The change in likelihood from joining `group` with each other. Only shared words add to it.
    fn gains(&self, group: usize) -> Vec<f64> {
        let total = |tokens: f64| lgamma(self.total_beta + tokens);
        let (own, alone) = (self.tokens[group], total(self.tokens[group]) - total(0.0));
        let mut gains: Vec<f64> =
            self.tokens.iter().map(|&other| alone + total(other) - total(own + other)).collect();
        for holders in self.words[group].iter().map(|&word| &self.holders[word as usize]) {
            let own = holders.iter().find(|holder| holder.0 == group).map_or(0, |holder| holder.1);
            let alone = self.rising(own);
            for &(other, count) in holders {
                gains[other] += self.rising(own + count) - alone - self.rising(count);
            }
        }
        gains
    }

    fn join(&mut self, kept: usize, gone: usize) {
        self.tokens[kept] += std::mem::take(&mut self.tokens[gone]);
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
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::counts::Counts;
    use crate::params::Priors;
    use crate::{Corpus, TopicPrior};

    proptest! {
        #[test]
        fn each_step_loses_the_least_likelihood(rows in vec((vec(0..12u32, 1..6), 0..6usize), 2..30)) {
            let (mut corpus, groups) = (Corpus::new(), rows.iter().map(|row| row.1).collect::<Vec<_>>());
            rows.iter().for_each(|row| corpus.push(&mut row.0.clone()).unwrap());
            let likelihood = |groups: &[usize]| {
                let mut counts = Counts::zeros(corpus.vocabulary_size(), 6);
                let gamma = crate::solver::one_hot(groups.len(), 6, |id| groups[id]);
                counts.recount(&Corpus::transpose(&corpus).unwrap(), &gamma, None);
                crate::objective::log_likelihood(&counts, Priors { topic: TopicPrior::Uniform, beta: 0.1 })
            };
            let merges = Merges::new(&corpus, &groups, 6, 1, 0, 0.1);
            for count in 2..=merges.group_count() {
                let before = merges.cut(&groups, count);
                prop_assert_eq!(&Merges::new(&corpus, &groups, 6, count, 0, 0.1).cut(&groups, count), &before);
                let joined = |(a, b)| before.iter().map(|&group| if group == b { a } else { group }).collect::<Vec<_>>();
                let pairs = (0..count).flat_map(|b| (0..b).map(move |a| (a, b)));
                let best = pairs.map(|pair| likelihood(&joined(pair))).fold(f64::MIN, f64::max);
                prop_assert!((likelihood(&merges.cut(&groups, count - 1)) - best).abs() < 1e-6);
            }
        }
    }
}

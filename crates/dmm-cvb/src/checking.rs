//! The check that ends smoothing where a step would lower `L / D − λR` (Eq 6).
//!
//! L takes a recount and many logarithms. But a step moves little mass, which bounds what L can lose,
//! and R nearly always falls by more than that. Only otherwise is L worked out.

use std::mem::swap;

use rayon::prelude::*;
use tersely_numerics::{Rows, squared_distance, vectorized};

use crate::counts::Counts;
use crate::objective::lower_bound;
use crate::params::Priors;
use crate::{Corpus, DocId, Documents, Neighbors, Smoothing, TopicPrior};

/// Euler's constant, rounded up: `ψ(1 + x) ≥ −EULER`.
const EULER: f64 = 0.58;
/// More than rounding can add to `ρR` for each edge, where that is taken from a step.
const ROUNDING: f64 = 4e-6;
/// Rows whose terms are added up by one thread, so that the sums are the same for any number of those.
const RUN: usize = 128;
const LANES: usize = 8;

/// What Eq 6 is made of, besides γ and the counts.
pub(crate) struct Check<'a> {
    graph: &'a dyn Neighbors,
    smoothing: Smoothing,
    lambda: f64,
    nodes: Vec<Node>,
    edges: f64,
}

#[derive(Clone, Copy, Default)]
struct Node {
    tokens: f32,
    leaving: f32,
    reaching: f32,
}

/// What one step shows.
#[derive(Clone, Copy)]
struct Step {
    /// R before it.
    roughness: f64,
    /// The mass that it moves to other topics.
    moved_documents: f64,
    moved_tokens: f64,
}

impl<'a> Check<'a> {
    /// There is none if `smoothing` has no λ.
    pub(crate) fn new(
        documents: &dyn Documents,
        graph: &'a dyn Neighbors,
        smoothing: Smoothing,
    ) -> Option<Self> {
        let lambda = smoothing.lambda?;
        let mut nodes = vec![Node::default(); graph.node_count()];
        for id in 0..nodes.len() {
            let neighbors = graph.neighbors(id as DocId);
            nodes[id].tokens = documents.document(id as DocId).token_count() as f32;
            nodes[id].leaving = neighbors.len() as f32;
            neighbors.iter().for_each(|&other| nodes[other as usize].reaching += 1.0);
        }
        let edges = nodes.iter().map(|node| f64::from(node.leaving)).sum();
        Some(Self { graph, smoothing, lambda, nodes, edges })
    }

    /// Takes all the steps, if the bound shows that each passes. If it gives false, `gamma` is spoilt.
    pub(crate) fn smooth_if_sure(
        &self,
        counts: &Counts,
        priors: Priors,
        gamma: &mut Rows,
        spare: &mut Rows,
    ) -> bool {
        let mut step = self.step(gamma, spare);
        for _ in 0..self.smoothing.steps {
            swap(gamma, spare);
            // R after a step is known from the next, so one more is taken than is kept.
            let next = self.step(gamma, spare);
            let least_fall =
                step.roughness - next.roughness - ROUNDING * self.edges / self.smoothing.rho;
            let is_sure = self.lambda * least_fall * gamma.count() as f64
                > self.most_loss(counts, priors, step);
            if !is_sure {
                return false;
            }
            step = next;
        }
        true
    }

    /// Works out Eq 6 after each step, with `counts` as scratch space.
    pub(crate) fn smooth(
        &self,
        postings: &Corpus,
        counts: &mut Counts,
        earlier: Option<&Counts>,
        priors: Priors,
        gamma: &mut Rows,
        spare: &mut Rows,
    ) {
        let mut objective = |gamma: &Rows| {
            counts.recount(postings, gamma, earlier);
            let likelihood = lower_bound(counts, priors, gamma) / gamma.count() as f64;
            likelihood - self.lambda * roughness(self.graph, gamma)
        };
        let mut reached = objective(gamma);
        for _ in 0..self.smoothing.steps {
            self.smoothing.step(self.graph, gamma, spare);
            let value = objective(spare);
            if value < reached {
                return;
            }
            reached = value;
            swap(gamma, spare);
        }
    }

    /// A row moves by ρ times its gap to the mean of its neighbours. So R needs no second look at those:
    /// it is `Σ (reaching − leaving) ‖γ‖² / 2 − leaving · γ · move / ρ`.
    fn step(&self, before: &Rows, after: &mut Rows) -> Step {
        self.smoothing.step(self.graph, before, after);
        let starts = (0..before.count()).into_par_iter().step_by(RUN);
        let sum_run = |start| {
            vectorized(
                #[inline(always)]
                || self.sums(before, after, start),
            )
        };
        let runs: Vec<[[f32; LANES]; 4]> = starts.map(sum_run).collect();
        let total =
            |term: usize| runs.iter().flat_map(|sums| sums[term]).map(f64::from).sum::<f64>();
        Step {
            roughness: total(0) / 2.0 - total(1) / self.smoothing.rho,
            moved_documents: total(2) / 2.0,
            moved_tokens: total(3) / 2.0,
        }
    }

    /// The terms of a [`Step`], over the run of rows from `start`.
    #[inline(always)]
    fn sums(&self, before: &Rows, after: &Rows, start: usize) -> [[f32; LANES]; 4] {
        let [mut squares, mut products, mut documents, mut tokens] = [[0.0; LANES]; 4];
        for (id, node) in self.nodes.iter().enumerate().skip(start).take(RUN) {
            let blocks = before.row(id).as_chunks::<LANES>().0.iter();
            for (old, new) in blocks.zip(after.row(id).as_chunks::<LANES>().0) {
                for lane in 0..LANES {
                    let change = new[lane] - old[lane];
                    squares[lane] += (node.reaching - node.leaving) * old[lane] * old[lane];
                    products[lane] += node.leaving * old[lane] * change;
                    documents[lane] += change.abs();
                    tokens[lane] += node.tokens * change.abs();
                }
            }
        }
        [squares, products, documents, tokens]
    }

    /// A bound on what L loses by a `step`. Only the totals of `counts` matter, which no step changes.
    fn most_loss(&self, counts: &Counts, Priors { topic, beta }: Priors, step: Step) -> f64 {
        let total = |of_topics: &[f32]| of_topics.iter().copied().map(f64::from).sum::<f64>();
        let (tokens, documents) = (total(&counts.tokens), total(&counts.sizes));
        let (topics, words) = (counts.topic_count() as f64, counts.vocabulary_size as f64);

        let by_words = most_change(beta, topics * words, tokens, step.moved_tokens);
        let by_tokens = most_change(beta * words, topics, tokens, step.moved_tokens);
        let by_sizes = match topic {
            TopicPrior::Uniform => 0.0,
            TopicPrior::Learned(alpha) => {
                most_change(alpha, topics, documents, step.moved_documents)
            }
        };
        // Entropy is concave, so a document keeps at least `1 − ρ` of its own.
        let by_entropy = self.smoothing.rho * documents * topics.ln();
        by_words + by_tokens + by_sizes + by_entropy
    }
}

/// R of Eq 5: half the squared difference of γ, summed over the edges.
fn roughness(graph: &dyn Neighbors, gamma: &Rows) -> f64 {
    let around = |id: usize| -> f32 {
        let neighbors = graph.neighbors(id as DocId).iter();
        neighbors.map(|&other| squared_distance(gamma.row(id), gamma.row(other as usize))).sum()
    };
    let sums: Vec<f32> = (0..gamma.count()).into_par_iter().map(around).collect();
    sums.into_iter().map(f64::from).sum::<f64>() / 2.0
}

/// A bound on the change of `Σ ln Γ(prior + n)`, over so many `cells` that add up to `total`, when `moved` goes from some to others.
///
/// `ln Γ(x) = ln Γ(1 + x) − ln x`. The first part has a slope from `−EULER` to `ln(1 + x)`, and the second changes
/// most when the mass is spread evenly over empty cells.
fn most_change(prior: f64, cells: f64, total: f64, moved: f64) -> f64 {
    moved * ((prior + total).ln_1p() + EULER) + cells * (moved / (cells * prior)).ln_1p()
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use tersely_numerics::hash;

    use super::*;
    use crate::Graph;
    use crate::solver::{one_hot, random_topic};

    /// Documents in a ring, with one to three neighbours each, in five topics at random.
    fn ring(count: usize, seed: u64) -> (Corpus, Graph, Rows) {
        let mut corpus = Corpus::new();
        let word = |item: usize| (hash(seed, item as u64) % 30) as u32;
        (0..count).for_each(|id| corpus.push(&mut [word(2 * id), word(2 * id + 1)]).unwrap());
        let list = |id: usize| {
            (1..2 + id % 3).map(|step| ((id + step) % count) as u32).collect::<Vec<_>>()
        };
        let graph = Graph::from_lists((0..count).map(list)).unwrap();
        (corpus, graph, one_hot(count, 5, |id| random_topic(id, 5, !seed)))
    }

    /// Whether the bound was enough. If so, it has checked that working out Eq 6 gives the same γ.
    fn is_sure(count: usize, seed: u64, rho: f64, lambda: f64) -> bool {
        let (corpus, graph, mut fast) = ring(count, seed);
        let check =
            Check::new(&corpus, &graph, Smoothing { rho, steps: 4, lambda: Some(lambda) }).unwrap();
        let (mut plain, mut spare) = (fast.clone(), fast.clone());
        let postings = Corpus::transpose(&corpus).unwrap();
        let mut counts = Counts::zeros(corpus.vocabulary_size(), 5);
        counts.recount(&postings, &fast, None);

        let is_sure = check.smooth_if_sure(&counts, Priors::PAPER, &mut fast, &mut spare);
        check.smooth(&postings, &mut counts, None, Priors::PAPER, &mut plain, &mut spare);
        assert!(!is_sure || fast == plain);
        is_sure
    }

    #[test]
    fn the_bound_is_enough_for_the_papers_settings_but_not_without_lambda() {
        assert!(is_sure(3000, 0, 0.1, 0.1));
        assert!(!is_sure(3000, 0, 0.1, 0.0));
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(64))]

        #[test]
        fn the_bound_decides_as_equation_6_does(count in 5..400usize, seed: u64, rho in 0.0..=1.0, lambda in 0.0..=1.0) {
            is_sure(count, seed, rho, lambda);
        }

        #[test]
        fn a_step_shows_the_roughness_before_it(count in 5..400usize, seed: u64, rho in 0.01..=1.0) {
            let (corpus, graph, start) = ring(count, seed);
            let check = Check::new(&corpus, &graph, Smoothing { rho, ..Smoothing::paper() }).unwrap();
            let mut gamma = start.clone();
            check.step(&start, &mut gamma);
            let shown = check.step(&gamma, &mut start.clone()).roughness;
            prop_assert!((shown - roughness(&graph, &gamma)).abs() < ROUNDING * check.edges / rho / 2.0);
        }

        #[test]
        fn no_move_changes_more_than_the_bound(
            cells in vec((0.0..1.0f64, 0.0..1.0f64), 2..12),
            scale in -3.0..4.0f64,
            prior in -4.0..2.0f64,
        ) {
            let (total, prior) = (10f64.powf(scale), 10f64.powf(prior));
            let spread = |weights: Vec<f64>| {
                let sum: f64 = weights.iter().map(|weight| weight.powi(9)).sum();
                weights.iter().map(|weight| total * weight.powi(9) / sum).collect::<Vec<_>>()
            };
            let (before, after) = cells.iter().copied().unzip();
            let (before, after) = (spread(before), spread(after));
            let moved = before.iter().zip(&after).map(|(old, new)| (old - new).abs()).sum::<f64>() / 2.0;
            let value = |counts: &[f64]| counts.iter().map(|count| libm::lgamma(prior + count)).sum::<f64>();
            let bound = most_change(prior, cells.len() as f64, total, moved);
            prop_assert!((value(&after) - value(&before)).abs() <= bound + 1e-9);
        }
    }

    #[test]
    fn the_bounds_follow_their_formulas() {
        let expected = 2.0 * (11.5_f64.ln() + EULER) + 8.0 * 1.5_f64.ln();
        assert!((most_change(0.5, 8.0, 10.0, 2.0) - expected).abs() < 1e-12);

        let (corpus, graph, gamma) = ring(100, 0);
        let check = Check::new(&corpus, &graph, Smoothing::paper()).unwrap();
        let mut counts = Counts::zeros(30, 5);
        counts.recount(&Corpus::transpose(&corpus).unwrap(), &gamma, None);
        let step = Step { roughness: 0.0, moved_documents: 3.0, moved_tokens: 7.0 };
        let expected = most_change(0.01, 150.0, 200.0, 7.0)
            + most_change(0.3, 5.0, 200.0, 7.0)
            + most_change(0.1, 5.0, 100.0, 3.0)
            + 10.0 * 5_f64.ln();
        assert!((check.most_loss(&counts, Priors::PAPER, step) - expected).abs() < 1e-9);
    }
}

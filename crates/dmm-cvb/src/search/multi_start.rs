use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use docgraph::{modularity, spectral_clusters};
use tersely_numerics::{Rows, hash};

use super::levels::{Level, agreement};
use super::merging::Merges;
use super::seeds::Seeds;
use crate::error::require;
use crate::params::Priors;
use crate::solver::{Solver, one_hot, random_start};
use crate::trainer::OnProgress;
use crate::{
    Dmm, Documents, Embeddings, Error, Fit, Model, Neighbors, Progress, Smoothing, WordId,
};

/// Beyond this many topics, joining groups and finding eigenvectors would cost more than the fit.
const MOST_TOPICS: usize = 400;
/// A rough fit has a smaller β, under which topics separate sooner.
const ROUGH_BETA: f64 = 0.3;
const ROUGH_ITERATIONS: usize = 20;
const CONSENSUS_ITERATIONS: usize = 5;

/// LapDMM from several starts, of which the one with the highest [modularity] on the graph is kept.
///
/// | Start | How it is made |
/// |---|---|
/// | Merged, twice | A rough fit of 2.5 K topics, whose cheapest pairs then join until K are left |
/// | Consensus | The groups on which those two results agree, joined likewise |
/// | Spectral | [`spectral_clusters`] of the graph |
///
/// It costs about ten short fits, and 2.5 times the memory of one. Beyond 400 topics there is a
/// single start, a rough fit of K topics.
///
/// ```
/// use dmm_cvb::{Corpus, Dmm, Graph, MultiStart, Smoothing, TopicPrior};
///
/// let corpus = Corpus::from_dense(ndarray::array![[2, 1, 0], [1, 2, 0], [0, 0, 3], [0, 0, 2]].view())?;
/// let graph = Graph::from_lists([[1], [0], [3], [2]])?;
/// let dmm = Dmm::builder(2).prior(TopicPrior::Uniform).beta(0.1).build()?;
///
/// let fit = MultiStart::new(&corpus, &graph, Smoothing::default())?.fit(&dmm)?;
/// let labels = fit.model().predict(&corpus)?;
/// assert!(labels[0].topic == labels[1].topic && labels[0].topic != labels[2].topic);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct MultiStart<'a> {
    documents: &'a dyn Documents,
    graph: &'a dyn Neighbors,
    solver: Solver<'a>,
    seeds: Seeds,
    on_progress: OnProgress<'a>,
    progress: Progress,
}

/// A finished fit, with the label that it gives each document.
struct Candidate {
    fit: Fit,
    labels: Vec<usize>,
}

impl<'a> MultiStart<'a> {
    /// Prepares fits of `documents`, smoothed over `graph`.
    ///
    /// # Errors
    /// If the documents hold no word, or they or the graph break their contracts or differ in length.
    pub fn new(
        documents: &'a dyn Documents,
        graph: &'a dyn Neighbors,
        smoothing: Smoothing,
    ) -> Result<Self, Error> {
        Ok(Self {
            documents,
            graph,
            solver: Solver::new(documents, Some((graph, smoothing)))?,
            seeds: Seeds::default(),
            on_progress: Box::new(|_| ControlFlow::Continue(())),
            progress: Progress { done: 0, total: 0 },
        })
    }

    /// Makes the first topics those that the caller expects, each given by a few words. Documents
    /// with those words start in them, and the words' counts in them are raised.
    ///
    /// # Errors
    /// If a word is out of range.
    pub fn seed_words(self, topics: &[impl AsRef<[WordId]>]) -> Result<Self, Error> {
        Ok(Self { seeds: Seeds::new(self.documents, topics)?, ..self })
    }

    /// Fits the joint model of words and `embeddings`.
    ///
    /// # Errors
    /// If there is not one for each document.
    pub fn embeddings(self, embeddings: &'a Embeddings) -> Result<Self, Error> {
        Ok(Self { solver: self.solver.with_embeddings(Some(embeddings))?, ..self })
    }

    /// Calls `callback` on this thread after each iteration. Breaking cancels the search.
    pub fn on_progress(self, callback: impl FnMut(Progress) -> ControlFlow<()> + 'a) -> Self {
        Self { on_progress: Box::new(callback), ..self }
    }

    /// The best fit with the settings `dmm`.
    ///
    /// # Errors
    /// If there are more seeded topics than topics, or too many topics to seed, or it is cancelled.
    pub fn fit(mut self, dmm: &Dmm) -> Result<Fit, Error> {
        let (topics, documents) = (dmm.topics, self.documents.document_count());
        let can_seed =
            self.seeds.count() == 0 || (self.seeds.count()..=MOST_TOPICS).contains(&topics);
        require(can_seed, "topics", topics as f64, "from the number of seeded topics to 400")?;
        if topics > MOST_TOPICS {
            self.progress.total = ROUGH_ITERATIONS + dmm.max_iterations;
            let start = self.rough(dmm, topics, 0)?.fit.gamma;
            return Ok(self.run(dmm, start, false)?.fit);
        }
        self.progress.total = 2 * ROUGH_ITERATIONS + CONSENSUS_ITERATIONS + 4 * dmm.max_iterations;
        let fine = (topics * 5 / 2).max(topics + 20).min(documents / 2).max(topics);
        let (mut best, mut results) = (None, Vec::new());
        for round in 0..2 {
            let groups = self.rough(dmm, fine, round)?.labels;
            results.push(self.finish(dmm, &groups, fine, &mut best)?);
        }
        let start =
            one_hot(documents, 2 * topics, agreements(&results[0], &results[1], 2 * topics));
        let groups =
            self.run(&Dmm { max_iterations: CONSENSUS_ITERATIONS, ..*dmm }, start, false)?.labels;
        self.finish(dmm, &groups, 2 * topics, &mut best)?;
        self.finish(dmm, &spectral_clusters(self.graph, topics, dmm.seed)?, topics, &mut best)?;
        best.map(|(_, fit)| fit).ok_or(Error::NoWords)
    }

    /// How well each number of topics would suit, from few to many: three rough fits of as many
    /// topics as `dmm` has, at most 1,000, are joined step by step. The steps are about a tenth apart.
    ///
    /// # Errors
    /// If `dmm` has too many topics, or it is cancelled.
    pub fn levels(mut self, dmm: &Dmm) -> Result<Vec<Level>, Error> {
        require(dmm.topics <= 1000, "topics", dmm.topics as f64, "at most 1000 to compare levels")?;
        self.progress.total = 3 * ROUGH_ITERATIONS;
        let mut tree = |round| {
            let groups = self.rough(dmm, dmm.topics, round)?.labels;
            Ok::<_, Error>((
                Merges::new(self.documents, &groups, dmm.topics, 0, dmm.priors.beta),
                groups,
            ))
        };
        let trees = [tree(0)?, tree(1)?, tree(2)?];
        let finest = trees.iter().map(|(merges, _)| merges.group_count()).max().unwrap_or(1);
        let ladder = std::iter::successors(Some(1), |topics| Some(topics + 1 + topics / 10));
        let level = |topics| {
            let [a, b, c] = trees.each_ref().map(|(merges, groups)| merges.cut(groups, topics));
            let modularity = [&a, &b, &c]
                .into_iter()
                .map(|groups| modularity(self.graph, groups))
                .sum::<Result<f64, _>>()?
                / 3.0;
            Ok(Level {
                topics,
                modularity,
                agreement: (agreement(&a, &b) + agreement(&a, &c) + agreement(&b, &c)) / 3.0,
            })
        };
        ladder.take_while(|&topics| topics <= finest).map(level).collect()
    }

    fn rough(&mut self, dmm: &Dmm, topics: usize, round: u64) -> Result<Candidate, Error> {
        let priors = Priors { beta: (dmm.priors.beta * ROUGH_BETA).max(1e-9), ..dmm.priors };
        let start = random_start(self.documents.document_count(), topics, hash(dmm.seed, round));
        self.run(&Dmm { priors, max_iterations: ROUGH_ITERATIONS, ..*dmm }, start, false)
    }

    /// Joins `count` groups down to the topics asked for, fits from there, and keeps the result in
    /// `best` if it is. Gives its labels.
    fn finish(
        &mut self,
        dmm: &Dmm,
        groups: &[usize],
        count: usize,
        best: &mut Option<(f64, Fit)>,
    ) -> Result<Vec<usize>, Error> {
        let (groups, seeded) = (self.seeds.claim(self.documents, groups), self.seeds.count());
        let start = Merges::new(self.documents, &groups, count + seeded, seeded, dmm.priors.beta)
            .cut(&groups, dmm.topics);
        let Candidate { fit, labels } =
            self.run(dmm, one_hot(start.len(), dmm.topics, |id| start[id]), true)?;
        let score = modularity(self.graph, &labels)?;
        if best.as_ref().is_none_or(|(best, _)| score > *best) {
            *best = Some((score, fit));
        }
        Ok(labels)
    }

    fn run(&mut self, dmm: &Dmm, start: Rows, anchored: bool) -> Result<Candidate, Error> {
        let anchors = anchored
            .then(|| self.seeds.anchors(self.documents.vocabulary_size(), start.width()))
            .flatten()
            .map(|counts| Model::new(counts, dmm.priors));
        let Progress { done, total } = self.progress;
        let report = &mut |within: Progress| {
            (self.on_progress)(Progress { done: done + within.done, total })
        };
        let fit = self.solver.run(dmm, start, anchors.as_ref(), report)?;
        self.progress.done += dmm.max_iterations;
        let labels = fit
            .model()
            .labels(self.documents, self.solver.embeddings)
            .into_iter()
            .map(|label| label.topic)
            .collect();
        Ok(Candidate { fit, labels })
    }
}

/// Groups documents by their pair of labels. The `count` largest pairs stand; a document of another
/// goes to the largest that shares its first label.
fn agreements(first: &[usize], second: &[usize], count: usize) -> impl Fn(usize) -> usize + Sync {
    let mut sizes = BTreeMap::<(usize, usize), usize>::new();
    first.iter().zip(second).for_each(|(&a, &b)| *sizes.entry((a, b)).or_default() += 1);
    let mut largest: Vec<(usize, usize)> = sizes.keys().copied().collect();
    largest.sort_by_key(|pair| Reverse(sizes[pair]));
    largest.truncate(count);
    for (pair, group) in &mut sizes {
        let place = largest.iter().position(|kept| kept == pair);
        *group = place.or_else(|| largest.iter().position(|kept| kept.0 == pair.0)).unwrap_or(0);
    }
    move |id| sizes[&(first[id], second[id])]
}

impl std::fmt::Debug for MultiStart<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("MultiStart").field("seeds", &self.seeds).finish_non_exhaustive()
    }
}

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};

use docgraph::spectral_clusters;

use super::by_meaning::{self, are_topics_small, closest};
use super::levels::Level;
use super::seeds::Seeds;
use super::starts::{CONSENSUS_ITERATIONS, ROUGH_ITERATIONS, Starts, TRIAL_ITERATIONS, Tick};
use super::survey::Survey;
use crate::error::require;
use crate::solver::{Solver, one_hot};
use crate::trainer::{OnProgress, counting};
use crate::{
    Dmm, Documents, Embeddings, Error, Fit, Guidance, Neighbors, Progress, Smoothing, WordId,
};

/// Beyond this many topics, joining groups and finding eigenvectors would cost more than the fit.
const MOST_TOPICS: usize = 400;
/// A γ of up to this many cells stays in the cache. Cores that share a fit then lose their time in
/// passing rows back and forth, so each takes a start of its own.
const CACHED_CELLS: usize = 5_000_000;

/// LapDMM from several starts, each tried briefly. The one with the highest [modularity](docgraph::modularity) on the graph goes on.
///
/// | Start | How it is made |
/// |---|---|
/// | Merged, twice | A rough fit of 2.5 K topics, whose cheapest pairs then join until K are left |
/// | Consensus | The groups on which those two results agree, joined likewise |
/// | Spectral | [`spectral_clusters`] of the graph |
/// | By meaning, three times | With embeddings: [`SmallGroups`](crate::SmallGroups) of them, after they [diffuse](docgraph::diffuse), joined with two weights of size, or at the last by their words |
///
/// With embeddings, the mean cosine of a document with its topic's centroid counts beside the modularity.
/// Where topics have fewer than 60 documents it counts twice as much, and each document keeps only its closer neighbours.
///
/// It costs about five plain fits, and 2.5 times the memory of one, or 5 times while that is small. Beyond 400 topics there is a
/// single start, a rough fit of K topics.
///
/// ```
/// use dmm_cvb::{Corpus, Dmm, Graph, MultiStart, Smoothing, TopicPrior};
///
/// let corpus = Corpus::from_dense(ndarray::array![[2, 1, 0], [1, 2, 0], [0, 0, 3], [0, 0, 2]].view())?;
/// let graph = Graph::from_lists([[1], [0], [3], [2]])?;
/// let dmm = Dmm::builder(2).prior(TopicPrior::Uniform).beta(0.1).build()?;
///
/// let fit = MultiStart::new(&corpus, &graph, Smoothing::default()).fit(&dmm)?;
/// let labels = fit.model().predict(&corpus)?;
/// assert!(labels[0].topic == labels[1].topic && labels[0].topic != labels[2].topic);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct MultiStart<'a> {
    documents: &'a dyn Documents,
    graph: &'a dyn Neighbors,
    smoothing: Smoothing,
    guidance: Guidance,
    embeddings: Option<&'a Embeddings>,
    on_progress: OnProgress<'a>,
}

impl<'a> MultiStart<'a> {
    /// Prepares fits of `documents`, smoothed over `graph`.
    pub fn new(
        documents: &'a dyn Documents,
        graph: &'a dyn Neighbors,
        smoothing: Smoothing,
    ) -> Self {
        let on_progress = Box::new(|_| ControlFlow::Continue(()));
        Self {
            documents,
            graph,
            smoothing,
            guidance: Guidance::new(),
            embeddings: None,
            on_progress,
        }
    }

    /// Makes the first topics those that the caller expects, each given by a few words. Documents
    /// with those words start in them, and the words' counts in them are raised.
    pub fn seed_words(self, topics: &[impl AsRef<[WordId]>]) -> Self {
        let mut guidance = Guidance::new();
        for (topic, words) in topics.iter().enumerate() {
            guidance = guidance.seed_words(topic, words.as_ref());
        }
        self.guidance(guidance)
    }

    /// The same for the seed words of `guidance`.
    pub(crate) fn guidance(self, guidance: Guidance) -> Self {
        Self { guidance, ..self }
    }

    /// Fits the joint model of words and `embeddings`.
    pub fn embeddings(self, embeddings: &'a Embeddings) -> Self {
        Self { embeddings: Some(embeddings), ..self }
    }

    /// Calls `callback` on this thread as the iterations go by. Breaking cancels the search.
    pub fn on_progress(self, callback: impl FnMut(Progress) -> ControlFlow<()> + 'a) -> Self {
        Self { on_progress: Box::new(callback), ..self }
    }

    /// A [fit](Self::fit) of this size needs about the memory of a plain one of this many topics.
    pub fn peak_topics(documents: usize, topics: usize) -> usize {
        match fine_topics(documents, topics) {
            _ if topics > MOST_TOPICS => topics,
            fine if documents.saturating_mul(fine) <= CACHED_CELLS => 2 * fine,
            fine => fine,
        }
    }

    /// The best fit with the settings `dmm`.
    ///
    /// # Errors
    /// As [`Trainer::fit`](crate::Trainer::fit); or if a seed word is out of range, or there are more seeded
    /// topics than topics, or too many topics to seed.
    pub fn fit(self, dmm: &Dmm) -> Result<Fit, Error> {
        match self.embeddings.filter(|_| are_topics_small(self.documents, dmm.topics)) {
            Some(embeddings) => {
                self.checked()?;
                let graph = &closest(self.documents, self.graph, embeddings)?;
                let Self { documents, smoothing, guidance, embeddings, on_progress, .. } = self;
                MultiStart { documents, graph, smoothing, guidance, embeddings, on_progress }
                    .search(dmm)
            }
            None => self.search(dmm),
        }
    }

    fn search(self, dmm: &Dmm) -> Result<Fit, Error> {
        let (starts, on_progress) = (self.checked()?, self.on_progress);
        let (topics, documents, seeded) =
            (dmm.topics, starts.documents.document_count(), starts.seeds.count());
        require_seedable(topics, seeded)?;
        if topics > MOST_TOPICS {
            let tick = &mut counting(on_progress, ROUGH_ITERATIONS + dmm.max_iterations);
            return starts.run(dmm, starts.rough(dmm, topics, 0, tick)?.gamma, false, tick);
        }
        let fine = fine_topics(documents, topics);
        let is_small = documents * fine <= CACHED_CELLS;
        let each = ROUGH_ITERATIONS + CONSENSUS_ITERATIONS + 2 * TRIAL_ITERATIONS;
        let by_words = if is_small { each } else { 2 * each };
        let by_meaning = self.embeddings.map_or(0, |_| by_meaning::STARTS * TRIAL_ITERATIONS);
        let tick = &mut counting(on_progress, by_words + by_meaning + dmm.max_iterations);

        let merged = |round: u64, tick: Tick<'_>| {
            let groups = starts.labels(&starts.rough(dmm, fine, round, tick)?);
            starts.trial(dmm, &groups, fine, tick)
        };
        let (first, second) = both(is_small, tick, |tick| merged(0, tick), |tick| merged(1, tick))?;
        let consensus = |tick: Tick<'_>| {
            starts.trial(
                dmm,
                &starts.consensus(dmm, &first.labels, &second.labels, tick)?,
                2 * topics,
                tick,
            )
        };
        let spectral = |tick: Tick<'_>| {
            starts.trial(dmm, &spectral_clusters(starts.graph, topics, dmm.seed)?, topics, tick)
        };
        let (third, fourth) = both(is_small, tick, consensus, spectral)?;
        let others = [second, third, fourth].into_iter().chain(starts.by_meaning(dmm, tick)?);
        let best =
            others.fold(first, |best, other| if other.score > best.score { other } else { best });
        starts.run(dmm, one_hot(documents, topics, |id| best.labels[id]), true, tick)
    }

    /// How well each number of topics would suit, from few to many. The steps are about a tenth apart, and the
    /// [best](Level::best) number is among them.
    ///
    /// The graph is [coarsened](docgraph::coarsen) into at most as many groups as `dmm` has topics, up to 1,000. Each
    /// document goes to the group that suits its words and embedding, and the groups are joined step by step under the β
    /// of `dmm`. Nothing is random, so its seed has no part in this.
    ///
    /// # Errors
    /// As [`Trainer::fit`](crate::Trainer::fit), or if `dmm` has too many topics.
    pub fn levels(self, dmm: &Dmm) -> Result<Vec<Level>, Error> {
        Ok(self.survey(dmm.topics, dmm.priors.beta)?.levels)
    }

    /// The levels of up to `most` topics.
    pub(crate) fn survey(mut self, most: usize, beta: f64) -> Result<Survey, Error> {
        require(most <= 1000, "topics", most as f64, "at most 1000 to compare levels")?;
        self.checked()?;
        let survey = Survey::new(self.documents, self.graph, self.embeddings, most, beta)?;
        let flow = (self.on_progress)(Progress { done: 1, total: 1 });
        flow.continue_value().map(|()| survey).ok_or(Error::Cancelled)
    }

    fn checked(&self) -> Result<Starts<'a>, Error> {
        let Self { documents, graph, smoothing, embeddings, .. } = *self;
        let solver =
            Solver::new(documents, Some((graph, smoothing)))?.with_embeddings(embeddings)?;
        Ok(Starts { documents, graph, solver, seeds: Seeds::new(documents, &self.guidance)? })
    }
}

/// The topics of a rough fit.
fn fine_topics(documents: usize, topics: usize) -> usize {
    let extra = (topics.saturating_mul(3) / 2).max(20);
    topics.saturating_add(extra).min(documents / 2).max(topics)
}

/// Runs two jobs, in turn or at once. At once, only the first reports its steps.
fn both<T: Send>(
    at_once: bool,
    tick: Tick<'_>,
    first: impl FnOnce(Tick<'_>) -> Result<T, Error>,
    second: impl FnOnce(Tick<'_>) -> Result<T, Error> + Send,
) -> Result<(T, T), Error> {
    if !at_once {
        return Ok((first(tick)?, second(tick)?));
    }
    let (has_failed, mut other) = (AtomicBool::new(false), Err(Error::Cancelled));
    let follow = || {
        if has_failed.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let own = rayon::in_place_scope(|scope| {
        scope.spawn(|_| other = second(&mut &follow));
        first(tick).inspect_err(|_| has_failed.store(true, Ordering::Relaxed))
    });
    Ok((own?, other?))
}

impl std::fmt::Debug for MultiStart<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("MultiStart").field("guidance", &self.guidance).finish_non_exhaustive()
    }
}

/// Refuses a number of topics that cannot hold `seeded` ones.
pub(crate) fn require_seedable(topics: usize, seeded: usize) -> Result<(), Error> {
    let can_seed = seeded == 0 || (seeded..=MOST_TOPICS).contains(&topics);
    require(can_seed, "topics", topics as f64, "from the number of seeded topics to 400")
}

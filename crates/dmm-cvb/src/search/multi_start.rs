use std::ops::ControlFlow;

use super::by_meaning::{are_topics_small, closest};
use super::coarse_starts::CoarseStarts;
use super::levels::Level;
use super::random_starts;
use super::seeds::Seeds;
use super::starts::{MOST_TOPICS, Starts, fine_topics, fits_in_cache};
use super::survey::Survey;
use crate::error::require;
use crate::solver::Solver;
use crate::trainer::OnProgress;
use crate::{
    Dmm, Documents, Embeddings, Error, Fit, Guidance, Neighbors, Progress, Smoothing, WordId,
};

/// LapDMM from several starts, each tried briefly. The one with the highest [modularity](docgraph::modularity) on the graph goes on.
///
/// | Start | How it is made |
/// |---|---|
/// | Merged | Groups of the [coarsened](docgraph::CoarseGraph) graph join into 2.5 K topics. Those are fitted roughly, and their cheapest pairs join until K are left |
/// | Spectral | Unless topics are many and small: 1.5 K spectral clusters of the coarsened graph, joined likewise |
/// | By meaning, three times | With embeddings: small groups of them, after they [diffuse](docgraph::diffuse), [joined](crate::SmallGroups::joined) with two weights of size, or at the last by their words |
/// | Consensus | With embeddings: the groups on which the best two agree, joined likewise |
///
/// A graph of fewer than 2,000 documents, or with fewer groups than topics, is too small to coarsen. Two rough fits then start at
/// random, and there is always their consensus.
///
/// With embeddings, the mean cosine of a document with its topic's centroid counts beside the modularity.
/// Where topics have fewer than 60 documents it counts twice as much, and each document keeps only its closer neighbours.
///
/// It costs about 25 iterations, and 2.5 times the memory of a plain fit, or 5 times while that is small. Fits of many topics are
/// [sparse](crate::Trainer::sparse). Beyond 400 topics there is a single start, from the K largest groups of the graph.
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
    may_coarsen: bool,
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
            may_coarsen: true,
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

    /// Starts at random, as on a graph that is too small to coarsen.
    pub(crate) fn at_random(self) -> Self {
        Self { may_coarsen: false, ..self }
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
        if topics > MOST_TOPICS {
            return topics;
        }
        let fine = fine_topics(documents, topics);
        // Starts that fit in the cache run two at a time.
        if fits_in_cache(documents, fine) { 2 * fine } else { fine }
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
                MultiStart { graph, ..self }.search(dmm)
            }
            None => self.search(dmm),
        }
    }

    fn search(self, dmm: &Dmm) -> Result<Fit, Error> {
        let starts = self.checked()?;
        require_seedable(dmm.topics, starts.seeds.count())?;
        let coarse = if self.may_coarsen { CoarseStarts::new(&starts, dmm)? } else { None };
        match coarse {
            Some(coarse) => coarse.fit(self.on_progress),
            None => random_starts::fit(&starts, dmm, self.on_progress),
        }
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
        if (self.on_progress)(Progress { done: 1, total: 1 }).is_break() {
            return Err(Error::Cancelled);
        }
        Ok(survey)
    }

    fn checked(&self) -> Result<Starts<'a>, Error> {
        let Self { documents, graph, smoothing, embeddings, .. } = *self;
        let solver =
            Solver::new(documents, Some((graph, smoothing)))?.with_embeddings(embeddings)?;
        Ok(Starts { documents, graph, solver, seeds: Seeds::new(documents, &self.guidance)? })
    }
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

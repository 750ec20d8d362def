//! From chosen settings and a preset to the parameters of the algorithm crates.

use bstc::{Bstc, BstcBuilder, Start, Variant};
use dmm_cvb::{Dmm, Online, Schedule, Smoothing, TopicPrior};
use docgraph::Knn;
use ot_sinkhorn::Sinkhorn;

use super::{
    Builder, GraphConfig, GraphKind, Method, Preset, Prior, Search, UpdateConfig, WordLimits,
};
use crate::Error;

/// Beyond this many texts, an approximate graph is the better bargain.
const MOST_EXACT: usize = 100_000;
const MOST_EXACT_WMD: usize = 25_000;

impl Builder {
    pub(crate) fn is_paper(&self) -> bool {
        self.preset == Some(Preset::Paper)
    }

    pub(crate) fn word_limits(&self) -> WordLimits {
        WordLimits {
            ignore: self.ignore.clone(),
            min_documents: self.min_documents.unwrap_or(1),
            max_share: self.max_share.unwrap_or(1.0),
            max_words: self.max_words,
        }
    }

    pub(crate) fn update_config(&self) -> Result<UpdateConfig, Error> {
        Ok(UpdateConfig {
            words: self.word_limits(),
            graph: self.has_graph().then(|| self.graph_config()),
            smoothing: self.smoothing(false)?,
            online_smoothing: self.smoothing(true)?,
            tunes_beta: self.beta.is_none() && !self.is_paper(),
        })
    }

    fn topic_prior(&self) -> TopicPrior {
        let learned = self
            .prior
            .map_or(self.is_paper() || self.alpha.is_some(), |prior| prior == Prior::Learned);
        if learned { TopicPrior::Learned(self.alpha.unwrap_or(0.1)) } else { TopicPrior::Uniform }
    }

    pub(crate) fn online(&self, topics: usize, passes: usize) -> Result<Online, Error> {
        let schedule = match (self.rate_offset, self.rate_exponent) {
            (None, None) if !self.is_paper() => Schedule::Replace,
            (offset, exponent) => Schedule::Average {
                offset: offset.unwrap_or(1000.0),
                exponent: exponent.unwrap_or(0.9),
            },
        };
        let online = Online::builder(topics)
            .prior(self.topic_prior())
            .beta(self.beta.unwrap_or(0.01))
            .batch_size(self.batch_size.unwrap_or(1024))
            .passes(passes)
            .schedule(schedule)
            .update_neighbors(self.is_paper())
            .seed(self.seed.unwrap_or(0));
        Ok(online.build()?)
    }

    pub(crate) fn dmm(&self, topics: usize) -> Result<Dmm, Error> {
        let (beta, iterations, tolerance) =
            if self.is_paper() { (0.01, 100, 1e-4) } else { (0.1, 30, 2e-3) };
        let dmm = Dmm::builder(topics)
            .prior(self.topic_prior())
            .beta(self.beta.unwrap_or(beta))
            .max_iterations(self.max_iterations.unwrap_or(iterations))
            .tolerance(self.tolerance.unwrap_or(tolerance))
            .seed(self.seed.unwrap_or(0));
        Ok(dmm.build()?)
    }

    /// The settings with a β for `tokens` tokens of `words` words, out of a corpus of `texts` texts.
    ///
    /// Where β adds more to a topic than its own tokens do, one topic swallows the rare words and
    /// others die. A small corpus needs the smoothing more than it needs those topics.
    pub(crate) fn for_counts(
        &self,
        topics: usize,
        tokens: f64,
        words: usize,
        texts: usize,
    ) -> Self {
        let beta = tuned_beta(topics, tokens, words, texts);
        self.clone().beta(self.beta.or((!self.is_paper()).then_some(beta)))
    }

    pub(crate) fn smoothing(&self, online: bool) -> Result<Smoothing, Error> {
        let mut smoothing =
            if self.is_paper() { Smoothing::paper() } else { Smoothing::default() }.to_builder();
        if online {
            smoothing = smoothing.lambda(None).steps(if self.is_paper() { 10 } else { 1 });
        }
        if let Some(rho) = self.rho {
            smoothing = smoothing.rho(rho);
        }
        if let Some(steps) = self.smoothing_steps {
            smoothing = smoothing.steps(steps);
        }
        if self.lambda.is_some() {
            smoothing = smoothing.lambda(self.lambda);
        }
        Ok(smoothing.build()?)
    }

    pub(crate) fn bstc(&self, topics: usize) -> Result<Bstc, Error> {
        fn set<T>(
            builder: BstcBuilder,
            setter: fn(BstcBuilder, T) -> BstcBuilder,
            value: Option<T>,
        ) -> BstcBuilder {
            value.map_or(builder, |value| setter(builder, value))
        }
        let variant = match self.method {
            Some(Method::BstcN) => Variant::Normal,
            Some(Method::Stc) => Variant::Stc,
            _ => Variant::Poisson,
        };
        let start = if self.is_paper() { Start::Random } else { Start::Clustered };
        let mut bstc = Bstc::builder(variant, topics).start(start).seed(self.seed.unwrap_or(0));
        bstc = set(bstc, BstcBuilder::max_iterations, self.max_iterations);
        bstc = set(bstc, BstcBuilder::tolerance, self.tolerance);
        bstc = set(bstc, BstcBuilder::keywords, self.keywords);
        bstc = set(bstc, BstcBuilder::keyword_weight, self.keyword_weight);
        bstc = set(bstc, BstcBuilder::code_scale, self.code_scale);
        bstc = set(bstc, BstcBuilder::dictionary_scale, self.dictionary_scale);
        bstc = set(bstc, BstcBuilder::code_penalty, self.code_penalty);
        bstc = set(bstc, BstcBuilder::coupling, self.coupling);
        bstc = set(bstc, BstcBuilder::word_penalty, self.word_penalty);
        Ok(bstc.build()?)
    }

    pub(crate) fn graph_kind(&self) -> GraphKind {
        let implied = self
            .vectors
            .as_ref()
            .map(|_| GraphKind::Wmd)
            .or(self.kappa.map(|_| GraphKind::Embeddings));
        self.graph.or(implied).unwrap_or(GraphKind::Words)
    }

    pub(crate) fn embedding_weight(&self) -> f64 {
        self.kappa.unwrap_or(15.0)
    }

    pub(crate) fn memory_limit(&self) -> u64 {
        self.max_memory.unwrap_or_else(crate::memory::available)
    }

    /// The solver for WMD, unless it is left to its default.
    pub(crate) fn sinkhorn(&self) -> Result<Option<Sinkhorn>, Error> {
        let Some(value) = self.wmd_regularization else { return Ok(None) };
        let sinkhorn = Sinkhorn::builder(value).tolerance(1e-3).build().ok();
        let out_of_range =
            Error::Parameter { name: "wmd_regularization", value, allowed: "from 0.0001 to 1000" };
        sinkhorn.filter(|_| (1e-4..=1e3).contains(&value)).map(Some).ok_or(out_of_range)
    }

    pub(crate) fn knn<'a>(&self) -> Knn<'a> {
        Knn::new(self.neighbor_count())
    }

    pub(crate) fn neighbor_count(&self) -> usize {
        self.neighbors.unwrap_or(9)
    }

    pub(crate) fn has_graph(&self) -> bool {
        matches!(self.method, None | Some(Method::LapDmm | Method::OLapDmm))
            && self.graph_kind() != GraphKind::None
    }

    pub(crate) fn has_several_starts(&self) -> bool {
        self.has_graph() && !self.is_paper()
    }

    pub(crate) fn graph_config(&self) -> GraphConfig {
        let approximate_from = match self.search {
            Some(Search::Exact) => None,
            Some(Search::Approximate) => Some(0),
            None if self.tunes_gnns() => Some(0),
            None if self.is_paper() => None,
            None if self.graph_kind() == GraphKind::Wmd => Some(MOST_EXACT_WMD + 1),
            None => Some(MOST_EXACT + 1),
        };
        GraphConfig {
            neighbors: self.neighbor_count(),
            symmetric: self.symmetric.unwrap_or(false),
            joins_words: !self.is_paper(),
            approximate_from,
            restarts: self.restarts.unwrap_or(5),
            search_steps: self.search_steps.unwrap_or(5),
            random_starts: self.random_starts.unwrap_or(false),
            seed: self.seed.unwrap_or(0),
        }
    }
}

/// The β for `tokens` tokens of `words` words, out of a corpus of `texts` texts.
pub(crate) fn tuned_beta(topics: usize, tokens: f64, words: usize, texts: usize) -> f64 {
    (tokens / (topics * words) as f64).max(1000.0 / texts as f64).clamp(0.01, 0.1)
}

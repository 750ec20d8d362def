//! From the chosen settings to what each stage needs. Every default that the facade owns is here.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use bstc::{Bstc, BstcBuilder, Start, Variant};
use dmm_cvb::{Mode, Recipe, RecipeBuilder, Schedule, TopicPrior};
use docgraph::wmd::Cost;
use ot_sinkhorn::Sinkhorn;
use serde_json::Value;

use super::choices::{GraphKind, Prior, Search, WordCost};
use super::declare::SeedTopic;
use super::group::Group;
use super::table::Builder;
use super::update::{GraphConfig, UpdateConfig, WordLimits};
use super::words::{Stemming, WordConfig};
use crate::base::{Error, Method, available_memory};

/// Beyond this many texts, an approximate graph is the better bargain.
const MOST_EXACT: usize = 100_000;
const MOST_EXACT_WMD: usize = 25_000;
const RESTARTS: usize = 5;
const SEARCH_STEPS: usize = 5;
const ALPHA: f64 = 0.1;
const RATE_OFFSET: f64 = 1000.0;
const RATE_EXPONENT: f64 = 0.9;
const WMD_TOLERANCE: f64 = 1e-3;
const WMD_REGULARIZATION: RangeInclusive<f64> = 1e-4..=1e3;

/// Checked settings, resolved once.
#[derive(Debug, Clone)]
pub(crate) struct Config {
    /// What the user chose, for the checks that must wait for the rows, and to show.
    pub(crate) chosen: Builder,
    pub(crate) topics: Option<usize>,
    /// `None` leaves the choice between LapDMM and OLapDMM to the recipe.
    pub(crate) method: Option<Method>,
    pub(crate) words: WordConfig,
    pub(crate) seeds: Vec<SeedTopic>,
    pub(crate) wmd: Option<WmdConfig>,
    pub(crate) recipe: Recipe,
    /// Takes the recipe's place if the method is sparse.
    pub(crate) sparse: Option<Bstc>,
    pub(crate) update: UpdateConfig,
}

/// How Word Mover's Distance is measured.
#[derive(Debug, Clone)]
pub(crate) struct WmdConfig {
    pub(crate) path: PathBuf,
    pub(crate) cost: Cost,
    /// The chosen regularisation, and its solver.
    pub(crate) solver: Option<(f64, Sinkhorn)>,
}

impl Config {
    pub(crate) fn new(mut chosen: Builder) -> Result<Self, Error> {
        chosen.split_listed_words();
        chosen.validate()?;
        let method = chosen.settled_method();
        Ok(Self {
            topics: chosen.topics,
            method,
            recipe: chosen.recipe().mode(method.and_then(mode_of)).build()?,
            sparse: chosen.bstc()?,
            wmd: chosen.wmd_config()?,
            words: chosen.word_config()?,
            update: chosen.update_config()?,
            seeds: chosen.seeds.clone(),
            chosen,
        })
    }

    /// The bytes that a fit may use. The machine is asked anew each time.
    pub(crate) fn memory_limit(&self) -> u64 {
        self.chosen.max_memory.unwrap_or_else(available_memory)
    }
}

fn mode_of(method: Method) -> Option<Mode> {
    match method {
        Method::LapDmm | Method::Dmm => Some(Mode::Batch),
        Method::OLapDmm => Some(Mode::Online),
        Method::BstcP | Method::BstcN | Method::Stc => None,
    }
}

impl Builder {
    /// What a model shows of its settings: no path, no second copy of its stop list, and no limit
    /// of this machine.
    pub(crate) fn for_display(&self) -> BTreeMap<String, Value> {
        let file_name = self.vectors.as_ref().and_then(|path| path.file_name());
        let vectors = file_name.map(|name| name.to_string_lossy().into_owned().into());
        let shown = Self { vectors, stop_words: None, max_memory: None, ..self.clone() };
        match serde_json::to_value(shown) {
            Ok(Value::Object(settings)) => settings.into_iter().collect(),
            _ => unreachable!("settings are a map, and the one path is valid Unicode"),
        }
    }

    /// What a model keeps of its settings.
    pub(crate) fn update_config(&self) -> Result<UpdateConfig, Error> {
        let recipe = self.recipe().build()?;
        let graph = self.graph_config(recipe.neighbor_count());
        graph.gnns()?;
        let words = WordLimits {
            ignore: self.ignore.clone(),
            min_documents: self.min_documents.unwrap_or(1),
            max_share: self.max_share.unwrap_or(1.0),
            max_words: self.max_words,
        };
        words.pruning(0).validate()?;
        Ok(UpdateConfig {
            words,
            graph: self.has_graph().then_some(graph),
            smoothing: recipe.smoothing(Mode::Batch)?,
            online_smoothing: recipe.smoothing(Mode::Online)?,
            tunes_beta: self.beta.is_none() && !self.is_paper(),
        })
    }

    fn word_config(&self) -> Result<WordConfig, Error> {
        Ok(WordConfig {
            stop_words: self.stop_words.clone(),
            stemming: Stemming::new(self.stem.as_deref())?,
            ignore: self.ignore.clone(),
            keep: self.keep.clone(),
            never_dropped: self.kept_words(),
        })
    }

    fn recipe(&self) -> RecipeBuilder {
        Recipe::builder()
            .topics(self.topics)
            .paper(self.is_paper())
            .seed(self.seed)
            .prior(self.topic_prior())
            .beta(self.beta)
            .kappa(self.kappa)
            .max_iterations(self.max_iterations)
            .tolerance(self.tolerance)
            .neighbors(self.neighbors)
            .rho(self.rho)
            .smoothing_steps(self.smoothing_steps)
            .lambda(self.lambda)
            .batch_size(self.batch_size)
            .passes(self.passes)
            .sample(self.sample)
            .schedule(self.schedule())
    }

    fn topic_prior(&self) -> Option<TopicPrior> {
        match (self.prior, self.alpha) {
            (None, None) => None,
            (Some(Prior::Uniform), _) => Some(TopicPrior::Uniform),
            (_, alpha) => Some(TopicPrior::Learned(alpha.unwrap_or(ALPHA))),
        }
    }

    fn schedule(&self) -> Option<Schedule> {
        let is_chosen = self.rate_offset.is_some() || self.rate_exponent.is_some();
        is_chosen.then_some(Schedule::Average {
            offset: self.rate_offset.unwrap_or(RATE_OFFSET),
            exponent: self.rate_exponent.unwrap_or(RATE_EXPONENT),
        })
    }

    fn bstc(&self) -> Result<Option<Bstc>, Error> {
        let variant = match self.method {
            Some(Method::BstcP) => Variant::Poisson,
            Some(Method::BstcN) => Variant::Normal,
            Some(Method::Stc) => Variant::Stc,
            _ => return Ok(None),
        };
        let Some(topics) = self.topics else { return Ok(None) };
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
        Ok(Some(bstc.build()?))
    }

    fn wmd_config(&self) -> Result<Option<WmdConfig>, Error> {
        let Some(path) = self.vectors.clone() else { return Ok(None) };
        let cost = match self.wmd_cost {
            Some(WordCost::Euclidean) => Cost::Euclidean,
            Some(WordCost::Cosine) | None => Cost::Cosine,
        };
        let solver = match self.wmd_regularization {
            Some(regularization) => Some((regularization, sinkhorn(regularization)?)),
            None => None,
        };
        Ok(Some(WmdConfig { path, cost, solver }))
    }

    fn graph_config(&self, neighbors: usize) -> GraphConfig {
        let approximate_from = match self.search {
            Some(Search::Exact) => None,
            Some(Search::Approximate) => Some(0),
            None if self.has_any_of(&[Group::Gnns]) => Some(0),
            None if self.is_paper() => None,
            None if self.graph_kind() == GraphKind::Wmd => Some(MOST_EXACT_WMD + 1),
            None => Some(MOST_EXACT + 1),
        };
        GraphConfig {
            neighbors,
            symmetric: self.symmetric.unwrap_or(false),
            joins_words: !self.is_paper(),
            approximate_from,
            restarts: self.restarts.unwrap_or(RESTARTS),
            search_steps: self.search_steps.unwrap_or(SEARCH_STEPS),
            random_starts: self.random_starts.unwrap_or(false),
            seed: self.seed.unwrap_or(0),
        }
    }
}

/// Calls `setter` only with a value that was chosen.
fn set<T>(
    builder: BstcBuilder,
    setter: fn(BstcBuilder, T) -> BstcBuilder,
    value: Option<T>,
) -> BstcBuilder {
    value.map_or(builder, |value| setter(builder, value))
}

fn sinkhorn(regularization: f64) -> Result<Sinkhorn, Error> {
    match Sinkhorn::builder(regularization).tolerance(WMD_TOLERANCE).build() {
        Ok(sinkhorn) if WMD_REGULARIZATION.contains(&regularization) => Ok(sinkhorn),
        _ => Err(Error::Parameter {
            name: "wmd_regularization",
            value: regularization,
            allowed: "from 0.0001 to 1000",
        }),
    }
}

//! From the chosen settings to what each stage needs.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use bstc::{Bstc, BstcBuilder, Start, Variant};
use dmm_cvb::{Mode, Recipe, RecipeBuilder, Schedule, TopicPrior};
use docgraph::wmd::Cost;
use ot_sinkhorn::Sinkhorn;
use serde_json::Value;

use super::choices::{Encode, Prior, WordCost};
use super::declare::SeedTopic;
use super::group_count::Groups;
use super::table::Builder;
use super::update::UpdateConfig;
use super::words::WordConfig;
use crate::base::{Error, Method, available_memory};

pub(crate) const OFF_TOPIC: f64 = 0.05;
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
    pub(crate) groups: Option<Groups>,
    /// `None` leaves the choice between LapDMM and OLapDMM to the recipe.
    pub(crate) method: Option<Method>,
    pub(crate) words: WordConfig,
    pub(crate) seeds: Vec<SeedTopic>,
    pub(crate) wmd: Option<WmdConfig>,
    pub(crate) encoder: Option<String>,
    pub(crate) encode: Option<Encode>,
    pub(crate) seed: u64,
    pub(crate) off_topic: f64,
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
            groups: chosen.groups,
            method,
            recipe: chosen.recipe().mode(method.and_then(mode_of)).build()?,
            sparse: chosen.bstc()?,
            wmd: chosen.wmd_config()?,
            encoder: chosen.encoder.clone(),
            encode: chosen.encode,
            seed: chosen.seed.unwrap_or(0),
            off_topic: checked_off_topic(chosen.off_topic.unwrap_or(OFF_TOPIC))?,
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

pub(crate) fn checked_off_topic(share: f64) -> Result<f64, Error> {
    if (0.0..1.0).contains(&share) {
        return Ok(share);
    }
    Err(Error::Parameter { name: "off_topic", value: share, allowed: "from 0 to below 1" })
}

fn mode_of(method: Method) -> Option<Mode> {
    match method {
        Method::LapDmm | Method::Dmm => Some(Mode::Batch),
        Method::OLapDmm => Some(Mode::Online),
        Method::BstcP | Method::BstcN | Method::Stc => None,
    }
}

impl Builder {
    /// What a model shows of its settings: no path, no second copy of its stop list, no text that
    /// a row may hold, and no limit of this machine.
    pub(crate) fn for_display(&self) -> BTreeMap<String, Value> {
        let file_name = self.vectors.as_ref().and_then(|path| path.file_name());
        let vectors = file_name.map(|name| name.to_string_lossy().into_owned().into());
        let mut shown = Self { vectors, stop_words: None, max_memory: None, ..self.clone() };
        shown.non_answers.clear();
        // The model names its encoder elsewhere, and without a path.
        shown.encoder = None;
        match serde_json::to_value(shown) {
            Ok(Value::Object(settings)) => settings.into_iter().collect(),
            _ => unreachable!("settings are a map, and the one path is valid Unicode"),
        }
    }

    pub(super) fn recipe(&self) -> RecipeBuilder {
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

//! Settings.

use crate::Error;

/// The most topics in a model.
pub const MAX_TOPICS: usize = 10_000;

/// Which model to fit. The [crate's docs](crate) give their objectives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Variant {
    /// BSTC-P. Topics sum to 1, and codes count words.
    Poisson,
    /// BSTC-N. Topics have unit length, and codes are on the scale of a cosine.
    Normal,
    /// Sparse topical coding, the baseline.
    Stc,
}

/// The first dictionary.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Start {
    /// Spherical k-means on TF-IDF, refined by non-negative factorisation.
    #[default]
    Clustered,
    /// Gamma noise, as in the paper.
    Random,
}

/// Validated settings for one of the models.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bstc {
    pub(crate) variant: Variant,
    pub(crate) topics: usize,
    pub(crate) start: Start,
    pub(crate) seed: u64,
    pub(crate) max_iterations: usize,
    pub(crate) tolerance: f64,
    pub(crate) keywords: usize,
    pub(crate) keyword_weight: f64,
    pub(crate) code_scale: f64,
    pub(crate) dictionary_scale: f64,
    pub(crate) code_penalty: f64,
    pub(crate) coupling: f64,
    pub(crate) word_penalty: f64,
}

impl Bstc {
    /// Settings for `topics` topics, from 1 to [`MAX_TOPICS`].
    pub fn builder(variant: Variant, topics: usize) -> BstcBuilder {
        let settings = Self {
            variant,
            topics,
            start: Start::Clustered,
            seed: 0,
            max_iterations: if variant == Variant::Stc { 20 } else { 100 },
            tolerance: match variant {
                Variant::Poisson => 4e-4,
                Variant::Normal => 2e-3,
                Variant::Stc => 1e-4,
            },
            keywords: 10,
            keyword_weight: if variant == Variant::Stc { 1.0 } else { 0.5 },
            code_scale: 1.0,
            dictionary_scale: 0.1,
            code_penalty: 1.0,
            coupling: 1.0,
            word_penalty: 0.01,
        };
        BstcBuilder { settings, inapplicable: None }
    }
}

/// Settings for a [`Bstc`], not yet checked.
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct BstcBuilder {
    settings: Bstc,
    inapplicable: Option<&'static str>,
}

/// Setters, each with the variants that have a use for it.
macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident: $type:ty where $variants:pat,)+) => {$(
        $(#[$doc])*
        pub fn $name(mut self, $name: $type) -> Self {
            self.settings.$name = $name;
            if !matches!(self.settings.variant, $variants) {
                self.inapplicable = Some(stringify!($name));
            }
            self
        }
    )+};
}

impl BstcBuilder {
    setters! {
        /// The first dictionary.
        start: Start where _,
        /// The seed of the start. Default: 0.
        seed: u64 where _,
        /// The most iterations in each round, at least 1. Default: 100, or 20 for STC.
        max_iterations: usize where _,
        /// A round ends when the objective changes by less than this share, from 0 to 1. Default: 4e-4
        /// for BSTC-P, 2e-3 for BSTC-N and 1e-4 for STC.
        tolerance: f64 where _,
        /// T, the first keywords of each document, at least 1. Default: 10. Not for STC.
        keywords: usize where Variant::Poisson | Variant::Normal,
        /// The weight of the other words, from 0.001 to 1; 1 turns keywords off. Default: 0.5. Not for STC.
        keyword_weight: f64 where Variant::Poisson | Variant::Normal,
        /// BSTC-N's `δ_s · √V`, from 1e-6 to 1e6. Smaller gives sparser codes. Default: 1.
        code_scale: f64 where Variant::Normal,
        /// BSTC-N's `δ_β · √V`, from 1e-6 to 1e6. Smaller gives sparser topics. Default: 0.1.
        dictionary_scale: f64 where Variant::Normal,
        /// STC's λ on document codes, from 0 to 1e6. Default: 1.
        code_penalty: f64 where Variant::Stc,
        /// STC's γ, which ties word codes to the document's, from 1e-6 to 1e6. Default: 1.
        coupling: f64 where Variant::Stc,
        /// STC's ρ on word codes, from 0 to 1e6. Default: 0.01.
        word_penalty: f64 where Variant::Stc,
    }

    /// Checks the settings.
    ///
    /// # Errors
    /// Names the first that is out of range, or of no use to the variant.
    pub fn build(self) -> Result<Bstc, Error> {
        match self.inapplicable {
            Some(name) => Err(Error::Inapplicable { name, variant: self.settings.variant }),
            None => self.settings.checked(),
        }
    }
}

impl Bstc {
    /// Which model it is.
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// K.
    pub fn topic_count(&self) -> usize {
        self.topics
    }

    pub(crate) fn checked(self) -> Result<Self, Error> {
        let s = self;
        let checks = [
            ("topics", s.topics as f64, 1.0..=MAX_TOPICS as f64, "from 1 to 10000"),
            ("max_iterations", s.max_iterations as f64, 1.0..=f64::MAX, "at least 1"),
            ("tolerance", s.tolerance, 0.0..=1.0, "from 0 to 1"),
            ("keywords", s.keywords as f64, 1.0..=f64::MAX, "at least 1"),
            ("keyword_weight", s.keyword_weight, 1e-3..=1.0, "from 0.001 to 1"),
            ("code_scale", s.code_scale, 1e-6..=1e6, "from 1e-6 to 1e6"),
            ("dictionary_scale", s.dictionary_scale, 1e-6..=1e6, "from 1e-6 to 1e6"),
            ("code_penalty", s.code_penalty, 0.0..=1e6, "from 0 to 1e6"),
            ("coupling", s.coupling, 1e-6..=1e6, "from 1e-6 to 1e6"),
            ("word_penalty", s.word_penalty, 0.0..=1e6, "from 0 to 1e6"),
        ];
        match checks.into_iter().find(|(_, value, range, _)| !range.contains(value)) {
            Some((name, value, _, allowed)) => Err(Error::Parameter { name, value, allowed }),
            None => Ok(s),
        }
    }
}

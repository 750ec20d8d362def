use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tersely_corpus::text::StopList;

use super::{GraphKind, Method, Preset, Prior, Search, StopWords, Tersely, WordCost};
use crate::Error;
use crate::seeds::SeedTopic;

/// A setter takes a value or an `Option` of one. A text or a path takes whatever converts to it.
macro_rules! argument {
    (@set $name:ident) => { $name.into() };
    (@set $name:ident as $from:ty) => { Some($name.into()) };
    ($type:ty) => { Option<$type> };
    ($type:ty as $from:ty) => { $from };
}

/// Declares settings that are unset until chosen, each with its setter.
macro_rules! builder {
    ($($(#[$doc:meta])* $name:ident: $type:ty $(as $from:ty)?,)+) => {
        /// Settings for a fit, not yet checked. Those left out come from the [`Preset`].
        ///
        /// No setting is ignored: one that does not apply to the method is an error.
        ///
        /// With serde it is a map from the names of the setters to the values that were chosen.
        #[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[must_use]
        pub struct Builder {
            $(
                #[serde(skip_serializing_if = "Option::is_none")]
                pub(crate) $name: Option<$type>,
            )+
            #[serde(skip_serializing_if = "Vec::is_empty")]
            pub(crate) ignore: Vec<String>,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            pub(crate) keep: Vec<String>,
            #[serde(rename = "seed_words", skip_serializing_if = "Vec::is_empty")]
            pub(crate) seeds: Vec<SeedTopic>,
        }

        impl Builder {
            $(
                $(#[$doc])*
                pub fn $name(mut self, $name: impl Into<argument!($type $(as $from)?)>) -> Self {
                    self.$name = argument!(@set $name $(as $from)?);
                    self
                }
            )+

            /// The names of the settings that were chosen.
            pub(crate) fn chosen(&self) -> impl Iterator<Item = &'static str> {
                [$(self.$name.as_ref().map(|_| stringify!($name))),+].into_iter().flatten()
            }
        }
    };
}

builder! {
    /// The number of topics, from 1 to 10,000. LapDMM and OLapDMM choose it if it is left out.
    topics: usize,
    /// The model to fit. Default: LapDMM, or OLapDMM for a large corpus.
    method: Method,
    /// The values of the settings that are left out.
    preset: Preset,
    /// The seed of every random choice. Default: 0.
    seed: u64,
    /// Refuses a fit that would need more bytes. Default: the memory of the machine or container.
    max_memory: u64,

    /// The words to leave out. Lone letters and digits are left out too.
    stop_words: StopWords,
    /// Treats the forms of a word as one, shown in its commonest spelling. It names a language, such as
    /// `de`, or is `auto` for that of the texts. Default: no stemming.
    stem: String as String,
    /// Leaves out words that fewer texts hold.
    min_documents: u32,
    /// Leaves out words that more than this share of the texts hold.
    max_share: f64,
    /// Keeps only this many of the commonest words.
    max_words: usize,

    /// The prior over topics.
    prior: Prior,
    /// α of the learned prior, which choosing it selects.
    alpha: f64,
    /// β, the count added to every word in every topic.
    beta: f64,
    /// The most iterations.
    max_iterations: usize,
    /// The change in one iteration at which the fit stops.
    tolerance: f64,

    /// What makes two texts neighbours. Default: embeddings or WMD if what they need is given, or else words.
    graph: GraphKind,
    /// A GloVe, word2vec or fastText file, for the WMD graph. The model does not need it afterwards.
    vectors: PathBuf as PathBuf,
    /// The cost between two word vectors. Default: cosine.
    wmd_cost: WordCost,
    /// The regularisation of WMD, 1/λ′ in the paper. Default: a tenth of the cost of unrelated words.
    wmd_regularization: f64,
    /// κ, the weight of embeddings against words, from 0 to 100. Default: 15.
    kappa: f64,
    /// R, the neighbours of each text in the graph.
    neighbors: usize,
    /// Whether every edge of the graph goes both ways. Default: no.
    symmetric: bool,
    /// ρ, the neighbours' share in each smoothing step.
    rho: f64,
    /// The smoothing steps in each iteration.
    smoothing_steps: usize,
    /// λ: ends the smoothing steps when the regularised objective falls.
    lambda: f64,
    /// How LapDMM finds neighbours. Default: exactly, unless the corpus is large.
    search: Search,
    /// B, the walks of each approximate search.
    restarts: usize,
    /// E, the most steps of each walk.
    search_steps: usize,
    /// Whether walks start at random texts, as in the paper, and not at texts that share words.
    random_starts: bool,

    /// M, the texts in each of OLapDMM's batches. Default: 1,024.
    batch_size: usize,
    /// How often OLapDMM visits each text. Default: once, or more on a small corpus.
    passes: usize,
    /// The texts of the batch fit that OLapDMM starts from; 0 starts at random.
    sample: usize,
    /// Averages counts at the rate `(offset + t) ^ −exponent`, instead of replacing each text's share.
    rate_offset: f64,
    /// The exponent of that rate.
    rate_exponent: f64,

    /// T, the first keywords of each text in BSTC. Default: 10.
    keywords: usize,
    /// The weight of its other words; 1 turns keywords off. Default: 0.5.
    keyword_weight: f64,
    /// BSTC-N's scale for codes; smaller is sparser. Default: 1.
    code_scale: f64,
    /// BSTC-N's scale for topics; smaller is sparser. Default: 0.1.
    dictionary_scale: f64,
    /// STC's penalty on the codes of texts. Default: 1.
    code_penalty: f64,
    /// How strongly STC ties the codes of words to their text's. Default: 1.
    coupling: f64,
    /// STC's penalty on the codes of words. Default: 0.01.
    word_penalty: f64,
}

impl Builder {
    /// Leaves out these words as well as the stop words. Like [kept](Self::keep) and
    /// [seed words](Self::seed_words), they are split as a text is, so `Wi-Fi` names `wi` and `fi`.
    pub fn ignore(mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.ignore.extend(owned(words));
        self
    }

    /// Keeps these words, whatever the stop words and frequency bounds say.
    pub fn keep(mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.keep.extend(owned(words));
        self
    }

    /// Adds a topic that you expect, known by a few words. It comes out under this name, and counts
    /// among the [topics](Self::topics). The words are kept, whatever the stop words say.
    pub fn seed_words(
        mut self,
        name: impl Into<String>,
        words: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        self.seeds.push(SeedTopic { name: name.into(), words: owned(words) });
        self
    }

    /// The words that no stop list or frequency bound may drop.
    pub(crate) fn kept_words(&self) -> Vec<String> {
        self.keep.iter().chain(self.seeds.iter().flat_map(|seed| &seed.words)).cloned().collect()
    }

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

    /// Checks the settings.
    ///
    /// # Errors
    /// Names the first that is missing, out of range, or of no use to the method.
    pub fn build(mut self) -> Result<Tersely, Error> {
        let seeds = self.seeds.iter_mut().map(|seed| &mut seed.words);
        for words in seeds.chain([&mut self.ignore, &mut self.keep]) {
            // As the tokeniser would find them in a text.
            *words = owned(words.iter().collect::<StopList>().iter());
        }
        if let Some(StopWords::List(list)) = &mut self.stop_words {
            // One that came through serde is as it was typed.
            *list = list.iter().collect();
        }
        self.validate()?;
        Ok(Tersely { settings: self })
    }
}

fn owned(words: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    words.into_iter().map(|word| word.as_ref().to_owned()).collect()
}

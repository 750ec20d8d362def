//! The one table of settings. The builder, the command's flags and Python's options all come from it.
//!
//! A line has the help, the name, the type and, in words, the default. Its group says which methods
//! take it. The help is also the command's, so it holds no links.

use std::ffi::OsStr;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::choices::{Encode, GraphKind, Preset, Prior, Search, StopWords, WordCost};
use super::cleaning::Cleaning;
use super::declare::{Line, SeedTopic, setter, settings};
use super::group::Group;
use super::group_count::Groups;
use super::value::Value;
use crate::base::{Error, Method};

settings! {
    General {
        /// The number of topics, from 1 to 10,000. LapDMM and OLapDMM choose it if it is left out.
        topics: usize,
        /// The number of broad groups that the topics are put into, or `auto` for a few.
        groups: Groups = "auto beyond 12 topics; fewer are not grouped",
        /// The model to fit.
        method: Method = "lapdmm, or olapdmm for a large corpus",
        /// Where the settings that are left out come from: what measured best, or the method's paper.
        preset: Preset = "default",
        /// The seed of every random choice.
        seed: u64 = "0",
        /// Refuses a fit that would need more bytes.
        max_memory: u64 = "the memory of the machine or container",
    }
    Routing {
        /// The share of new rows like those of the fit that is flagged as off-topic, from 0 to below 1. A larger one also
        /// catches more of the rows that fit nothing.
        off_topic: f64 = "0.05",
    }
    Words {
        /// The steps that take out what people did not say: auto, none, or some of html, quotes, handles,
        /// boilerplate and non-answers, between commas.
        clean: Cleaning = "auto",
        /// The words to leave out. Lone letters and digits are left out too.
        stop_words: StopWords = "auto",
        /// Treats the forms of a word as one, shown in its commonest spelling. It names a language,
        /// such as `de`, or is `auto` for that of the texts, or `none`.
        stem: String as String = "in the language of the texts, if that is clear and has a stemmer",
        /// Leaves out words that fewer texts hold.
        min_documents: u32,
        /// Leaves out words that more than this share of the texts hold.
        max_share: f64,
        /// Keeps only this many of the commonest words.
        max_words: usize,
    }
    Priors {
        /// Whether large topics are more likely before a text is read.
        prior: Prior = "uniform",
        /// α of the learned prior, which choosing it selects.
        alpha: f64 = "0.1",
        /// β, the count added to every word in every topic.
        beta: f64 = "from 0.01 to 0.1, to suit the corpus",
    }
    Iteration {
        /// The most iterations.
        max_iterations: usize = "the method's own",
        /// The change in one iteration at which the fit stops.
        tolerance: f64 = "the method's own",
    }
    Graph {
        /// What makes two texts neighbours: shared words, Word Mover's Distance, or embeddings.
        graph: GraphKind = "wmd or embeddings if what they need is given, or else words",
    }
    Wmd {
        /// Word vectors for the WMD graph: GloVe, word2vec or fastText .vec, gzipped or not. The model
        /// does not need them afterwards.
        vectors: PathBuf as PathBuf,
        /// The cost between two word vectors.
        wmd_cost: WordCost = "cosine",
        /// The regularisation of WMD, 1/λ′ in the paper.
        wmd_regularization: f64 = "a tenth of the cost of unrelated words",
    }
    Embeddings {
        /// The pretrained model that embeds the texts: a folder, a name on Hugging Face, or `auto` for
        /// a small one that suits their language. It is downloaded unless it is on this machine.
        encoder: String as String,
        /// Whether the encoder reads all rows, or a sample from which the model learns vectors for
        /// words. Those are much faster, a little less accurate, and need no encoder afterwards.
        encode: Encode = "all, unless the encoder is auto and there is much text",
        /// κ, the weight of embeddings against words, from 0 to 100.
        kappa: f64 = "15, or 20 where topics are small",
    }
    Smoothing {
        /// R, the neighbours of each text in the graph.
        neighbors: usize = "9",
        /// ρ, the neighbours' share in each smoothing step.
        rho: f64 = "0.5",
        /// The smoothing steps in each iteration.
        smoothing_steps: usize = "2, or 1 for olapdmm",
    }
    BatchGraph {
        /// Makes every edge of the graph go both ways.
        symmetric: bool,
        /// λ: ends the smoothing steps when the regularised objective falls.
        lambda: f64,
        /// How LapDMM finds neighbours.
        search: Search = "exact, unless the corpus is large",
    }
    Gnns {
        /// B, the walks of each approximate search.
        restarts: usize = "5",
        /// E, the most steps of each walk.
        search_steps: usize = "5",
        /// Starts walks at random texts, as the paper does, and not at texts that share words. The paper preset does so for OLapDMM.
        random_starts: bool,
    }
    Online {
        /// M, the texts in each of OLapDMM's batches.
        batch_size: usize = "1024",
        /// How often OLapDMM visits each text.
        passes: usize = "once, or more on a small corpus",
        /// The texts of the batch fit that OLapDMM starts from; 0 starts at random.
        sample: usize = "to suit the corpus",
        /// Averages counts at the rate `(offset + t) ^ −exponent`, instead of replacing each text's share.
        rate_offset: f64,
        /// The exponent of that rate.
        rate_exponent: f64,
    }
    Keywords {
        /// T, the first keywords of each text in BSTC.
        keywords: usize = "10",
        /// The weight of its other words; 1 turns keywords off.
        keyword_weight: f64 = "0.5",
    }
    Normal {
        /// BSTC-N's scale for codes; smaller is sparser.
        code_scale: f64 = "1",
        /// BSTC-N's scale for topics; smaller is sparser.
        dictionary_scale: f64 = "0.1",
    }
    Stc {
        /// STC's penalty on the codes of texts.
        code_penalty: f64 = "1",
        /// How strongly STC ties the codes of words to their text's.
        coupling: f64 = "1",
        /// STC's penalty on the codes of words.
        word_penalty: f64 = "0.01",
    }
}

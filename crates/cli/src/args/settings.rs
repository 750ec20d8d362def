use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::Context;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use tersely::corpus::text::StopList;
use tersely::{Builder, GraphKind, Method, Preset, Prior, Search, StopWords, Tersely, WordCost};

use crate::failure::WrongCall;

const WORDS: &str = "Words";
const MIXTURE: &str = "Fitting (defaults come from --preset)";
const GRAPH: &str = "Graph (defaults come from --preset)";
const ONLINE: &str = "OLapDMM (defaults come from --preset)";
const SPARSE: &str = "BSTC and STC";

#[derive(Debug, Args)]
#[command(next_help_heading = "Topics")]
pub(crate) struct SettingsArgs {
    /// The number of topics; lapdmm and olapdmm can choose it
    #[arg(long, value_name = "N|auto", default_value = "auto", value_parser = topic_count)]
    topics: TopicCount,
    /// Topics that you expect, one a line, as "Name: word word"
    #[arg(long, value_name = "FILE")]
    seed_words: Option<PathBuf>,
    /// The model to fit [default: lapdmm, or olapdmm for a large file]
    #[arg(long, value_parser = choice::<Method>(Method::NAMES))]
    method: Option<Method>,
    /// What measured best, or what reproduces the method's paper
    #[arg(long, value_parser = choice::<Preset>(Preset::NAMES))]
    preset: Option<Preset>,
    /// The seed of every random choice [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Refuse a fit that would need more, such as 500M or 8G [default: the machine's memory]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    max_memory: Option<u64>,

    /// The words to leave out
    #[arg(long, help_heading = WORDS, value_name = "auto|none|LANGUAGE|FILE", default_value = "auto")]
    stop_words: String,
    /// More words to leave out
    #[arg(long, help_heading = WORDS, value_name = "WORD,…", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Words to keep, whatever the stop words and bounds say
    #[arg(long, help_heading = WORDS, value_name = "WORD,…", value_delimiter = ',')]
    keep: Vec<String>,
    /// Treat the forms of a word as one, in the language of the texts or in the one given
    #[arg(long, help_heading = WORDS, value_name = "LANGUAGE", num_args = 0..=1, default_missing_value = "auto")]
    stem: Option<String>,
    /// Leave out words that fewer texts hold
    #[arg(long, help_heading = WORDS, value_name = "N")]
    min_documents: Option<u32>,
    /// Leave out words that more than this share of the texts hold
    #[arg(long, help_heading = WORDS, value_name = "SHARE")]
    max_share: Option<f64>,
    /// Keep only this many of the commonest words
    #[arg(long, help_heading = WORDS, value_name = "N")]
    max_words: Option<usize>,

    /// Whether large topics are more likely before a text is read
    #[arg(long, help_heading = MIXTURE, value_parser = choice::<Prior>(Prior::NAMES))]
    prior: Option<Prior>,
    /// α of the learned prior, which this selects
    #[arg(long, help_heading = MIXTURE, value_name = "X")]
    alpha: Option<f64>,
    /// β, the count added to every word in every topic
    #[arg(long, help_heading = MIXTURE, value_name = "X")]
    beta: Option<f64>,
    /// The most iterations
    #[arg(long, help_heading = MIXTURE, value_name = "N")]
    max_iterations: Option<usize>,
    /// The change in one iteration at which the fit stops
    #[arg(long, help_heading = MIXTURE, value_name = "X")]
    tolerance: Option<f64>,

    /// What makes two texts neighbours: shared words, Word Mover's Distance, or embeddings
    #[arg(long, help_heading = GRAPH, value_parser = choice::<GraphKind>(GraphKind::NAMES))]
    graph: Option<GraphKind>,
    /// Word vectors for --graph wmd: GloVe, word2vec or fastText .vec, gzipped or not
    #[arg(long, help_heading = GRAPH, value_name = "FILE")]
    vectors: Option<PathBuf>,
    /// The cost between two word vectors [default: cosine]
    #[arg(long, help_heading = GRAPH, value_parser = choice::<WordCost>(WordCost::NAMES))]
    wmd_cost: Option<WordCost>,
    /// The regularisation of WMD [default: a tenth of the cost of unrelated words]
    #[arg(long, help_heading = GRAPH, value_name = "X")]
    wmd_regularization: Option<f64>,
    /// κ, the weight of embeddings against words
    #[arg(long, help_heading = GRAPH, value_name = "X")]
    kappa: Option<f64>,
    /// R, the neighbours of each text
    #[arg(long, help_heading = GRAPH, value_name = "N")]
    neighbors: Option<usize>,
    /// Make every edge go both ways
    #[arg(long, help_heading = GRAPH)]
    symmetric: bool,
    /// ρ, the neighbours' share in each smoothing step
    #[arg(long, help_heading = GRAPH, value_name = "X")]
    rho: Option<f64>,
    /// The smoothing steps in each iteration
    #[arg(long, help_heading = GRAPH, value_name = "N")]
    smoothing_steps: Option<usize>,
    /// λ: end the smoothing steps when the regularised objective falls
    #[arg(long, help_heading = GRAPH, value_name = "X")]
    lambda: Option<f64>,
    /// How lapdmm finds neighbours [default: exact, unless the file is large]
    #[arg(long, help_heading = GRAPH, value_parser = choice::<Search>(Search::NAMES))]
    search: Option<Search>,
    /// B, the walks of each approximate search [default: 5]
    #[arg(long, help_heading = GRAPH, value_name = "N")]
    restarts: Option<usize>,
    /// E, the most steps of each walk [default: 5]
    #[arg(long, help_heading = GRAPH, value_name = "N")]
    search_steps: Option<usize>,
    /// Start walks at random texts, and not at texts that share words
    #[arg(long, help_heading = GRAPH)]
    random_starts: bool,

    /// M, the texts in each batch [default: 1024]
    #[arg(long, help_heading = ONLINE, value_name = "N")]
    batch_size: Option<usize>,
    /// How often each text is visited
    #[arg(long, help_heading = ONLINE, value_name = "N")]
    passes: Option<usize>,
    /// The texts of the batch fit to start from; 0 starts at random
    #[arg(long, help_heading = ONLINE, value_name = "N")]
    sample: Option<usize>,
    /// Average counts at the rate (offset + t)^-exponent, instead of replacing each text's share
    #[arg(long, help_heading = ONLINE, value_name = "X")]
    rate_offset: Option<f64>,
    /// The exponent of that rate
    #[arg(long, help_heading = ONLINE, value_name = "X")]
    rate_exponent: Option<f64>,

    /// T, the first keywords of each text in BSTC [default: 10]
    #[arg(long, help_heading = SPARSE, value_name = "N")]
    keywords: Option<usize>,
    /// The weight of its other words; 1 turns keywords off [default: 0.5]
    #[arg(long, help_heading = SPARSE, value_name = "X")]
    keyword_weight: Option<f64>,
    /// BSTC-N's scale for codes; smaller is sparser [default: 1]
    #[arg(long, help_heading = SPARSE, value_name = "X")]
    code_scale: Option<f64>,
    /// BSTC-N's scale for topics; smaller is sparser [default: 0.1]
    #[arg(long, help_heading = SPARSE, value_name = "X")]
    dictionary_scale: Option<f64>,
    /// STC's penalty on the codes of texts [default: 1]
    #[arg(long, help_heading = SPARSE, value_name = "X")]
    code_penalty: Option<f64>,
    /// How strongly STC ties the codes of words to their text's [default: 1]
    #[arg(long, help_heading = SPARSE, value_name = "X")]
    coupling: Option<f64>,
    /// STC's penalty on the codes of words [default: 0.01]
    #[arg(long, help_heading = SPARSE, value_name = "X")]
    word_penalty: Option<f64>,
}

impl SettingsArgs {
    pub(crate) fn resolve(&self) -> anyhow::Result<Tersely> {
        let builder = self
            .seeded()?
            .topics(self.topics.0)
            .method(self.method)
            .preset(self.preset)
            .seed(self.seed)
            .stop_words(self.stop_words()?)
            .ignore(&self.ignore)
            .keep(&self.keep)
            .min_documents(self.min_documents)
            .max_share(self.max_share)
            .max_words(self.max_words)
            .prior(self.prior)
            .alpha(self.alpha)
            .beta(self.beta)
            .max_iterations(self.max_iterations)
            .tolerance(self.tolerance)
            .graph(self.graph)
            .wmd_cost(self.wmd_cost)
            .wmd_regularization(self.wmd_regularization)
            .kappa(self.kappa)
            .neighbors(self.neighbors)
            .symmetric(self.symmetric.then_some(true))
            .rho(self.rho)
            .smoothing_steps(self.smoothing_steps)
            .lambda(self.lambda)
            .search(self.search)
            .restarts(self.restarts)
            .search_steps(self.search_steps)
            .random_starts(self.random_starts.then_some(true))
            .batch_size(self.batch_size)
            .passes(self.passes)
            .sample(self.sample)
            .rate_offset(self.rate_offset)
            .rate_exponent(self.rate_exponent)
            .max_memory(self.max_memory)
            .keywords(self.keywords)
            .keyword_weight(self.keyword_weight)
            .code_scale(self.code_scale)
            .dictionary_scale(self.dictionary_scale)
            .code_penalty(self.code_penalty)
            .coupling(self.coupling)
            .word_penalty(self.word_penalty);
        let builder = self.stem.iter().fold(builder, Builder::stem);
        Ok(self.vectors.iter().fold(builder, Builder::vectors).build()?)
    }

    /// The files that these settings may name.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        [Path::new(&self.stop_words)]
            .into_iter()
            .chain(self.vectors.as_deref())
            .chain(self.seed_words.as_deref())
    }

    fn seeded(&self) -> anyhow::Result<Builder> {
        let mut builder = Tersely::builder();
        let Some(path) = &self.seed_words else { return Ok(builder) };
        let text = std::fs::read_to_string(path)
            .with_context(|| format!("cannot read {}", path.display()))?;
        anyhow::ensure!(!text.trim().is_empty(), "{} lists no topic", path.display());
        let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines());
        for (number, line) in lines.filter(|(_, line)| !line.trim().is_empty()) {
            let parts = line
                .split_once(':')
                .filter(|(name, words)| !name.trim().is_empty() && !words.trim().is_empty());
            let (name, words) = parts.with_context(|| {
                format!("line {number} of {} is not \"Name: word word\"", path.display())
            })?;
            builder = builder.seed_words(name.trim(), [words]);
        }
        Ok(builder)
    }

    fn stop_words(&self) -> anyhow::Result<StopWords> {
        let name = self.stop_words.as_str();
        Ok(match (name, StopList::for_language(name)) {
            ("auto", _) => StopWords::Auto,
            ("none", _) => StopWords::List(StopList::new()),
            (_, Some(list)) => StopWords::List(list),
            _ if Path::new(name).exists() => {
                let text =
                    std::fs::read_to_string(name).with_context(|| format!("cannot read {name}"))?;
                StopWords::List(StopList::parse(&text))
            }
            _ => {
                let languages = StopList::languages().collect::<Vec<_>>().join(", ");
                anyhow::bail!(WrongCall(format!(
                    "--stop-words is {name:?}, but must be auto, none, an existing file or one of {languages}"
                )))
            }
        })
    }
}

fn choice<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = tersely::Error> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

fn bytes(size: &str) -> Result<u64, &'static str> {
    let size = size.to_uppercase();
    let (number, unit) = size.split_at(size.find(char::is_alphabetic).unwrap_or(size.len()));
    let power = ["", "K", "M", "G", "T"]
        .iter()
        .position(|&known| known == unit.trim_end_matches(['I', 'B']));
    let number = number.trim().parse::<f64>().ok().filter(|&number| number > 0.0);
    let bytes = number.zip(power).map(|(number, power)| number * 1024f64.powi(power as i32));
    bytes.map(|bytes| bytes as u64).ok_or("expected a size such as 500M or 8G")
}

/// `None` leaves the number open.
#[derive(Debug, Clone, Copy)]
struct TopicCount(Option<usize>);

fn topic_count(count: &str) -> Result<TopicCount, &'static str> {
    (count != "auto")
        .then(|| count.parse())
        .transpose()
        .map(TopicCount)
        .map_err(|_| "expected auto, or a number from 1 to 10000")
}

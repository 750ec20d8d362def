use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::Context;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use tersely::corpus::text::StopList;
use tersely::{GraphKind, Method, Preset, Prior, StopWords, Tersely, WordCost};

use crate::failure::WrongCall;

const WORDS: &str = "Words";
const MIXTURE: &str = "Mixture (defaults come from --preset)";
const GRAPH: &str = "Graph (defaults come from --preset)";

#[derive(Debug, Args)]
#[command(next_help_heading = "Topics")]
pub(crate) struct SettingsArgs {
    /// The number of topics
    #[arg(long, value_name = "N")]
    topics: Option<usize>,
    /// The model to fit [default: lapdmm]
    #[arg(long, value_parser = choice::<Method>(Method::NAMES))]
    method: Option<Method>,
    /// What measured best, or what reproduces the method's paper
    #[arg(long, value_parser = choice::<Preset>(Preset::NAMES))]
    preset: Option<Preset>,
    /// The seed of every random choice [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// The words to leave out
    #[arg(long, help_heading = WORDS, value_name = "auto|none|LANGUAGE|FILE", default_value = "auto")]
    stop_words: String,
    /// More words to leave out
    #[arg(long, help_heading = WORDS, value_name = "WORD,…", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Words to keep, whatever the stop words and bounds say
    #[arg(long, help_heading = WORDS, value_name = "WORD,…", value_delimiter = ',')]
    keep: Vec<String>,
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

    /// What makes two texts neighbours: shared words, or Word Mover's Distance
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
}

impl SettingsArgs {
    pub(crate) fn resolve(&self) -> anyhow::Result<Tersely> {
        let builder = Tersely::builder()
            .topics(self.topics)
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
            .vectors(self.vectors.clone())
            .wmd_cost(self.wmd_cost)
            .wmd_regularization(self.wmd_regularization)
            .neighbors(self.neighbors)
            .symmetric(self.symmetric.then_some(true))
            .rho(self.rho)
            .smoothing_steps(self.smoothing_steps)
            .lambda(self.lambda);
        Ok(builder.build()?)
    }

    /// The files that these settings may name.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        [Path::new(&self.stop_words)].into_iter().chain(self.vectors.as_deref())
    }

    fn stop_words(&self) -> anyhow::Result<StopWords> {
        let name = self.stop_words.as_str();
        Ok(match (name, StopList::language(name)) {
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

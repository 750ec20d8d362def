//! Which settings go together.

use super::{Builder, GraphKind, Method, Prior, Search};
use crate::Error;
use crate::lexicon::stemmer;

const WMD: &[&str] = &["vectors", "wmd_cost", "wmd_regularization"];
const GNNS: &[&str] = &["restarts", "search_steps", "random_starts"];
const SMOOTHING: &[&str] = &["neighbors", "rho", "smoothing_steps"];
const BATCH_GRAPH: &[&str] = &["search", "symmetric", "lambda"];
const ITERATION: &[&str] = &["max_iterations", "tolerance"];
const ONLINE: &[&str] = &["batch_size", "passes", "sample", "rate_offset", "rate_exponent"];
const PRIORS: &[&str] = &["prior", "alpha", "beta"];
const KEYWORDS: &[&str] = &["keywords", "keyword_weight"];
const NORMAL: &[&str] = &["code_scale", "dictionary_scale"];
const STC: &[&str] = &["code_penalty", "coupling", "word_penalty"];
const NEEDS_GRAPH: [&[&str]; 6] = [&["graph", "kappa"], WMD, GNNS, SMOOTHING, BATCH_GRAPH, ONLINE];

impl Builder {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        let method = self.settled_method().unwrap_or(Method::LapDmm);
        let context = format!("the method {method}");
        let useless: [&[&[&str]]; 2] = match method {
            Method::LapDmm => [&[ONLINE], &[KEYWORDS, NORMAL, STC]],
            Method::OLapDmm => [&[BATCH_GRAPH, ITERATION], &[KEYWORDS, NORMAL, STC]],
            Method::Dmm => [&NEEDS_GRAPH, &[KEYWORDS, NORMAL, STC]],
            Method::BstcP => [&NEEDS_GRAPH, &[PRIORS, NORMAL, STC]],
            Method::BstcN => [&NEEDS_GRAPH, &[PRIORS, STC]],
            Method::Stc => [&NEEDS_GRAPH, &[PRIORS, KEYWORDS, NORMAL]],
        };
        self.refuse(&useless.concat(), &context)?;
        self.validate_graph(method)?;
        if self.prior == Some(Prior::Uniform) {
            self.refuse(&[&["alpha"]], "the uniform prior")?;
        }
        if let Some(word) = self.kept_words().iter().find(|word| self.ignore.contains(word)) {
            let context = format!("{word:?}, which is also to be ignored");
            return Err(Error::Inapplicable { name: "keep", context });
        }

        let open = self.has_graph().then_some(self.seeds.len().max(1));
        let topics = self.topics.or(open).ok_or(Error::Missing { name: "topics", context })?;
        self.validate_seeds(topics)?;
        self.dmm(topics)?;
        self.bstc(topics)?;
        self.online(topics, self.passes.unwrap_or(1))?;
        self.smoothing(false)?;
        self.sinkhorn()?;
        self.graph_config().gnns()?;
        dmm_cvb::Embeddings::new(ndarray::Array2::zeros((0, 1)).view(), self.embedding_weight())?;
        self.stem.as_deref().filter(|&language| language != "auto").map(stemmer).transpose()?;
        self.knn().validate()?;
        Ok(self.word_limits().pruning(0).validate()?)
    }

    fn validate_seeds(&self, topics: usize) -> Result<(), Error> {
        let refuse = |context: String| Err(Error::Inapplicable { name: "seed_words", context });
        let words: Vec<&String> = self.seeds.iter().flat_map(|seed| &seed.words).collect();
        if self.seeds.is_empty() {
            Ok(())
        } else if !self.has_several_starts() || self.sample == Some(0) {
            refuse(
                "a fit from one random start; it needs lapdmm or olapdmm with the default preset"
                    .into(),
            )
        } else if let Some(at) = (0..words.len()).find(|&at| words[..at].contains(&words[at])) {
            refuse(format!("{:?}, which is listed for two topics", words[at]))
        } else if topics < self.seeds.len() {
            Err(Error::Parameter {
                name: "topics",
                value: topics as f64,
                allowed: "at least the number of seeded topics",
            })
        } else {
            Ok(())
        }
    }

    fn validate_graph(&self, method: Method) -> Result<(), Error> {
        let context = format!("the graph {}", self.graph_kind());
        if self.search == Some(Search::Exact) {
            self.refuse(&[GNNS], "an exact search")?;
        }
        if self.smoothing_steps == Some(0) || self.rho == Some(0.0) {
            let other = if self.rho == Some(0.0) { "smoothing_steps" } else { "rho" };
            self.refuse(
                &[&["graph", "neighbors", other], WMD, GNNS, BATCH_GRAPH],
                "a fit with no smoothing",
            )?;
        }
        match self.graph_kind() {
            GraphKind::Wmd if self.vectors.is_none() => {
                Err(Error::Missing { name: "vectors", context })
            }
            GraphKind::Wmd => self.refuse(&[&["kappa"]], &context),
            GraphKind::Words => self.refuse(&[WMD, &["kappa"]], &context),
            GraphKind::Embeddings => self.refuse(&[WMD], &context),
            GraphKind::None if method == Method::OLapDmm => {
                self.refuse(&[WMD, GNNS, SMOOTHING, &["kappa"]], &context)
            }
            GraphKind::None => {
                let context = "lapdmm when it is none: that is the method dmm".into();
                Err(Error::Inapplicable { name: "graph", context })
            }
        }
    }

    /// The settings for rows that come with embeddings, or without.
    pub(crate) fn given_embeddings(&self, given: bool) -> Result<Self, Error> {
        let (name, context) = ("embeddings", format!("the graph {}", self.graph_kind()));
        match (given, self.graph_kind() == GraphKind::Embeddings) {
            (false, true) => Err(Error::Missing { name, context }),
            (true, false) if self.graph.is_some() || self.vectors.is_some() => {
                Err(Error::Inapplicable { name, context })
            }
            (true, false) if !self.has_graph() => Err(Error::Inapplicable {
                name,
                context: format!("the method {}", self.method.unwrap_or(Method::Dmm)),
            }),
            (true, false) => Ok(self.clone().graph(GraphKind::Embeddings)),
            _ => Ok(self.clone()),
        }
    }

    /// The method that was chosen, or that other settings imply. Otherwise size decides.
    pub(crate) fn settled_method(&self) -> Option<Method> {
        let online = self.first_of(&[ONLINE]).map(|_| Method::OLapDmm);
        self.method.or(online).or(self.first_of(&[BATCH_GRAPH, ITERATION]).map(|_| Method::LapDmm))
    }

    pub(crate) fn tunes_gnns(&self) -> bool {
        self.first_of(&[GNNS]).is_some()
    }

    fn first_of(&self, groups: &[&[&str]]) -> Option<&'static str> {
        self.chosen().find(|name| groups.iter().any(|group| group.contains(name)))
    }

    fn refuse(&self, groups: &[&[&str]], context: &str) -> Result<(), Error> {
        self.first_of(groups)
            .map_or(Ok(()), |name| Err(Error::Inapplicable { name, context: context.into() }))
    }
}

//! From chosen settings and a preset to the parameters of the algorithm crates.

use dmm_cvb::{Dmm, Smoothing, TopicPrior};
use docgraph::Knn;
use ot_sinkhorn::Sinkhorn;
use tersely_corpus::Pruning;

use super::{Builder, GraphKind, Method, Preset, Prior};
use crate::Error;

const WMD_SETTINGS: [&str; 3] = ["vectors", "wmd_cost", "wmd_regularization"];
const GRAPH_SETTINGS: [&str; 6] =
    ["graph", "neighbors", "symmetric", "rho", "smoothing_steps", "lambda"];

/// Whether `method` has a use for the setting `name`.
fn applies(name: &str, method: Method) -> bool {
    method == Method::LapDmm || !(GRAPH_SETTINGS.contains(&name) || WMD_SETTINGS.contains(&name))
}

impl Builder {
    pub(super) fn validate(&self) -> Result<(), Error> {
        let method = self.method.unwrap_or(Method::LapDmm);
        if let Some(name) = self.chosen().find(|name| !applies(name, method)) {
            return Err(Error::Inapplicable { name, context: format!("the method {method}") });
        }
        let context = format!("the graph {}", self.graph_kind());
        match (self.graph_kind(), self.chosen().find(|name| WMD_SETTINGS.contains(name))) {
            (GraphKind::Wmd, _) if self.vectors.is_none() => {
                return Err(Error::Missing { name: "vectors", context });
            }
            (GraphKind::Wmd, _) | (_, None) => {}
            (_, Some(name)) => return Err(Error::Inapplicable { name, context }),
        }
        self.sinkhorn()?;
        if self.alpha.is_some() && self.prior == Some(Prior::Uniform) {
            return Err(Error::Inapplicable { name: "alpha", context: "the uniform prior".into() });
        }
        if let Some(word) = self.keep.iter().find(|word| self.ignore.contains(word)) {
            let context = format!("{word:?}, which is also to be ignored");
            return Err(Error::Inapplicable { name: "keep", context });
        }
        let context = format!("the method {method}");
        self.dmm(self.topics.ok_or(Error::Missing { name: "topics", context })?)?;
        self.smoothing()?;
        self.knn().validate()?;
        Ok(self.pruning().validate()?)
    }

    pub(crate) fn is_paper(&self) -> bool {
        self.preset == Some(Preset::Paper)
    }

    pub(crate) fn pruning(&self) -> Pruning {
        Pruning::default()
            .min_documents(self.min_documents.unwrap_or(1))
            .max_share(self.max_share.unwrap_or(1.0))
            .max_words(self.max_words.unwrap_or(usize::MAX))
    }

    pub(crate) fn dmm(&self, topics: usize) -> Result<Dmm, Error> {
        let learned = self
            .prior
            .map_or(self.is_paper() || self.alpha.is_some(), |prior| prior == Prior::Learned);
        let alpha = self.alpha.unwrap_or(0.1);
        let (beta, iterations) = if self.method == Some(Method::Dmm) && !self.is_paper() {
            (0.1, 30)
        } else {
            (0.01, 100)
        };
        let dmm = Dmm::builder(topics)
            .prior(if learned { TopicPrior::Learned(alpha) } else { TopicPrior::Uniform })
            .beta(self.beta.unwrap_or(beta))
            .max_iterations(self.max_iterations.unwrap_or(iterations))
            .tolerance(self.tolerance.unwrap_or(if self.is_paper() { 1e-4 } else { 1e-3 }))
            .seed(self.seed.unwrap_or(0));
        Ok(dmm.build()?)
    }

    pub(crate) fn smoothing(&self) -> Result<Smoothing, Error> {
        let mut smoothing =
            if self.is_paper() { Smoothing::paper() } else { Smoothing::default() }.to_builder();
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

    pub(crate) fn graph_kind(&self) -> GraphKind {
        self.graph.unwrap_or(if self.vectors.is_some() { GraphKind::Wmd } else { GraphKind::Words })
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
        Knn::new(self.neighbors.unwrap_or(9))
    }
}
